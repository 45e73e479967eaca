// Lists what can be clicked, and clicks it. This file only gathers facts; Go decides what they mean.

/**
 * @typedef {object} Control
 * @property {string} text
 * @property {string[]} labels its aria-label, title and the like
 * @property {string[]} names its classes, id and the like, and the classes of its first child
 * @property {string} context those names and its parent's classes, in one text
 * @property {string} rel
 * @property {string[]} icon the names of the icon in a control without text
 * @property {string} href empty unless it is a link to another address
 * @property {boolean} selected it matches the selector that the user gave
 * @property {boolean} after it comes after the last card
 * @property {number} distance how many of the last card's ancestors do not contain it
 * @property {string} section the beginning of the section of cards that it ends, unless that section is the last
 * @property {number} group the same for controls that stand side by side in one element
 * @property {string} row for a control with a number, the text of that element, in which the current page may be no control
 * @property {boolean} radio it is the label of a radio button
 * @property {string} field the name of that radio button
 * @property {boolean} disabled
 * @property {boolean} toggles it opens a menu or switches an option
 * @property {boolean} tab it is a tab, and not one for a panel that is known to lack the cards
 * @property {boolean} tabByRole it is marked as one for assistive software, and so does nothing but show its panel
 * @property {boolean} current it is marked as the chosen one of its group
 * @property {boolean} beside it is drawn to the left or the right of the list
 * @property {boolean} departs it opens another window or a download
 * @property {boolean} submits it sends a form that has fields to fill in
 * @property {number[]} ancestors indexes of boxes, innermost first
 */

/**
 * @typedef {object} Box An ancestor of a control.
 * @property {string} tag
 * @property {string} role
 * @property {string} class
 * @property {string} id
 * @property {boolean} holdsCards
 * @property {boolean} inBody it is a child of the body
 * @property {boolean} floats it stays in view when the page scrolls
 * @property {boolean} fillsFrame it is the body of an iframe in which no list is being read
 */

/** @type {Element[]} The controls of the latest call of listControls. */
let listedControls = [];
/** @type {Element[]} The boxes of that call. */
let listedBoxes = [];

const clickable = 'a[href],button,summary,input[type=submit],input[type=button],input[type=image],[role=button],[role=link],[role=tab],[onclick]';
const mayBeClickable = 'a,[tabindex="0"],[class*=more i],[id*=more i],[class*=btn],[class*=button],[class*=next i]';
const disabled = ':disabled,[disabled],[aria-disabled=true],.disabled,.is-disabled';
const toggles = '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[aria-pressed],[aria-checked],[role=combobox],[data-toggle=dropdown],[data-bs-toggle=dropdown]';
const sendsForm = 'form:has(input[type=email],input[type=password],textarea) :is(button:not([type=button]),input)';

/** None of these matches a utility class such as "disabled:opacity-50", which only says how a state would look. */
const disabledClass = /(^|\s)([\w-]*[-_])?disabled(\s|$)/;
const currentClass = /(^|\s)([\w-]*[-_])?(active|current|selected)(\s|$)/;
const tabClass = /(^|[\s_-])tab(s|list|bar|link|links)?(?![_-]+(pane|content|body))([\s_-]|$)/i;
/** The text of a pager that has nothing but page numbers, dots and arrows. */
const pagerText = /^((\d{1,4}|\.{3}|[…<>«»‹›|]+)( |$)){2,}$/;

/** Enough of a dialog's text to tell what the dialog is about. */
const maxTextLength = 2000;
/** A control that is no button or link has a short caption and perhaps an icon. Anything larger is a container. */
const maxCaptionLength = 80;
const maxCaptionChildren = 2;
/** An element with more children is no pager, and reading its text for each of them would be slow. */
const maxRowChildren = 40;

/** @type {(element: Element) => string} */
function textOf(element) {
  let text = '';
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element && !textlessTags.has(child.localName) && isVisible(child)) text += ` ${textOf(child)} `;
    if (text.length > maxTextLength) break;
  }
  return text.replace(/\s+/g, ' ').trim();
}

/** @type {(element: Element, ...names: string[]) => string[]} */
function attributesOf(element, ...names) {
  return names.map((name) => element.getAttribute(name) ?? '');
}

/** @type {(element: Element) => HTMLInputElement | null} The radio button that the element is the label of. */
function radioOf(element) {
  const input = element instanceof HTMLLabelElement ? element.control : null;
  return input instanceof HTMLInputElement && input.type === 'radio' ? input : null;
}

/** @type {(element: Element) => boolean} */
function isControl(element) {
  if (element.matches(clickable) || (radioOf(element) && !element.querySelector(clickable))) return true;
  // Any element can have a click handler, which cannot be seen from here. Go by its size, its cursor and its names.
  const isSmall = element.childElementCount <= maxCaptionChildren && (element.textContent ?? '').length <= maxCaptionLength;
  if (!isSmall || element.querySelector(clickable)) return false;
  if ([...element.querySelectorAll('label')].some(radioOf)) return false; // a click around a label does not reach its button
  return getComputedStyle(element).cursor === 'pointer' || element.matches(mayBeClickable);
}

/** @type {(element: Element) => string} It is empty unless the element is a link to another address. */
function hrefOf(element) {
  return element instanceof HTMLAnchorElement && /^(?!#|javascript:)./.test(element.getAttribute('href') ?? '') ? element.href : '';
}

/** @type {(card: Element) => boolean} A last row that holds nothing but a button or page numbers is the list's own control. */
function isControlRow(card) {
  if (card.nextElementSibling) return false;
  const buttons = card.querySelectorAll('button,[role=button]');
  return (buttons.length === 1 && textOf(buttons[0]) === textOf(card)) || (card.querySelector(clickable) !== null && pagerText.test(textOf(card)));
}

/**
 * Finds the cards, and the controls outside them, each with the number of cards before it.
 * @type {(selector: string) => {cards: Element[], cardsBefore: Map<Element, number>, elements: number}}
 */
function findControls(selector) {
  /** @type {Element[]} */
  const cards = [];
  const cardsBefore = new Map();
  let elements = 0;
  if (!document.body) return {cards, cardsBefore, elements};
  walk(document.body, function visit(element) {
    const selected = selector !== '' && element.matches(selector);
    if (handedCards.has(element) && !selected && !isControlRow(element)) {
      cards.push(element);
      for (const node of spillOf(element)) if (node instanceof Element) walk(node, visit);
      return false;
    }
    if (textlessTags.has(element.localName) || !isVisible(element)) return false;
    elements++;
    if (selector ? !selected : !isControl(element)) return true;
    cardsBefore.set(element, cards.length);
    return false;
  });
  return {cards, cardsBefore, elements};
}

/** @type {(element: Element) => Element[]} An element and those around it that hold nothing else, such as a link's li. */
function withWrappers(element) {
  const parent = parentOf(element);
  const parts = [element, radioOf(element)];
  const isOnlyChild = parent?.firstElementChild && parent.firstElementChild === parent.lastElementChild; // counting is slow in a long list
  const isWithItsRadio = parts[1] && parent && [...parent.children].every((child) => parts.includes(child));
  return (isOnlyChild || isWithItsRadio) && parent !== document.body ? [element, ...withWrappers(parent)] : [element];
}

/** @type {(elements: (Element | null)[], selector: string, className: RegExp) => boolean} */
function isAnyMarked(elements, selector, className) {
  return elements.some((element) => element && (element.matches(selector) || className.test(element.getAttribute('class') ?? '')));
}

/** @type {(element: Element, lastCard: Element | undefined) => Pick<Control, 'disabled' | 'toggles' | 'tab' | 'tabByRole' | 'current'>} */
function stateOf(element, lastCard) {
  const wrapped = withWrappers(element);
  const panel = document.getElementById(element.getAttribute('aria-controls') ?? '');
  const radio = radioOf(element);
  const current = Boolean(radio?.checked) || isAnyMarked(wrapped, '[aria-selected=true],[aria-current]:not([aria-current=false])', currentClass);
  const isTab = isAnyMarked([...wrapped, parentOf(wrapped[wrapped.length - 1])], '[role=tab],[role=tablist]', tabClass);
  const opensOtherPanel = current && panel !== null && lastCard !== undefined && !ancestorsOf(lastCard).includes(panel);
  return {
    disabled: isAnyMarked([...wrapped, radio], disabled, disabledClass) || Boolean(parentOf(element)?.matches(disabled)),
    toggles: element.matches(toggles),
    tab: isTab && !opensOtherPanel,
    tabByRole: wrapped.some((part) => part.matches('[role=tab]')),
    current,
  };
}

/**
 * Names the section that a control ends: the smallest box around the control and the card before it, if that box has
 * more cards than this one, but not the next one.
 * @type {(ancestors: Element[], cards: Element[], cardsBefore: number) => string}
 */
function sectionEndedBy(ancestors, cards, cardsBefore) {
  if (cardsBefore < 2 || cardsBefore === cards.length) return '';
  const box = ancestors.find((ancestor) => ancestor.contains(cards[cardsBefore - 1]));
  if (!box?.contains(cards[cardsBefore - 2]) || box.contains(cards[cardsBefore])) return '';
  return textOf(cards.find((card) => box.contains(card)) ?? box).slice(0, maxCaptionLength);
}

/**
 * @param {string} selector for the control that the user chose, or '' for all controls
 * @param {boolean} withLinks whether to list the links to other addresses, of which a page may have tens of thousands
 * @returns {{controls: Control[], boxes: Box[], cards: number, elements: number, slide: string}} elements counts what
 *   shows outside the cards and the controls; slide changes when a carousel moves the cards
 */
function listControls(selector, withLinks = true) {
  const {cards, cardsBefore, elements} = findControls(selector);
  for (const element of cardsBefore.keys()) {
    if (!withLinks && hrefOf(element)) cardsBefore.delete(element);
  }
  const lastCard = cards.findLast(isVisible);
  const lastPlace = lastCard ? cards.lastIndexOf(lastCard) + 1 : Infinity;
  const aroundCards = lastCard ? ancestorsOf(lastCard) : [];
  const listArea = aroundCards.map((box) => box.getBoundingClientRect()).find((area) => area.width > 0);
  listedControls = [...cardsBefore.keys()];
  listedBoxes = [...new Set(listedControls.flatMap(ancestorsOf))];
  const boxIndexes = new Map(listedBoxes.map((box, index) => [box, index]));

  const controls = [...cardsBefore].map(([element, place]) => {
    const ancestors = ancestorsOf(element);
    const captions = captionsOf(element, aroundCards.includes(ancestors[0]) ? undefined : ancestors[0]);
    const groupBox = ancestors[withWrappers(element).length - 1];
    const mayBePager = groupBox !== undefined && groupBox.childElementCount <= maxRowChildren && !aroundCards.includes(groupBox);
    return {
      ...captions,
      ...stateOf(element, lastCard),
      href: hrefOf(element),
      selected: selector !== '',
      after: place >= lastPlace,
      distance: aroundCards.filter((box) => !ancestors.includes(box)).length,
      section: sectionEndedBy(ancestors, cards, place),
      group: (boxIndexes.get(groupBox) ?? -1) + 1,
      row: /^\W*\d+\W*$/.test(captions.text) && mayBePager ? textOf(groupBox) : '',
      radio: radioOf(element) !== null,
      field: radioOf(element)?.name ?? '',
      beside: listArea !== undefined && isBeside(element.getBoundingClientRect(), listArea),
      departs: element.matches('[target=_blank],[download]'),
      submits: element.matches(sendsForm),
      ancestors: ancestors.map((box) => boxIndexes.get(box) ?? 0),
    };
  });
  const boxes = listedBoxes.map((box) => ({
    tag: box.localName,
    role: box.getAttribute('role') ?? '',
    class: box.getAttribute('class') ?? '',
    id: box.getAttribute('id') ?? '',
    holdsCards: aroundCards.includes(box),
    inBody: box.parentNode === document.body,
    floats: /fixed|sticky/.test(getComputedStyle(box).position),
    fillsFrame: box === document.body && window !== top && !cardSelector,
  }));
  const scrolled = aroundCards.reduce((sum, box) => sum + box.scrollLeft, 0);
  const slide = lastCard ? `${Math.round(lastCard.getBoundingClientRect().left + scrolled)} ${textOf(lastCard)}` : '';
  return {controls, boxes, cards: cards.length, elements, slide};
}

/** @type {(element: Element, parent: Element | undefined) => Pick<Control, 'text' | 'labels' | 'names' | 'context' | 'rel' | 'icon'>} */
function captionsOf(element, parent) {
  const text = textOf(element);
  const labelled = element.querySelector('[alt],[aria-label]');
  const names = [...attributesOf(element, 'class', 'id', 'data-testid'), element.firstElementChild?.getAttribute('class')].join(' ');
  const iconParts = text ? [] : [element, ...element.querySelectorAll('*')];
  return {
    text,
    labels: [...attributesOf(element, 'aria-label', 'title', 'value', 'alt'), labelled?.getAttribute('alt') ?? labelled?.ariaLabel ?? ''].filter(Boolean),
    names: names.split(/\s+/).filter(Boolean),
    context: `${names} ${parent?.getAttribute('class') ?? ''}`,
    rel: element.getAttribute('rel') ?? '',
    icon: iconParts.flatMap((part) => attributesOf(part, 'class', 'data-icon', 'data-testid', 'icon', 'name', 'src', 'href'))
      .filter(Boolean).map((name) => name.slice(-maxCaptionLength)),
  };
}

/**
 * Says which list the page shows, as far as that can be told without reading its cards.
 * @type {() => {address: string, columns: string, cards: string[]}}
 */
function describeList() {
  const cards = cardsIn(document.body).filter(isVisible);
  const headings = cards[0]?.closest('table')?.querySelectorAll('thead th') ?? [];
  return {
    address: location.href,
    columns: [...headings].map((heading) => textOf(heading).replace(/\P{L}/gu, '')).join(),
    cards: cards.map((card) => textOf(card).slice(0, maxCaptionLength)),
  };
}

/** @type {(area: DOMRect, list: DOMRect) => boolean} The pixel of margin allows for rounding. */
function isBeside(area, list) {
  return (area.right < list.left - 1 || area.left > list.right + 1) && area.top < list.bottom;
}

/** @type {(index: number) => string} */
function textOfBox(index) {
  return listedBoxes[index] ? textOf(listedBoxes[index]) : '';
}

/** @type {(index: number) => boolean} */
function click(index) {
  const element = listedControls[index];
  if (!element?.isConnected) return false;
  // A tab's handler may be on the link inside it, which a real click would reach first.
  press((element.matches('[role=tab]') && element.querySelector('a')) || element);
  return true;
}

/**
 * Clicks with synthetic events. A real click would land on whatever is at its coordinates,
 * and that may be another element by then.
 * @type {(element: Element) => void}
 */
function press(element) {
  const event = {bubbles: true, cancelable: true, composed: true, view: window};
  element.dispatchEvent(new PointerEvent('pointerdown', event));
  element.dispatchEvent(new MouseEvent('mousedown', event));
  element.dispatchEvent(new PointerEvent('pointerup', event));
  element.dispatchEvent(new MouseEvent('mouseup', event));
  element.dispatchEvent(new MouseEvent('click', event));
}
