// Makes a part of the page look like a fresh copy from the server, by changing only the nodes that differ.
// The others stay the same nodes, so they keep their focus, their scroll position and a press that has begun.

const controls = 'a, button, input, select, textarea, summary';

/** @param {Element} field */
function isEdited(field) {
  if (field instanceof HTMLSelectElement) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
  if (field instanceof HTMLInputElement && ['checkbox', 'radio'].includes(field.type)) return field.checked !== field.defaultChecked;
  return (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.value !== field.defaultValue;
}

/**
 * Tells whether a node is or holds a control that is focused, under the pointer, or filled in.
 * @param {Node} node
 */
function holdsControlInUse(node) {
  if (!(node instanceof Element)) return false;
  const all = node.matches(controls) ? [node] : [...node.querySelectorAll(controls)];
  return all.some((control) => control.matches(':focus, :hover') || isEdited(control));
}

/** @param {Node} node */
const holdsOpenDetails = (node) => node instanceof Element && (node.matches('details[open]') || node.querySelector('details[open]') !== null);

/**
 * Tells whether words of a node are selected. A double click beside the text selects only a line break.
 * @param {Node} node
 */
function isSelected(node) {
  const selection = getSelection();
  if (!selection?.toString().trim() || !node.textContent?.trim()) return false;
  const selected = selection.getRangeAt(0);
  const overlap = new Range();
  overlap.selectNodeContents(node);
  if (overlap.compareBoundaryPoints(Range.START_TO_START, selected) < 0) overlap.setStart(selected.startContainer, selected.startOffset);
  if (overlap.compareBoundaryPoints(Range.END_TO_END, selected) > 0) overlap.setEnd(selected.endContainer, selected.endOffset);
  return overlap.toString().trim() !== '';
}

/** @param {Element} element */
const hasSelectedText = (element) => [...element.childNodes].some((child) => child instanceof Text && isSelected(child));

/**
 * Names each child element by its tag and its id or first class, such as "SECTION card 2" for the second of that kind.
 * @param {Element} parent
 */
function keyedChildren(parent) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return new Map([...parent.children].map((child) => {
    const kind = `${child.tagName} ${child.getAttribute('id') ?? child.classList[0] ?? ''}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return [`${kind} ${counts.get(kind)}`, child];
  }));
}

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function patchAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || value === element.getAttribute(name)) continue; // the reader decides which details are open
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/**
 * Patches an element, and takes the fresh copy apart in doing so. What the reader is using is left as it is, and so is
 * an element with data-keep.
 * @param {Element} root
 * @param {Element} freshRoot
 * @param {{force?: boolean}} options force also patches what is in use, for a copy that answers the reader's own action
 * @returns {{control: boolean, selection: boolean}} what held back a change, which a later patch can then make
 */
export function patch(root, freshRoot, {force = false} = {}) {
  const held = {control: false, selection: false};

  /** @param {ChildNode} node */
  function remove(node) {
    if (force) node.remove();
    else if (holdsControlInUse(node) || holdsOpenDetails(node)) held.control = true;
    else if (isSelected(node)) held.selection = true;
    else node.remove();
  }

  /**
   * @param {Element} element
   * @param {Element} fresh
   */
  function patchElement(element, fresh) {
    if (element.isEqualNode(fresh) || element.hasAttribute('data-keep')) return;
    if (!force && element.matches(`form, ${controls}`) && holdsControlInUse(element)) {
      held.control = true;
      return;
    }
    if (!force && hasSelectedText(element)) { // the whole sentence waits, since half of a new one would make no sense
      held.selection = true;
      return;
    }
    patchAttributes(element, fresh);
    patchChildren(element, fresh);
  }

  /**
   * @param {Element} parent
   * @param {Element} freshParent
   */
  function patchChildren(parent, freshParent) {
    const present = keyedChildren(parent);
    const counterparts = new Map([...keyedChildren(freshParent)].map(([key, fresh]) => [fresh, present.get(key)]));
    const staying = new Set(/** @type {Iterable<Node | undefined>} */ (counterparts.values()));
    let next = parent.firstChild;
    const removeUpToNextStaying = () => {
      while (next && !staying.has(next)) {
        const outdated = next;
        next = next.nextSibling;
        remove(outdated);
      }
    };
    for (const fresh of [...freshParent.childNodes]) {
      const counterpart = fresh instanceof Element && counterparts.get(fresh);
      if (counterpart) {
        removeUpToNextStaying();
        if (counterpart === next) next = counterpart.nextSibling;
        else parent.insertBefore(counterpart, next);
        patchElement(counterpart, fresh);
      } else if (fresh instanceof Text && next instanceof Text) {
        if (next.data !== fresh.data) next.data = fresh.data;
        next = next.nextSibling;
      } else {
        parent.insertBefore(fresh, next);
      }
    }
    removeUpToNextStaying();
  }

  patchElement(root, freshRoot);
  return held;
}
