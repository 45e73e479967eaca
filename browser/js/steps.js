// Takes the steps that lead to a list, such as filling in a search form.

/** @type {(selector: string) => Element | undefined} The first match that shows, else the first. */
function findTarget(selector) {
  /** @type {Element[]} */
  const found = [];
  if (document.body) {
    walk(document.body, (element) => {
      if (element.matches(selector)) found.push(element);
      return true;
    });
  }
  return found.find(isVisible) ?? found[0];
}

/**
 * Returns 'done', 'type' if Go is to type the value now, '' if no element matches, or else why the step failed.
 * @type {(action: string, selector: string, value: string) => string}
 */
function takeStep(action, selector, value) {
  const element = findTarget(selector);
  if (!element) return '';
  // Styled forms hide the real control behind one that they draw themselves.
  if (!isVisible(element) && !element.matches('select,input[type=checkbox],input[type=radio]')) return 'the element is hidden';
  if (action === 'wait') return 'done';
  if (element.matches(':disabled')) return 'the element is disabled';
  element.scrollIntoView({block: 'center'});
  if (action === 'select') return selectOption(element, value);
  if (action === 'fill') return prepareToType(element, value);
  if (element instanceof HTMLElement) element.focus();
  press(element);
  return 'done';
}

/** Keeps the error message short for a long list, such as one of countries. */
const maxOptionsNamed = 20;

/** @type {(element: Element, value: string) => string} */
function selectOption(element, value) {
  if (!(element instanceof HTMLSelectElement)) return 'the element is no select; click it, and then the option';
  const options = [...element.options];
  const option = options.find((option) => option.value === value) ?? options.find((option) => option.label.trim() === value);
  if (!option) return `it has no such option, only ${options.slice(0, maxOptionsNamed).map((option) => option.value).join(', ')}`;
  element.selectedIndex = option.index;
  dispatchEvents(element, 'input', 'change');
  return 'done';
}

/** @type {(element: Element, value: string) => string} Selects the element's text, so that typing replaces it. */
function prepareToType(element, value) {
  if (element instanceof HTMLInputElement && /date|time|month|week|range|color/.test(element.type)) {
    element.value = value;
    dispatchEvents(element, 'input', 'change');
    return element.value === value ? 'done' : `the ${element.type} field does not take this value`;
  }
  if (!(element instanceof HTMLElement) || !element.matches(':read-write')) return 'the element takes no text';
  element.focus();
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else getSelection()?.selectAllChildren(element);
  return 'type';
}

/** @type {(element: Element, ...events: string[]) => void} */
function dispatchEvents(element, ...events) {
  for (const name of events) element.dispatchEvent(new Event(name, {bubbles: true, composed: true}));
}

/** @type {() => boolean} */
function hasLoaded() {
  return document.readyState !== 'loading';
}
