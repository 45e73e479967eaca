// Hands over the cards that are new or have changed. The time that this takes depends on what changed,
// and not on the length of the page.

let cardSelector = '';
/** @type {string[]} The selector's compounds and combinators, if it is simple enough to follow through shadow roots. */
let cardSteps = [];
/** @type {WeakMap<Element, {serial: number, markup: string}>} The cards that were handed over, as they were then. */
let handedCards = new WeakMap();
/** @type {Set<Element>} Cards that are in the document but do not show yet. */
const hiddenCards = new Set();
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
      cards.push(element);
      return false;
    });
  }
  return cards;
}

/** @type {(node: Node) => Element | undefined} The outermost card that a node is, or is in. */
function cardAround(node) {
  return [...(node instanceof Element ? [node] : []), ...ancestorsOf(node)].findLast(isCard);
}

/** @type {(a: Element, b: Element) => number} */
function byDocumentOrder(a, b) {
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/**
 * @param {string} selector
 * @param {boolean} wholeDocument look at every card, since the observer misses some changes, such as a new shadow root
 * @returns {{url: string, cards: {element: number, html: string}[]}}
 */
function takeCards(selector, wholeDocument) {
  recordChanges(observer.takeRecords());
  if (selector !== cardSelector) {
    document.querySelector(selector); // throws if the selector is invalid
    cardSelector = selector;
    cardSteps = /[,+~"']|\([^)]*[\s>]/.test(selector) ? [] : selector.replaceAll('>', ' > ').trim().split(/\s+/);
    handedCards = new WeakMap();
    wholeDocument = true;
  }
  const candidates = new Set(hiddenCards);
  for (const node of changedNodes) {
    const card = cardAround(node);
    if (card) candidates.add(card);
  }
  for (const root of addedElements) {
    if (root.isConnected) for (const card of cardsIn(cardAround(root) ?? root)) candidates.add(card);
  }
  const inOrder = wholeDocument ? cardsIn(document.body) : [...candidates].filter((card) => card.isConnected).sort(byDocumentOrder);
  changedNodes.clear();
  addedElements.clear();
  hiddenCards.clear();
  wakeWanted = true;

  const cards = [];
  const fresh = [];
  for (const card of inOrder) {
    const before = handedCards.get(card);
    if (!isVisible(card)) {
      hiddenCards.add(card);
    } else if (!before || !wholeDocument || candidates.has(card)) {
      const current = {serial: before?.serial ?? ++lastSerial, markup: markupOf(card)};
      if (current.markup === before?.markup) continue;
      handedCards.set(card, current);
      cards.push({element: current.serial, html: current.markup});
      if (!before) fresh.push(card);
    }
  }
  if (fresh.length) latestCards = fresh;
  return {url: document.baseURI, cards};
}

/** @type {() => number} */
function countCards() {
  return cardSelector ? cardsIn(document.body).filter(isVisible).length : 0;
}
