// Keeps track of what changes in the document, and tells Go that there is something to look at.

/** @type {Set<Node>} Nodes that have changed since cards were last taken. */
const changedNodes = new Set();
/** @type {Set<Element>} Elements that were added, and may hold cards. */
const addedElements = new Set();
/** Whether a node was removed since cards were last taken. */
let hasLostNodes = false;
/** Whether Go has looked at the page since it was last woken. */
let wakeWanted = true;

const observer = new MutationObserver(recordChanges);
const observed = new WeakSet();

/** @type {(root: Node) => void} */
function observe(root) {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, {subtree: true, childList: true, characterData: true, attributes: true});
}

/** @type {(records: MutationRecord[]) => void} */
function recordChanges(records) {
  for (const record of records) {
    if (record.attributeName === readMark) continue;
    changedNodes.add(record.target);
    hasLostNodes ||= record.removedNodes.length > 0;
    for (const node of record.addedNodes) {
      if (node instanceof Element) addedElements.add(node);
    }
  }
  // Go is woken once for each of its looks at the page, however much the page changes in between.
  if (wakeWanted && records.length) {
    wakeWanted = false;
    /** @type {any} */ (globalThis).pagedrainWake?.('');
  }
}

observe(document);
