// Polls the page and swaps in its new main element, for as long as that element has data-refresh (the interval in seconds).

/** @param {Element} main */
const controlsOf = (main) => [...main.querySelectorAll('a, button')];

/**
 * Replaces the main element, and keeps the keyboard focus and the horizontal scroll position.
 * @param {Element} main
 * @param {Element} fresh
 */
function replaceMain(main, fresh) {
  const focused = document.activeElement;
  const focusIndex = focused ? controlsOf(main).indexOf(focused) : -1;
  const scrolled = main.querySelector('.scrolls')?.scrollLeft ?? 0;
  main.replaceWith(fresh);
  fresh.querySelector('.scrolls')?.scrollTo(scrolled, 0);
  const controls = controlsOf(fresh);
  const sameControl = focusIndex < 0 ? undefined : [controls[focusIndex], ...controls].find((control) => control?.isEqualNode(focused));
  const hadFocus = focusIndex >= 0 || focused === main;
  const target = sameControl ?? fresh;
  if (hadFocus && target instanceof HTMLElement) target.focus({preventScroll: true});
}

/** @param {Element} main */
async function refresh(main) {
  const response = await fetch(location.href, {signal: AbortSignal.timeout(20_000)});
  if (response.status === 401) return location.reload();
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html').querySelector('main');
  if (!response.ok || !fresh) throw new Error(response.statusText);
  if (!fresh.isEqualNode(main)) replaceMain(main, fresh);
}

for (let main; (main = document.querySelector('main[data-refresh]')); ) {
  const seconds = Number(main.getAttribute('data-refresh'));
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  if (document.hidden || getSelection()?.isCollapsed === false) continue; // a swap would clear the selection
  const connected = await refresh(main).then(() => true, () => false);
  document.getElementById('offline')?.toggleAttribute('hidden', connected);
}
