// Takes the cards that were read out of a long list's layout. Chrome lays out and paints the whole list for each batch,
// so the time of a list would otherwise grow with the square of its length.
//
// The cards stay in the document, where the page's script still finds, counts and reorders them. They are only marked
// with an attribute, which a style sheet of ours hides. Go shows them again as soon as a move brings nothing.

const readMark = 'data-pagedrain-read';
const readCardsSheet = new CSSStyleSheet();
readCardsSheet.replaceSync(`[${readMark}] { display: none !important }`);

/** No card is hidden until the page holds this many. A shorter list is cheap, and may be a virtual one that measures its rows. */
const minCardsOfLongList = 500;
/** This many of the latest cards always show, because a page watches and measures the cards near its end. */
const cardsKeptShown = 60;

/** @type {Element[]} The cards that were handed over and may be hidden, oldest first. */
let hideableCards = [];
/** @type {Set<Element>} */
const hiddenReadCards = new Set();
/** @type {Set<Element>} Unlike hiddenReadCards, it keeps the cards that show again. */
const onceHiddenCards = new Set();
/** @type {Map<string, Element>} The cards that had been read when cards were last hidden, by their text. */
const readCardsByText = new Map();
/** Set for a page that counts or measures the cards that show. No more cards are hidden from it. */
let pageNoticesHiding = false;

/** @type {(card: Element, context: CardContext) => void} */
function noteHandedCard(card, context) {
  // The cells that span a table's rows are counted off by the rows that show.
  if (!context.spanning && hasContent(card)) hideableCards.push(card);
}

/** @type {(card: Element) => void} */
function markAsRead(card) {
  const {adoptedStyleSheets} = /** @type {Document | ShadowRoot} */ (card.getRootNode());
  if (!adoptedStyleSheets.includes(readCardsSheet)) adoptedStyleSheets.push(readCardsSheet);
  card.setAttribute(readMark, '');
}

/**
 * Makes a change to the cards above an anchor, and scrolls so that the anchor stays where it was in the view.
 * Chrome's own scroll anchoring would not do, as a page can turn it off.
 * @type {(anchor: Element | undefined, change: () => void) => void}
 */
function keepingInPlace(anchor, change) {
  const topOfAnchor = () => anchor?.getBoundingClientRect().top ?? 0;
  const [boxes, top] = [scrollersOf(anchor), topOfAnchor()];
  change();
  for (const box of boxes) box.scrollBy({top: topOfAnchor() - top, behavior: 'instant'});
}

/**
 * Hides the cards that lie well above the latest ones.
 * @param {string[] | null} above a card that holds a match of one of these selectors is needed to read later cards
 * @param {boolean} scrolled whether the list is moved by scrolling, so that cards below the view are yet to be seen
 */
function hideReadCards(above, scrolled) {
  // A page that removes cards keeps its list short by itself, and may go by the heights of the others.
  if (hideableCards.some((card) => !card.isConnected)) hideableCards = [];
  if (presentElements.size < minCardsOfLongList || growsUpward || pageNoticesHiding) return;
  const anchor = edgeCard(1);
  if (!anchor?.getBoundingClientRect().height) return;
  const limit = Math.min(anchor.getBoundingClientRect().top - innerHeight, scrolled ? 0 : Infinity);
  const isNeededByLaterCards = (/** @type {Element} */ card) =>
    nextInChain(card) || above?.some((selector) => card.matches(selector) || card.querySelector(selector));
  const old = hideableCards.slice(0, -Math.max(cardsKeptShown, latestCards.length))
    .filter((card) => card.getBoundingClientRect().bottom < limit && !isNeededByLaterCards(card));
  for (const card of hideableCards) readCardsByText.set(card.textContent, card);
  keepingInPlace(anchor, () => {
    for (const card of old) {
      markAsRead(card);
      hiddenReadCards.add(card);
      onceHiddenCards.add(card);
    }
  });
  hideableCards = hideableCards.filter((card) => !hiddenReadCards.has(card));
}

/** @type {(cards: Iterable<Element>) => void} Shows hidden cards again. They can be hidden anew when the list has grown. */
function showCards(cards) {
  const marked = [...cards].filter((card) => card.hasAttribute(readMark));
  if (!marked.length) return;
  keepingInPlace(latestCards.findLast((card) => card.isConnected), () => {
    for (const card of marked) {
      card.removeAttribute(readMark);
      hiddenReadCards.delete(card);
    }
  });
  hideableCards = [...marked, ...hideableCards];
}

/** @type {() => boolean} Shows all the cards that were hidden, and reports whether there were any. */
function showReadCards() {
  const hadAny = hiddenReadCards.size > 0;
  showCards(hiddenReadCards);
  hiddenReadCards.clear(); // the page may have taken the mark off some
  return hadAny;
}

/** How long a page gets to draw its cards anew, in milliseconds. It may debounce its measurements. */
const maxRedrawDelay = 1500;

/** @type {() => Promise<void>} */
async function awaitRedraw() {
  const deadline = performance.now() + maxRedrawDelay;
  while (performance.now() < deadline) {
    if (await deliverEvents() && hasNoWorkWithin(deadline - performance.now())) return;
  }
}

/**
 * Shows all cards for good if one that was hidden has changed. The page may have measured that card, found no room in it,
 * and cut its text short. So the page gets time to draw the card at its true size before it is read.
 * Some pages measure only with the next batch. So if most of the cards have changed, they are not read again at all.
 * @type {() => Promise<void>}
 */
async function undoHidingIfNoticed() {
  const countChanged = () => [...changedCards()].filter((card) => onceHiddenCards.has(card)).length;
  if (pageNoticesHiding || !onceHiddenCards.size || !countChanged()) return;
  pageNoticesHiding = true;
  showReadCards();
  await awaitRedraw();
  if (countChanged() <= onceHiddenCards.size / 2) return;
  for (const nodes of [changedNodes, addedElements]) {
    for (const node of nodes) {
      if (withAncestors(node).some((element) => onceHiddenCards.has(element))) nodes.delete(/** @type {Element} */ (node));
    }
  }
}

/**
 * Mends a page that takes its offset from the cards that show, as with jQuery's :visible. Such a page draws earlier cards
 * a second time. If both the originals and the copies showed afterwards, it would skip as many records as it has repeated.
 * So those originals stay hidden for good, and all other cards show.
 * @type {(batch: Element[]) => void}
 */
function noteNewBatch(batch) {
  if (!readCardsByText.size) return;
  const originals = new Set(batch.map((card) => readCardsByText.get(card.textContent)).filter((card) => card?.isConnected));
  // The offset falls short by the number of hidden cards, so a batch that is larger than that ends with new cards.
  const expectedRepeats = Math.min(batch.length, hiddenReadCards.size || Infinity);
  if (originals.size < expectedRepeats) return;
  pageNoticesHiding = true;
  showReadCards();
  keepingInPlace(batch[0], () => originals.forEach((original) => original && markAsRead(original)));
}
