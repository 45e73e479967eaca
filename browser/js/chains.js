// Mends a list whose template lacks a closing tag, so that each card is inside the one before and the first would
// pass for the only one. Each is taken to end where the next begins. The document itself is left as it is.

/** A shorter chain may be meant, as a comment with a reply is. */
const minChainLength = 4;
/** @type {Set<string>} The classes that have made a long chain. A short one of theirs is a list's last batch. */
const chainedClasses = new Set();

/** @type {(element: Element | null | undefined) => Element | undefined} The one child that begins as its parent does. */
function repeatIn(element) {
  const opening = element?.firstElementChild;
  if (!element || !opening || !element.hasAttribute('class')) return undefined;
  const repeats = [];
  for (let child = opening.nextElementSibling; child; child = child.nextElementSibling) {
    if (child.localName === element.localName && child.classList[0] === element.classList[0]) repeats.push(child);
  }
  const beginsAlike = repeats.length === 1 && repeats[0].firstElementChild?.localName === opening.localName;
  return beginsAlike && opening.classList[0] !== element.classList[0] ? repeats[0] : undefined;
}

/** @type {(element: Element) => Element | undefined} The child at which an unclosed element should have ended. */
function nextInChain(element) {
  const next = repeatIn(element);
  if (!next || chainedClasses.has(element.classList[0])) return next;
  let length = 2;
  for (let link = repeatIn(next); link; link = repeatIn(link)) length++;
  if (length < minChainLength) return undefined;
  chainedClasses.add(element.classList[0]);
  return next;
}

/** @type {(element: Element) => Element[]} An element, and those that its missing closing tag has put inside it. */
function chainFrom(element) {
  const chain = [element];
  for (let link = nextInChain(element); link; link = nextInChain(link)) chain.push(link);
  return chain;
}

/** @type {(element: Element) => Node[]} The children that belong after an unclosed element, and not in it. */
function spillOf(element) {
  const spill = [];
  for (let node = /** @type {Node | null | undefined} */ (nextInChain(element)); node; node = node.nextSibling) spill.push(node);
  return spill;
}
