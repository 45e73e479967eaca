// Tells how a frame makes its calls. It runs among the page's own scripts, and the file is one expression.
(
  /** @param {string[]} addresses of the calls in question */
  function describeClients(addresses) {
    /** @type {(owner: any, name: string) => boolean} */
    const isReplaced = (owner, name) =>
      typeof owner[name] === 'function' && Function.prototype.toString.call(owner[name]) !== `function ${name}() { [native code] }`;

    const wrapped = [];
    if (isReplaced(window, 'fetch')) wrapped.push('fetch');
    const xhrMethods = ['open', 'send', 'setRequestHeader'];
    if (isReplaced(window, 'XMLHttpRequest') || xhrMethods.some((name) => isReplaced(XMLHttpRequest.prototype, name))) {
      wrapped.push('xmlhttprequest');
    }

    // A service worker may change the query after the frame has noted the call, so only the paths are compared.
    const withoutQuery = (/** @type {string} */ address) => address.split('?')[0];
    const paths = new Set(addresses.map(withoutQuery));
    const timings = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType('resource'));
    const used = timings.findLast(({name, initiatorType}) => paths.has(withoutQuery(name)) && ['fetch', 'xmlhttprequest'].includes(initiatorType));

    let hasServiceWorker = false;
    try {
      hasServiceWorker = Boolean(navigator.serviceWorker?.controller);
    } catch {
      // A sandboxed frame may not even ask.
    }
    return {url: location.href, used: used?.initiatorType ?? '', wrapped, hasServiceWorker};
  }
)
