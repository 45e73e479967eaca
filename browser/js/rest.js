// Tells whether anything in the document could still run by itself. Go keeps track of the network and of workers.

let restCheckStart = 0;
/** When the list was first moved after it last grew. It is 0 in a document that a move has loaded. */
let firstMoveTime = 0;

/**
 * Asks js/pending-work.js, which runs in the page's own world, a question, most often about a time. That script cancels the event
 * for a yes. So the answer is no in a document that lacks the script, and such a document is never at rest.
 * @type {(question: string, time?: number) => boolean}
 */
function askPage(question, time) {
  return !dispatchEvent(new CustomEvent('pagedrain-' + question, {cancelable: true, detail: time}));
}

/** @type {(root: Document | ShadowRoot) => boolean} A page may go on when an animation or a transition ends. */
function isAnimating(root) {
  if (root.getAnimations().some((animation) => animation.playState === 'running')) return true;
  return [...root.querySelectorAll('*')].some((element) => element.shadowRoot && isAnimating(element.shadowRoot));
}

/** @type {(milliseconds: number) => boolean} */
function hasNoWorkWithin(milliseconds) {
  return document.readyState === 'complete' && askPage('no-work-before', performance.now() + milliseconds);
}

/** @type {(milliseconds: number) => boolean} Reports whether the document has no work due within the given time. */
function beginRestCheck(milliseconds) {
  restCheckStart = performance.now();
  return hasNoWorkWithin(milliseconds);
}

/**
 * Lets the page have the events that are on their way to it: those of scrolling and of its observers, and its own messages.
 * It reports false if the page was too busy for that, or is not being drawn.
 * @type {() => Promise<boolean>}
 */
function deliverEvents() {
  return new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(() => scheduler.postTask(() => done(true), {priority: 'background'})));
    setTimeout(() => done(false), frameTimeout);
  });
}

/** How long a frame may be overdue, in milliseconds, before the document is taken for one that is not being drawn. */
const lateFrameTimeout = 2000;
/** A hidden tab and an iframe that is off screen get no frames. They are waited for only once. */
let getsFrames = true;

/** @type {() => Promise<void>} Waits until the page has had the frames and the timers that are due. */
function catchUp() {
  return new Promise((done) => {
    const giveUp = setTimeout(() => { getsFrames = false; done(); }, getsFrames ? lateFrameTimeout : 0);
    requestAnimationFrame(() => requestAnimationFrame(() => {
      getsFrames = true;
      clearTimeout(giveUp);
      setTimeout(done); // behind the page's own timers, and what its observers have queued
    }));
  });
}

/** @type {(milliseconds: number) => boolean} Reports whether no work has run since the check began, and none is due within the given time. */
function endRestCheck(milliseconds) {
  if (!askPage('no-work-since', restCheckStart) || !hasNoWorkWithin(milliseconds)) return false;
  return !document.querySelector('meta[http-equiv=refresh i]') && !isAnimating(document);
}

/** @type {() => void} */
function noteFirstMove() {
  firstMoveTime = performance.now();
}

/** @type {() => boolean} Whether the page has not looked at a clock since firstMoveTime. */
function ignoresClock() {
  return askPage('no-clock-since', firstMoveTime);
}

/** @type {() => boolean} Whether the page shows a sign of loading, or an EventSource that was cut may yet go on. */
function expectsMore() {
  return looksBusy() || askPage('stream-resumes');
}

/** @type {(milliseconds: number) => boolean} Whether a scroll handler has set a timer that is due within the given time. */
function hasScrollTimer(milliseconds) {
  return askPage('scroll-timer-before', performance.now() + milliseconds);
}
