const list = /** @type {HTMLElement} */ (document.querySelector('main'));
const button = /** @type {HTMLButtonElement} */ (document.querySelector('button'));
const token = /** @type {HTMLMetaElement} */ (document.querySelector('meta[name=csrf-token]')).content;
let page = 0;

async function more() {
  const response = await fetch(`/api?page=${++page}`, { headers: { 'X-Token': token } });
  /** @type {{items: {id: number, name: string, price: string}[], total: number}} */
  const answer = await response.json();
  for (const { id, name, price } of answer.items) {
    list.insertAdjacentHTML('beforeend', `<article class="kettle"><h3><a href="/k/${id}">${name}</a></h3><p class="price">£${price}</p></article>`);
  }
  button.hidden = list.children.length >= answer.total;
  navigator.sendBeacon('/shown');
}

button.addEventListener('click', more);
await more();
