// What reader_test.go does inside a page.
({
  html: () => document.documentElement.outerHTML,

  /** Lets the page's pending tasks run, such as the one that submits a form. */
  pause: () => new Promise((resolve) => setTimeout(resolve)),

  /**
   * Scrolls to an element, and returns its middle if a click there would reach it.
   * @param {string} selector
   */
  locate(selector) {
    const element = [...document.querySelectorAll(selector)].find((match) => match.checkVisibility());
    if (!element) return null;
    element.scrollIntoView({block: 'center', inline: 'nearest', behavior: 'instant'});
    const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
    const point = {x: box.x + box.width / 2, y: box.y + box.height / 2};
    const hit = document.elementFromPoint(point.x, point.y);
    return element.contains(hit) || hit?.closest('label')?.control === element ? point : null;
  },

  /** @param {string} selector */
  selectContent(selector) {
    const field = document.querySelector(selector);
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
    field.focus();
    field.select();
    return true;
  },

  /**
   * @param {string} selector
   * @param {string} wanted an option's value or label
   */
  choose(selector, wanted) {
    const list = document.querySelector(selector);
    const option = list instanceof HTMLSelectElement && [...list.options].find(({value, label}) => value === wanted || label === wanted);
    if (!option) return false;
    list.focus();
    option.selected = true;
    for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, {bubbles: true}));
    return true;
  },

  /** @param {string} selector */
  selectText(selector) {
    const element = document.querySelector(selector);
    if (element) getSelection()?.selectAllChildren(element);
    return element !== null;
  },

  /** Has the page's timers run ten times as fast. */
  hurry() {
    const unhurried = setTimeout;
    Object.assign(window, {setTimeout: (/** @type {() => void} */ action, ms = 0) => unhurried(action, ms / 10)});
  },

  nextRefresh: () => new Promise((resolve) => addEventListener('refreshed', () => resolve(true), {once: true})),

  focusedLabel() {
    const control = document.activeElement;
    if (!control || control === document.body) return '';
    const labels = control.ariaLabelledByElements ?? /** @type {HTMLInputElement} */ (control).labels ?? [];
    const label = control.ariaLabel ?? ([...labels].map((element) => element.textContent).join(' ') || control.textContent);
    return (label ?? '').replace(/\s+/g, ' ').trim();
  },

  /** A page's text can be read while its style sheets, pictures and scripts still move things about. */
  isLoaded: () => document.readyState === 'complete',

  overflow: () => document.documentElement.scrollWidth - document.documentElement.clientWidth,

  /** @param {string} selector */
  isInSight(selector) {
    const boxes = [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect());
    return boxes.length > 0 && boxes.every((box) => box.width > 0 && box.left >= 0 && box.right <= document.documentElement.clientWidth);
  },
});
