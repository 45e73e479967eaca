// Loads more products whenever the end of the list comes into view.

/** @typedef {{id: number, name: string, price: number, added: string}} Product */

const list = /** @type {HTMLElement} */ (document.getElementById('products'));
const end = /** @type {HTMLElement} */ (document.getElementById('end'));
const token = document.querySelector('[name=shop-token]')?.getAttribute('content') ?? '';
const query = new URLSearchParams({limit: '24'});

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(product: Product) => HTMLElement} */
function card({id, name, price, added}) {
  return element('article', {className: 'product'},
    element('h3', {}, element('a', {href: `/products/${id}`}, name)),
    element('p', {className: 'price'}, `£${price.toFixed(2)}`),
    element('time', {}, added));
}

const watcher = new IntersectionObserver(async (entries) => {
  if (!entries.at(-1)?.isIntersecting) return;
  watcher.unobserve(end);
  const response = await fetch(`/api/products?${query}`, {headers: {'X-Shop-Token': token}});
  const {products, next} = await response.json();
  list.append(...products.map(card));
  if (!next) return;
  query.set('after', next);
  watcher.observe(end);
});
watcher.observe(end);

export {};
