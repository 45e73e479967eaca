// Controls lazy images. Loading them takes a sixth of the time on a long list, but some lists wait for them.

const withoutImages = new CSSStyleSheet();

/** @type {(skip: boolean) => void} Keeps the cards' lazy images from loading, or lets them load again. */
function skipImages(skip) {
  withoutImages.replaceSync(skip ? `:is(${cardSelector}) img[loading=lazy] { display: none !important }` : '');
  if (!document.adoptedStyleSheets.includes(withoutImages)) document.adoptedStyleSheets.push(withoutImages);
}

/** @type {() => boolean} Loads the lazy images of the latest and the hidden cards, which may have been scrolled past. */
function loadImages() {
  const images = [...latestCards, ...hiddenCards].flatMap((card) => [...card.querySelectorAll('img')]).filter((image) => image.loading === 'lazy' && !image.complete);
  for (const image of images) {
    image.loading = 'eager';
    image.loading = 'lazy'; // the loading goes on, and the card's markup is as it was
  }
  return images.length > 0;
}
