// Keeps a page up to date for as long as its main element has data-refresh, the interval in seconds. It fetches the page
// again and patches what has changed. If the server redirects, the browser goes there. When the text of an element with
// data-announce changes, screen readers are told.

import {patch} from './patch.js';
import {showLocalTimes} from './times.js';

const timeoutMs = 20_000;
// A page that is slow to make, such as a search of a million records, waits this many times as long before it asks again.
const restFactor = 5;
const maxRestMs = 30_000;

/**
 * Shows one of the layout's notes on why the page is not up to date, or none.
 * @param {'offline' | 'logged-out' | 'gone' | 'held' | ''} name
 */
function showNote(name) {
  for (const note of document.querySelectorAll('#live-notes > *')) note.toggleAttribute('hidden', note.id !== name);
}

const announcements = () => [...document.querySelectorAll('[data-announce]')].map((element) => element.textContent?.trim());

/**
 * @param {HTMLElement} main
 * @returns {Promise<boolean>} whether the page now shows all that the server sent
 */
async function refresh(main) {
  const response = await fetch(location.href, {signal: AbortSignal.timeout(timeoutMs)});
  if (response.status === 401 || response.status === 404) {
    showNote(response.status === 401 ? 'logged-out' : 'gone');
    return false;
  }
  if (response.redirected) {
    location.replace(response.url);
    return new Promise(() => {}); // this page is over
  }
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  const fresh = page.querySelector('main');
  if (!response.ok || !fresh) throw new Error(response.statusText);

  showLocalTimes(fresh);
  const before = announcements();
  const held = patch(main, fresh);
  document.title = page.title;
  showNote(held.selection ? 'held' : '');
  const news = announcements().filter((text) => !before.includes(text));
  if (news.length > 0) document.getElementById('announcer')?.replaceChildren(news.join('. '));
  main.dispatchEvent(new Event('refreshed', {bubbles: true}));
  return !held.control && !held.selection;
}

/** @param {HTMLElement} main */
async function keepFresh(main) {
  let isCurrent = true;
  let restMs = 0;
  while (main.dataset.refresh || !isCurrent) {
    await new Promise((resolve) => setTimeout(resolve, Math.max(Number(main.dataset.refresh ?? 1) * 1000, restMs)));
    if (document.hidden) await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, {once: true}));
    const start = performance.now();
    try {
      isCurrent = await refresh(main);
      restMs = Math.min((performance.now() - start) * restFactor, maxRestMs);
    } catch {
      showNote('offline');
    }
  }
}

showLocalTimes(document);
const main = document.querySelector('main');
if (main) await keepFresh(main);
