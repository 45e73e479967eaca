// Scrolls a list in the ways that a person might. The functions that Go calls report whether anything moved.

/** A list with no more cards than this may be recycling its elements, so any of them can be the furthest down. */
const maxRecycledCards = 300;
/** Cards whose tops differ by less, in pixels, are in the same row. */
const rowTolerance = 2;
/** A list that opens within this many pixels of its top has not been scrolled on purpose. */
const topTolerance = 50;
/** The share of the view that one step scrolls. The overlap makes sure that every trigger comes into view. */
const stepShare = 0.8;
/** The share of the view that is scrolled beyond the first card, to show a trigger above it. */
const overshootShare = 0.1;
/** After this many steps scrollOn returns, so that Go can collect cards and watch its deadlines. */
const maxSteps = 40;
/** How long to wait for an animation frame, in milliseconds. An iframe that is off screen never gets one. */
const frameTimeout = 100;

/** @type {boolean | undefined} Whether the list is taken to grow upward, as a chat does. */
let growsUpward;
/** Whether the list was not at its top when it was first moved. Only then may it grow upward. */
let openedScrolled = false;

/** @type {(card: Element) => boolean} */
function hasContent(card) {
  return Boolean(card.textContent?.trim() || card.shadowRoot || card.querySelector('img,slot'));
}

/** @type {(direction: number) => Element | undefined} The card that is furthest down (1) or up (-1), placeholders aside. */
function edgeCard(direction) {
  const recent = latestCards.filter((card) => card.isConnected);
  const isLong = recent.length > 0 && (hiddenReadCards.size > 0 || (parentOf(recent[0])?.childElementCount ?? 0) > maxRecycledCards);
  let edge;
  let furthest = -Infinity;
  for (const card of isLong ? recent : cardsIn(document.body)) {
    const box = card.getBoundingClientRect();
    const position = direction * box.top;
    const takesRoom = box.height > 0 || card.firstElementChild;
    if (takesRoom && position > furthest - rowTolerance && isVisible(card) && (!edge || hasContent(card))) {
      edge = card;
      furthest = position;
    }
  }
  return edge;
}

/** @type {(element: Element | undefined) => Element[]} The boxes around an element that can scroll, innermost first. */
function scrollersOf(element) {
  const boxes = (element ? ancestorsOf(element) : []).filter((box) =>
    /auto|scroll/.test(getComputedStyle(box).overflow) && (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1));
  return [...boxes, document.scrollingElement ?? document.documentElement];
}

/** @type {() => Promise<unknown>} Waits until the page has been told of a scroll, and has drawn what follows from it. */
function nextFrames() {
  return new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(done));
    setTimeout(done, frameTimeout);
  });
}

/**
 * Lets move scroll the boxes around a card, and reports whether any of them moved.
 * The first call also guesses in which direction the list grows.
 * @type {(card: Element | undefined, move: (boxes: Element[]) => void) => boolean}
 */
function scrollAround(card, move) {
  const boxes = scrollersOf(card);
  const positions = () => boxes.map((box) => `${Math.round(box.scrollTop)},${Math.round(box.scrollLeft)}`).join();
  if (card && growsUpward === undefined) {
    const {scrollTop, scrollHeight, clientHeight} = boxes[0];
    const reversed = getComputedStyle(boxes[0]).flexDirection === 'column-reverse';
    openedScrolled = reversed || scrollTop > topTolerance;
    const nearBottom = scrollHeight - clientHeight - scrollTop < clientHeight / 2;
    growsUpward = reversed || (openedScrolled && nearBottom);
  }
  const before = positions();
  move(boxes);
  return positions() !== before;
}

/** @type {() => void} Reverses the guess at where the list grows, since a page may open scrolled for other reasons. */
function reverseDirection() {
  if (openedScrolled) growsUpward = !growsUpward;
}

/**
 * Brings the last card to the top of the view. So no row of a virtual list is skipped, and a trigger right after
 * the list comes into view, however tall the footer is.
 * @type {() => boolean}
 */
function scrollToLast() {
  const card = edgeCard(1);
  const target = card?.getBoundingClientRect().height ? card : card?.firstElementChild;
  return !growsUpward && scrollAround(card, () => {
    // The guess at the direction may have been made just now.
    if (!growsUpward) target?.scrollIntoView({block: 'start', inline: 'start', behavior: 'instant'});
  });
}

/** @type {() => boolean} Scrolls up past the first card, if the list grows upward. */
function scrollToFirst() {
  const card = edgeCard(-1);
  return scrollAround(card, ([box]) => {
    if (!growsUpward) return;
    card?.scrollIntoView({block: 'end', behavior: 'instant'});
    box.scrollBy({top: -box.clientHeight * overshootShare, behavior: 'instant'});
  });
}

/** @type {() => Promise<boolean>} Scrolls on by less than a view at a time, until the end or until the page changes. */
async function scrollOn() {
  let moved = false;
  const card = cardSelector ? edgeCard(1) : undefined;
  for (let steps = 0; steps < maxSteps && !growsUpward && (steps === 0 || !addedElements.size); steps++) {
    const stepped = scrollAround(card, (boxes) => {
      for (const box of boxes) {
        const before = box.scrollTop + box.scrollLeft;
        const sideways = box.scrollHeight <= box.clientHeight + 1 ? box.clientWidth * stepShare : 0;
        box.scrollBy({top: box.clientHeight * stepShare, left: getComputedStyle(box).direction === 'rtl' ? -sideways : sideways, behavior: 'instant'});
        if (box.scrollTop + box.scrollLeft !== before) return;
      }
    });
    if (!stepped) break;
    moved = true;
    await nextFrames();
  }
  return moved;
}

/** @type {() => Promise<boolean>} Scrolls away and back, for a page that missed the first scroll or retries a call on the next. */
async function scrollAgain() {
  const card = edgeCard(growsUpward ? -1 : 1);
  scrollAround(card, ([box]) => box.scrollBy({
    top: (growsUpward ? 1 : -1) * box.clientHeight, left: -box.clientWidth, behavior: 'instant',
  }));
  await nextFrames();
  return growsUpward ? scrollToFirst() : scrollToLast();
}

/**
 * Says where to turn the wheel, in the top frame's coordinates if they can be known. The offset is how far down the
 * last card would be if no box were scrolled, so only a list that moves its own cards changes it.
 * @type {() => {x: number, y: number, direction: number, offset: number}}
 */
function wheelPoint() {
  const card = edgeCard(1);
  const boxes = scrollersOf(card);
  const [box] = boxes;
  const offset = card ? boxes.reduce((sum, {scrollTop}) => sum + scrollTop, card.getBoundingClientRect().top) : 0;
  const area = (box !== document.scrollingElement ? box : card && parentOf(card))?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const frame = window.frameElement?.getBoundingClientRect() ?? new DOMRect();
  const middle = (/** @type {number} */ from, /** @type {number} */ to, /** @type {number} */ limit) =>
    Math.min(Math.max((Math.max(from, 0) + Math.min(to, limit)) / 2, 1), limit - 1);
  return {
    x: frame.x + middle(area.left, area.right, innerWidth), y: frame.y + middle(area.top, area.bottom, innerHeight),
    direction: growsUpward ? -1 : 1, offset,
  };
}

/** @type {() => void} Scrolls back to the top, so that the cards of another tab are seen from their first. */
function scrollToTop() {
  for (const box of scrollersOf(edgeCard(1))) box.scrollTo({top: 0, behavior: 'instant'});
}
