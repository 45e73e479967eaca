// Gathers what stands around a card and may be part of its record. Which parts count is not decided here.

/**
 * @typedef {object} CardContext Each part is markup.
 * @property {string} [before] the nodes since the card before
 * @property {string} [after] the nodes up to the next card
 * @property {Record<string, string>} [above] the nearest match before the card, by selector
 * @property {Record<number, string>} [spanning] the cells that reach down into a table row, by their first column
 */

/** How many nodes on either side of a card may belong to its record. */
const maxNodesBeside = 100;

/** @type {(node: Node) => boolean} */
function holdsCard(node) {
  return node instanceof Element && cardsIn(node).length > 0;
}

/** @type {(start: Node, direction: 'previousSibling' | 'nextSibling') => Node[]} The nearest first, up to a card. */
function nodesBeside(start, direction) {
  const nodes = [];
  for (let node = start[direction]; node && !holdsCard(node) && nodes.length < maxNodesBeside; node = node[direction]) nodes.push(node);
  return nodes;
}

/** @type {() => Element[]} The cards whose later siblings have changed, as when a record's second row is filled in. */
function cardsBeforeChanges() {
  const changed = new Set([...changedNodes, ...addedElements].filter((node) => !cardAround(node)).flatMap(withAncestors));
  return [...changed].flatMap((element) => {
    let before = element.previousElementSibling;
    for (let steps = 0; before && !isCard(before) && steps < maxNodesBeside; steps++) before = before.previousElementSibling;
    return before && isCard(before) ? [before] : [];
  });
}

/** @type {(section: Element) => Map<Element, Record<number, string>>} The spanning cells of each row of a table's section. */
function spanningCellsIn(section) {
  const byRow = new Map();
  if (!section.querySelector(':scope > tr > [rowspan]')) return byRow;
  /** @type {{markup: string, column: number, width: number, rows: number}[]} */
  let reaching = [];
  for (const row of [...section.children].filter(isVisible)) {
    reaching = reaching.filter((slot) => --slot.rows > 0).sort((a, b) => a.column - b.column);
    byRow.set(row, Object.fromEntries(reaching.map((slot) => [slot.column, slot.markup])));
    const taken = [...reaching];
    let column = 0;
    for (const cell of row.children) {
      if (!(cell instanceof HTMLTableCellElement) || !isVisible(cell)) continue;
      for (const slot of taken) if (slot.column <= column) column = Math.max(column, slot.column + slot.width);
      // A rowspan of 0 reaches to the end of the section.
      if (cell.rowSpan !== 1) reaching.push({markup: markupOf(cell), column, width: cell.colSpan, rows: cell.rowSpan || Infinity});
      column += cell.colSpan;
    }
  }
  return byRow;
}

/**
 * Returns a function that gives the context of a card. It is good for one look at the page, as it keeps what it has found.
 * @type {(beside: boolean, above: string[]) => (card: Element, isSibling: boolean) => CardContext}
 */
function contextReader(beside, above) {
  const matches = above.map((selector) => [...document.querySelectorAll(selector)].filter(isVisible));
  /** @type {Map<Element, Map<Element, Record<number, string>>>} */
  const sections = new Map();
  /** @type {(nodes: Node[]) => string} */
  const markupOfAll = (nodes) => nodes.map((node) => markupOf(node)).join('');
  return (card, isSibling) => {
    /** @type {CardContext} */
    const context = {};
    if (beside) {
      context.before = isSibling ? '' : markupOfAll(nodesBeside(card, 'previousSibling').reverse());
      context.after = markupOfAll(nodesBeside(card, 'nextSibling'));
    }
    above.forEach((selector, i) => {
      const match = matches[i].findLast((element) => card.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_PRECEDING);
      if (match) context.above = {...context.above, [selector]: markupOf(match)};
    });
    const section = card.parentElement;
    if (card.localName === 'tr' && section) {
      if (!sections.has(section)) sections.set(section, spanningCellsIn(section));
      context.spanning = sections.get(section)?.get(card);
    }
    return context;
  };
}
