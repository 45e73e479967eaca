// Walks the document as a person sees it: shadow roots in place of their hosts' children, and slots filled.

/** @type {(node: Node) => Element | null} */
function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** @type {(element: Element) => Iterable<Node>} */
function childrenOf(element) {
  if (element.shadowRoot) {
    observe(element.shadowRoot);
    return element.shadowRoot.childNodes;
  }
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : element.childNodes;
}

/**
 * Visits an element and those below it, but none below one for which visit returns false.
 * @type {(element: Element, visit: (element: Element) => boolean) => void}
 */
function walk(element, visit) {
  if (!visit(element)) return;
  for (const child of childrenOf(element)) {
    if (child instanceof Element) walk(child, visit);
  }
}

/** @type {(node: Node) => Element[]} Innermost first. */
function ancestorsOf(node) {
  const ancestors = [];
  for (let parent = parentOf(node); parent; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

/** @type {(element: Element) => boolean} */
function isVisible(element) {
  if (element.checkVisibility({visibilityProperty: true})) return true;
  // An element with display: contents has no box, so checkVisibility calls it hidden though its children show.
  const parent = parentOf(element);
  return getComputedStyle(element).display === 'contents' && parent !== null && isVisible(parent);
}

/** Elements with no text for a reader. */
const textlessTags = new Set(['script', 'style', 'noscript', 'template', 'head', 'path', 'defs']);
