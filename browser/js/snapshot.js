// Writes what a person sees as HTML, for Go to parse.

const voidTags = new Set(['area', 'base', 'br', 'col', 'embed', 'hr', 'img', 'input', 'link', 'meta', 'source', 'track', 'wbr']);
const linkedData = 'script[type="application/ld+json"]';

/** @type {(text: string) => string} */
function escapeText(text) {
  return text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/**
 * Writes a node as HTML. A hidden element gets the hidden attribute, unless an ancestor already has it.
 * annotate returns the markup of further attributes for an element that is not hidden.
 * @type {(node: Node, inHidden?: boolean, withSpill?: boolean, annotate?: (element: Element) => string) => string}
 */
function markupOf(node, inHidden = false, withSpill = true, annotate = undefined) {
  if (node instanceof Text) return escapeText(node.data);
  if (node instanceof HTMLScriptElement && node.matches(linkedData)) {
    return `<script type="application/ld+json">${node.text.replaceAll('<', '\\u003c')}</script>`;
  }
  if (!(node instanceof Element) || textlessTags.has(node.localName)) return '';
  const hides = !inHidden && !isVisible(node);
  let markup = '<' + node.localName;
  if (annotate && !inHidden && !hides) markup += annotate(node);
  // Reading node.attributes would have Chrome make and keep a node for each attribute.
  for (const name of node.getAttributeNames()) {
    if (name !== 'hidden') markup += ` ${name}="${escapeText(node.getAttribute(name) ?? '')}"`;
  }
  markup += hides ? ' hidden>' : '>';
  if (voidTags.has(node.localName)) return markup;
  const spill = spillOf(node);
  for (const child of childrenOf(node)) {
    if (child === spill[0]) break;
    markup += markupOf(child, inHidden || (hides && node.localName !== 'body'), true, annotate);
  }
  markup += `</${node.localName}>`;
  if (withSpill) for (const child of spill) markup += markupOf(child, inHidden, true, annotate);
  return markup;
}

/** @type {() => boolean} Whether the page shows a sign of loading. */
function looksBusy() {
  const signs = '[aria-busy=true],[role=progressbar],[class*=skeleton i],[class*=spinner i],[class*=shimmer i],' +
    '[class~=loading],[class~=loader],[class*=is-loading],[id=loading]';
  return [...document.querySelectorAll(signs)].some((sign) =>
    sign.checkVisibility({visibilityProperty: true, opacityProperty: true}) && sign.getBoundingClientRect().height > 0);
}

/** A page that is still working after so many milliseconds, as with an animation, is never idle. */
const idleTimeout = 1000;

/** @type {() => Promise<void>} Waits until the page's scripts have nothing left to run. */
function scriptsIdle() {
  return new Promise((done) => {
    // An idle callback would not do: on a page that draws no frames, Chrome runs it only at its timeout.
    scheduler.postTask(done, {priority: 'background'});
    setTimeout(done, idleTimeout);
  });
}

/** A frame of fewer pixels is a tracker or a hidden helper, and shows no list. */
const minFrameSize = 50;

/** @type {(annotate?: (element: Element) => string) => {url: string, html: string, loaded: boolean, busy: boolean} | null} */
function snapshot(annotate = undefined) {
  // A frame keeps its window, and so our script, when its first, blank document gives way to one of the same origin.
  observe(document);
  wakeWanted = true;
  showReadCards();
  if (!document.body || innerWidth < minFrameSize || innerHeight < minFrameSize) return null;
  const metadata = [...document.querySelectorAll(`head :is(meta[content]:not([http-equiv]), link[rel=canonical], ${linkedData})`)];
  const head = `<head><base href="${escapeText(document.baseURI)}"><title>${escapeText(document.title)}</title>` +
    `${metadata.map((element) => markupOf(element, true)).join('')}</head>`;
  return {
    url: location.href,
    html: `<!doctype html><html lang="${escapeText(document.documentElement.lang)}">${head}${markupOf(document.body, false, true, annotate)}</html>`,
    loaded: document.readyState === 'complete',
    busy: looksBusy(),
  };
}
