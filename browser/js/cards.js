// Hands over the cards that are new or have changed. The time that this takes depends on what changed,
// and not on the length of the page.

let cardSelector = '';
/** @type {string[]} The selector's compounds and combinators, if it is simple enough to follow through shadow roots. */
let cardSteps = [];
/** @typedef {{serial: number, markup: string}} Handed What an element was like when it was last handed over. */
/** @type {WeakMap<Element, Handed>} */
let handedCards = new WeakMap();
/** @type {WeakMap<Element, Handed>} Siblings are kept apart from cards, because one may be the list's own button. */
let handedSiblings = new WeakMap();
/** @type {Map<Element, number>} The serial numbers of the handed elements that have not been reported as gone. */
const presentElements = new Map();
/** @type {WeakMap<Element, string>} The tag of the cards, for each element that has held some. */
let cardTagIn = new WeakMap();
/** @type {Set<Element>} Cards that are in the document but do not show yet. */
const hiddenCards = new Set();
/** @type {Set<Element>} */
const hiddenSiblings = new Set();
/** @type {Element[]} The cards that were handed over last: the list grows near them. */
let latestCards = [];
/** Starts from the clock, so that no serial number repeats one from an earlier document of the tab. */
let lastSerial = Date.now() * 1000;

/**
 * Matches cardSteps up to an index, from right to left. Unlike Element.matches, it crosses shadow roots.
 * @type {(element: Element | null, step: number) => boolean}
 */
function matchesFrom(element, step) {
  if (!element?.matches(cardSteps[step])) return false;
  if (step === 0) return true;
  if (cardSteps[step - 1] === '>') return matchesFrom(parentOf(element), step - 2);
  return ancestorsOf(element).some((ancestor) => matchesFrom(ancestor, step - 1));
}

/** @type {(element: Element) => boolean} */
function isCard(element) {
  return element.matches(cardSelector) || (cardSteps.length > 1 && matchesFrom(element, cardSteps.length - 1));
}

/** @type {(root: Element | null) => Element[]} */
function cardsIn(root) {
  /** @type {Element[]} */
  const cards = [];
  if (root) {
    walk(root, (element) => {
      if (!isCard(element)) return true;
      cards.push(...chainFrom(element));
      return false;
    });
  }
  return cards;
}

/** @type {(node: Node) => Element[]} */
function withAncestors(node) {
  return [...(node instanceof Element ? [node] : []), ...ancestorsOf(node)];
}

/** @type {(node: Node) => Element | undefined} The outermost card that a node is, or is in. */
function cardAround(node) {
  return withAncestors(node).findLast(isCard);
}

/** @type {(a: Element, b: Element) => number} */
function byDocumentOrder(a, b) {
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** @type {(element: Element) => boolean} Whether an element may be a card of another class, or a heading over such. */
function isSibling(element) {
  const parent = parentOf(element);
  const cardTag = parent && cardTagIn.get(parent);
  return Boolean(cardTag) && element.matches(`${CSS.escape(cardTag ?? '')},h1,h2,h3,h4,h5,h6`) && cardsIn(element).length === 0;
}

/** @type {(selector: string) => void} */
function useSelector(selector) {
  document.querySelector(selector); // throws if the selector is invalid
  cardSelector = selector;
  cardSteps = /[,+~"']|\([^)]*[\s>]/.test(selector) ? [] : selector.replaceAll('>', ' > ').trim().split(/\s+/);
  handedCards = new WeakMap();
  handedSiblings = new WeakMap();
  cardTagIn = new WeakMap();
  presentElements.clear();
}

/** @type {() => Set<Element>} The cards that may have changed since cards were last taken. */
function changedCards() {
  const cards = new Set(hiddenCards);
  for (const node of changedNodes) {
    const card = cardAround(node);
    if (card) cards.add(chainFrom(card).findLast((link) => link.contains(node)) ?? card);
  }
  for (const root of addedElements) {
    if (root.isConnected) for (const card of cardsIn(cardAround(root) ?? root)) cards.add(card);
  }
  return cards;
}

/** @type {(cards: Element[]) => Element[]} The siblings that may have changed, given the cards that may have. */
function changedSiblings(cards) {
  const near = new Set([...hiddenSiblings, ...addedElements]);
  for (const card of cards) {
    const parent = parentOf(card);
    if (!parent || cardTagIn.has(parent)) continue;
    cardTagIn.set(parent, card.localName);
    for (const child of childrenOf(parent)) {
      if (child instanceof Element) near.add(child);
    }
  }
  for (const node of changedNodes) {
    for (const element of withAncestors(node)) near.add(element);
  }
  return [...near].filter((element) => element.isConnected && isSibling(element));
}

/** @type {() => number[]} */
function takeGone() {
  const gone = [];
  hasLostNodes = false;
  for (const [element, serial] of presentElements) {
    if (element.isConnected) continue;
    gone.push(serial);
    presentElements.delete(element);
  }
  return gone;
}

/**
 * @param {string} selector
 * @param {boolean} withSiblings
 * @param {boolean} wholeDocument look at every card, since the observer misses some changes, such as a new shadow root
 * @param {boolean} beside also hand over the nodes between the cards
 * @param {string[] | null} above selectors whose nearest match before a card is handed over with it
 * @returns {Promise<{url: string, cards: {element: number, html: string, isSibling: boolean, context: CardContext}[], gone: number[]}>}
 */
async function takeCards(selector, withSiblings, wholeDocument, beside, above) {
  recordChanges(observer.takeRecords());
  await undoHidingIfNoticed();
  if (selector !== cardSelector) {
    useSelector(selector);
    wholeDocument = true;
  }
  const changed = changedCards();
  if (beside) for (const card of cardsBeforeChanges()) changed.add(card);
  const due = wholeDocument ?
    cardsIn(document.body).filter((card) => changed.has(card) || !handedCards.has(card)) :
    [...changed].filter((card) => card.isConnected);
  const siblings = new Set(withSiblings ? changedSiblings(due) : []);
  const inOrder = wholeDocument && !siblings.size ? due : [...new Set([...due, ...siblings])].sort(byDocumentOrder);
  for (const set of [changedNodes, addedElements, hiddenCards, hiddenSiblings]) set.clear();
  wakeWanted = true;
  showCards(inOrder); // what stands beside a hidden card has changed, or the page has made a new card by cloning a hidden one

  const cards = [];
  const fresh = [];
  const contextOf = contextReader(beside, (inOrder.length && above) || []);
  for (const element of inOrder) {
    const [handed, hidden] = siblings.has(element) ? [handedSiblings, hiddenSiblings] : [handedCards, hiddenCards];
    if (!isVisible(element)) {
      hidden.add(element);
      continue;
    }
    const before = handed.get(element);
    const html = markupOf(element, false, false);
    const context = contextOf(element, siblings.has(element));
    const current = {serial: before?.serial ?? ++lastSerial, markup: html + JSON.stringify(context)};
    presentElements.set(element, current.serial);
    if (current.markup === before?.markup) continue;
    handed.set(element, current);
    cards.push({element: current.serial, html, isSibling: siblings.has(element), context});
    if (before || siblings.has(element)) continue;
    fresh.push(element);
    noteHandedCard(element, context);
  }
  if (fresh.length) {
    latestCards = fresh;
    noteNewBatch(fresh);
  }
  return {url: document.baseURI, cards, gone: hasLostNodes || wholeDocument ? takeGone() : []};
}

/** @type {() => number} */
function countCards() {
  return cardSelector ? cardsIn(document.body).filter(isVisible).length : 0;
}
