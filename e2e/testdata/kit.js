// What the tests' pages are made of. A page's own script gives an async generator of batches to onScroll or onClick.

/** @typedef {{id: number, title: string, price: string}} Product */
/** @typedef {() => AsyncGenerator<Product[], Product[] | undefined>} Batches It returns the last, if it knows that one. */

const byID = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(address: string, options?: RequestInit) => Promise<any>} */
export async function get(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
}

/** @type {(address: string, body: object) => Promise<any>} */
export function post(address, body) {
  return get(address, {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)});
}

/** @type {(product: Product) => string} */
export function card({id, title, price}) {
  return `<article class="product"><h3><a href="/product/${id}">${title}</a></h3><p class="price">£${price}</p></article>`;
}

/** @type {(products: Product[]) => void} */
export function show(products) {
  byID('list').insertAdjacentHTML('beforeend', products.map(card).join(''));
}

/** @type {(batches: Batches, draw: typeof show) => () => Promise<boolean>} The result loads a batch, and says whether more may come. */
export function loader(batches, draw = show) {
  const generator = batches();
  return async () => {
    const {value, done} = await generator.next();
    if (value) draw(value);
    return !done;
  };
}

/** @type {(batches: Batches, draw?: typeof show) => void} */
export function onScroll(batches, draw = show) {
  const load = loader(batches, draw);
  const watcher = new IntersectionObserver(async (entries) => {
    if (!entries.at(-1)?.isIntersecting) return;
    watcher.disconnect();
    if (await load()) watcher.observe(byID('end'));
  });
  watcher.observe(byID('end'));
}

/** @type {(control: string, batches: Batches, draw?: typeof show) => Promise<void>} */
export async function onClick(control, batches, draw = show) {
  const load = loader(batches, draw);
  await load();
  byID('end').innerHTML = control;
  const button = /** @type {HTMLElement} */ (byID('end').lastElementChild);
  button.onclick = async () => {
    if (!await load()) button.remove();
  };
}

/** @type {(page: number) => Promise<{items: Product[], more: boolean}>} A call that cannot be replayed. */
export function getSigned(page) {
  return get(`/signed?page=${page}&sig=${(page * 2654435761 % 4294967291).toString(16)}`);
}

/** @type {Batches} */
export async function* signed() {
  for (let page = 1; ; page++) {
    const {items, more} = await getSigned(page);
    if (!more) return items;
    yield items;
  }
}

/** @type {Batches} Batches with no call that could be read. */
export async function* unreadable() {
  for (let page = 1; ; page++) {
    const {items, more} = JSON.parse([...await (await fetch(`/reversed?page=${page}`)).text()].reverse().join(''));
    if (!more) return items;
    yield items;
  }
}
