// Keeps a page up to date for as long as its main element has data-refresh, the seconds between two looks.

/** @param {Element} main */
const controlsOf = (main) => [...main.querySelectorAll('a, button')];

/**
 * Shows the fresh page, and keeps the keyboard where it was.
 * @param {Element} main
 * @param {Element} fresh
 */
function replace(main, fresh) {
  const focused = document.activeElement;
  const at = focused ? controlsOf(main).indexOf(focused) : -1;
  const scrolled = main.querySelector('.scrolls')?.scrollLeft ?? 0;
  main.replaceWith(fresh);
  fresh.querySelector('.scrolls')?.scrollTo(scrolled, 0);
  const controls = controlsOf(fresh);
  const same = at < 0 ? undefined : [controls[at], ...controls].find((control) => control?.isEqualNode(focused));
  const next = at >= 0 || focused === main ? same ?? fresh : undefined;
  if (next instanceof HTMLElement) next.focus({preventScroll: true});
}

/** @param {Element} main */
async function look(main) {
  const answer = await fetch(location.href, {signal: AbortSignal.timeout(20_000)});
  if (answer.status === 401) return location.reload();
  const fresh = new DOMParser().parseFromString(await answer.text(), 'text/html').querySelector('main');
  if (!answer.ok || !fresh) throw new Error(answer.statusText);
  if (!fresh.isEqualNode(main)) replace(main, fresh);
}

for (let main; (main = document.querySelector('main[data-refresh]')); ) {
  const seconds = Number(main.getAttribute('data-refresh'));
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  if (document.hidden || getSelection()?.isCollapsed === false) continue;
  const connected = await look(main).then(() => true, () => false);
  document.getElementById('offline')?.toggleAttribute('hidden', connected);
}
