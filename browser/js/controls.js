// Lists what can be clicked, and clicks it. This file only gathers facts; Go decides what they mean.

/**
 * @typedef {object} Control
 * @property {string} text
 * @property {string[]} labels its aria-label, title and the like
 * @property {string[]} names its classes, id and the like, and the classes of its first child
 * @property {string} context those names and its parent's classes, in one text
 * @property {string} rel
 * @property {string} href empty unless it is a link to another address
 * @property {boolean} selected it matches the selector that the user gave
 * @property {boolean} after it comes after the last card
 * @property {number} distance how many of the last card's ancestors do not contain it
 * @property {boolean} besideList it is drawn to the left or the right of the list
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

const clickable = 'a[href],button,summary,input[type=submit],input[type=button],input[type=image],[role=button],[role=link],[onclick]';
const mayBeClickable = 'a,[tabindex="0"],[class*=more i],[id*=more i],[class*=btn],[class*=button],[class*=next i]';
const disabled = ':disabled,[disabled],[aria-disabled=true],.disabled,[class*="--disabled"],.is-disabled';
const sendsForm = 'form:has(input[type=email],input[type=password],textarea) :is(button:not([type=button]),input)';

/** Enough of a dialog's text to tell what the dialog is about. */
const maxTextLength = 2000;
/** A control that is no button or link has a short caption and perhaps an icon. Anything larger is a container. */
const maxCaptionLength = 80;
const maxCaptionChildren = 2;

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

/** @type {(element: Element) => boolean} */
function isControl(element) {
  if (element.matches(clickable)) return true;
  // Any element can have a click handler, which cannot be seen from here. Go by its size, its cursor and its names.
  const isSmall = element.childElementCount <= maxCaptionChildren && (element.textContent ?? '').length <= maxCaptionLength;
  if (!isSmall || element.querySelector(clickable)) return false;
  return getComputedStyle(element).cursor === 'pointer' || element.matches(mayBeClickable);
}

/** @type {(card: Element) => boolean} A last row that holds nothing but a button is the list's own "load more". */
function isButtonRow(card) {
  const buttons = card.nextElementSibling ? [] : card.querySelectorAll('button,[role=button]');
  return buttons.length === 1 && textOf(buttons[0]) === textOf(card);
}

/**
 * Finds the enabled controls outside the cards, each with the last card before it.
 * @type {(selector: string) => {cardBefore: Map<Element, Element | undefined>, lastCard: Element | undefined}}
 */
function findControls(selector) {
  /** @type {Element | undefined} */
  let lastCard;
  const cardBefore = new Map();
  if (!document.body) return {cardBefore, lastCard};
  walk(document.body, (element) => {
    const selected = selector !== '' && element.matches(selector);
    if (handedCards.has(element) && !selected && !isButtonRow(element)) {
      lastCard = element;
      return false;
    }
    if (textlessTags.has(element.localName) || !isVisible(element)) return false;
    if (selector ? !selected : !isControl(element)) return true;
    if (!element.matches(disabled) && !parentOf(element)?.matches(disabled)) cardBefore.set(element, lastCard);
    return false;
  });
  return {cardBefore, lastCard};
}

/**
 * @param {string} selector for the control that the user chose, or '' for all controls
 * @returns {{controls: Control[], boxes: Box[]}}
 */
function listControls(selector) {
  const {cardBefore, lastCard} = findControls(selector);
  const aroundCards = lastCard ? ancestorsOf(lastCard) : [];
  const listArea = aroundCards.map((box) => box.getBoundingClientRect()).find((area) => area.width > 0);
  listedControls = [...cardBefore.keys()];
  listedBoxes = [...new Set(listedControls.flatMap(ancestorsOf))];
  const boxIndexes = new Map(listedBoxes.map((box, index) => [box, index]));

  const controls = listedControls.map((element) => {
    const ancestors = ancestorsOf(element);
    return {
      ...captionsOf(element, aroundCards.includes(ancestors[0]) ? undefined : ancestors[0]),
      href: element instanceof HTMLAnchorElement && /^(?!#|javascript:)./.test(element.getAttribute('href') ?? '') ? element.href : '',
      selected: selector !== '',
      after: lastCard !== undefined && cardBefore.get(element) === lastCard,
      distance: aroundCards.filter((box) => !ancestors.includes(box)).length,
      besideList: listArea !== undefined && isBeside(element.getBoundingClientRect(), listArea),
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
  return {controls, boxes};
}

/** @type {(element: Element, parent: Element | undefined) => Pick<Control, 'text' | 'labels' | 'names' | 'context' | 'rel'>} */
function captionsOf(element, parent) {
  const icon = element.querySelector('[alt],[aria-label]');
  const names = [...attributesOf(element, 'class', 'id', 'data-testid'), element.firstElementChild?.getAttribute('class')].join(' ');
  return {
    text: textOf(element),
    labels: [...attributesOf(element, 'aria-label', 'title', 'value', 'alt'), icon?.getAttribute('alt') ?? icon?.ariaLabel ?? ''].filter(Boolean),
    names: names.split(/\s+/).filter(Boolean),
    context: `${names} ${parent?.getAttribute('class') ?? ''}`,
    rel: element.getAttribute('rel') ?? '',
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
  press(element);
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
