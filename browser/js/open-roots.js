// Makes every shadow root open.
// Runs in the page's own world before its scripts. A person sees what is in a closed shadow root, so we must too.
(() => {
  const attach = Element.prototype.attachShadow;
  /** @param {ShadowRootInit} options */
  Element.prototype.attachShadow = function (options) {
    return attach.call(this, {...options, mode: 'open'});
  };
})();
