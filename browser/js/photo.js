// Readies the top of a page for a screenshot, and measures where its elements are drawn.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

/** So many milliseconds are given to a page's images. One that takes longer is missing from the photo. */
const imageTimeout = 4000;

/** @type {(top: number) => Promise<void>} Scrolls, and gives the page's observers the time to notice. */
async function scrollAndDraw(top) {
  scrollTo({top, behavior: 'instant'});
  await nextFrames();
  await scriptsIdle();
}

/**
 * Has the page draw all that is above a height, also what it draws only once that is scrolled to.
 * It leaves the page at its top, and returns the page's whole height.
 * @type {(height: number) => Promise<number>}
 */
async function drawDownTo(height) {
  for (let top = innerHeight; innerHeight > 0 && top < height; top += innerHeight) await scrollAndDraw(Math.min(top, height - innerHeight));
  await scrollAndDraw(0);
  /** @type {Promise<unknown>[]} */
  const loading = [document.fonts.ready];
  walk(document.documentElement, (element) => {
    if (element instanceof HTMLImageElement && !element.complete && element.getBoundingClientRect().top < height && isVisible(element)) {
      element.loading = 'eager';
      loading.push(element.decode());
    }
    return true;
  });
  await Promise.race([Promise.allSettled(loading), new Promise((done) => setTimeout(done, imageTimeout))]);
  for (const animation of document.getAnimations()) { // or what is fading in would be half drawn
    if (animation.playbackRate !== 0 && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
  return document.documentElement.scrollHeight;
}

/** @type {(a: Edges, b: Edges) => Edges} */
function overlapOf(a, b) {
  return {left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom)};
}

/** @type {(a: Edges, b: Edges) => Edges} */
function unionOf(a, b) {
  return {left: Math.min(a.left, b.left), top: Math.min(a.top, b.top), right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom)};
}

/** @type {(element: Element) => boolean} Reports whether an element has text, and no blocks. */
function holdsOnlyText(element) {
  return [...element.children].every((child) => getComputedStyle(child).display === 'inline') && element.textContent.trim() !== '';
}

/**
 * Returns where an element is drawn. Its own box may span the whole row for one word, or be too narrow for a long one.
 * @type {(element: Element, style: CSSStyleDeclaration) => Edges}
 */
function drawnEdgesOf(element, style) {
  const box = element.getBoundingClientRect();
  if (!holdsOnlyText(element)) return box;
  const contents = new Range();
  contents.selectNodeContents(element);
  const text = contents.getBoundingClientRect();
  if (text.width === 0) return box; // a control, such as a textarea, draws its text by itself
  const drawsItself = style.backgroundColor !== 'rgba(0, 0, 0, 0)' || style.backgroundImage !== 'none' || style.borderLeftWidth !== '0px';
  return drawsItself ? unionOf(box, text) : text;
}

/**
 * Returns a snapshot in which each element has its box, as far as that can be seen.
 * @type {(attribute: string, frame: Edges) => ReturnType<typeof snapshot>} frame is where this document is in the photo.
 */
function measure(attribute, frame) {
  /** @type {(inFrame: Edges) => Edges} */
  const inPhoto = ({left, top, right, bottom}) => ({left: left + frame.left, top: top + frame.top, right: right + frame.left, bottom: bottom + frame.top});
  /** @type {Map<Element | null, Edges>} What can be seen of each element's children: a carousel cuts them off. */
  const openings = new Map();
  return snapshot((element) => {
    const around = openings.get(parentOf(element)) ?? frame;
    const style = getComputedStyle(element);
    const cutsOff = element !== document.body && style.overflowY !== 'visible' && !['inline', 'contents'].includes(style.display);
    const opening = cutsOff ? overlapOf(around, inPhoto(element.getBoundingClientRect())) : around;
    openings.set(element, opening);
    const seen = overlapOf(opening, inPhoto(drawnEdgesOf(element, style)));
    if (seen.right <= seen.left || seen.bottom <= seen.top) return '';
    return ` ${attribute}="${[seen.left, seen.top, seen.right, seen.bottom].map(Math.round).join(' ')}"`;
  });
}
