// Makes the form of a site answer at once. Each change posts the whole form, as a press would without this script, and
// the page is patched to match the answer. Requests go one at a time, so no answer can overtake another.
//
// What was entered is kept in the tab's history entry, so it outlasts a reload, or a visit to another page and Back.

import {patch} from './patch.js';

const typingPauseMs = 250;
const timeoutMs = 70_000; // the server gives up after a minute

/**
 * The actions that wait their turn, as values of the buttons named "do". "" only brings the page up to date.
 * @type {string[]}
 */
const waiting = [];
let isSending = false;
let typingTimer = 0;

const siteForm = () => /** @type {HTMLFormElement} */ (document.querySelector('form.site-form'));

/** Returns the form's values as they would be posted. */
function currentValues() {
  return new URLSearchParams([...new FormData(siteForm())].map(([name, value]) => [name, String(value)]));
}

/** Keeps the form's values for resume. */
function remember() {
  history.replaceState({entered: String(currentValues())}, '');
}

/** @param {string} text why the last change has not reached the daemon, or "" */
function showTrouble(text) {
  document.getElementById('form-trouble')?.replaceChildren(text);
}

/** Scrolls the picture to its list, which may be far down the page. */
function revealList() {
  const picture = document.querySelector('.picture');
  const outline = picture?.querySelector('.outline');
  if (!picture || !outline) return;
  const [list, frame] = [outline.getBoundingClientRect(), picture.getBoundingClientRect()];
  picture.scrollBy(list.left - frame.left, list.top - frame.top - frame.height / 4);
}

/** Marks the column that is being changed in the rows, and scrolls them sideways to it. */
function revealColumn() {
  const rows = document.getElementById('row-table');
  const edited = document.activeElement?.closest('.column');
  for (const heading of rows?.querySelectorAll('th') ?? []) {
    const isEdited = heading.dataset.column === edited?.id;
    heading.classList.toggle('edited', isEdited);
    if (isEdited) rows?.scrollTo(heading.offsetLeft - (rows.clientWidth - heading.offsetWidth) / 2, 0);
  }
}

/**
 * Shows the server's answer. The focus stays where it was, unless the answer to a press names another place.
 * @param {HTMLElement} fresh
 * @param {boolean} mayMoveFocus
 */
function show(fresh, mayMoveFocus) {
  const focused = document.activeElement;
  const wanted = mayMoveFocus ? fresh.querySelector('[data-focus]')?.getAttribute('data-focus') : null;
  const news = fresh.querySelector('[data-news]')?.getAttribute('data-news');
  const picture = document.querySelector('.picture');
  patch(/** @type {HTMLElement} */ (document.querySelector('main')), fresh, {force: true});
  if (!picture?.isConnected) revealList();
  if (wanted) document.getElementById(wanted)?.focus();
  else if (focused?.id && focused !== document.activeElement) document.getElementById(focused.id)?.focus({preventScroll: true});
  revealColumn();
  remember();
  if (news) document.getElementById('announcer')?.replaceChildren(news);
}

/** @param {URLSearchParams} values */
async function post(values) {
  const response = await fetch(location.href, {method: 'POST', body: values, signal: AbortSignal.timeout(timeoutMs)});
  return {response, fresh: new DOMParser().parseFromString(await response.text(), 'text/html').querySelector('main')};
}

/** @param {string} action */
async function send(action) {
  const focused = document.activeElement;
  const values = currentValues();
  const sent = String(values);
  values.set('do', action);
  const {response, fresh} = await post(values);
  if (response.redirected) {
    location.replace(response.url); // Back must not lead to a form that has been saved
    return new Promise(() => {}); // this page is over, so a second press of Save is never sent
  }
  if (response.status === 401) return showTrouble('You are logged out. Log in again in another tab, and then go on here.');
  if (!fresh?.querySelector('form.site-form')) return showTrouble(fresh?.querySelector('p')?.textContent ?? response.statusText);
  showTrouble('');
  const isOutdated = action === '' && String(currentValues()) !== sent; // that change has asked for an answer of its own
  if (!isOutdated) show(fresh, document.activeElement === focused);
  if (document.querySelector('[data-looking]')) waitTurn(''); // the server holds this answer back for a moment
}

/** @param {string} action */
function waitTurn(action) {
  clearTimeout(typingTimer);
  typingTimer = 0;
  remember();
  if (action !== '' || waiting.length === 0) waiting.push(action); // whatever waits will carry the latest values too
  if (!isSending) void sendAll();
}

async function sendAll() {
  isSending = true;
  for (let action; (action = waiting.shift()) !== undefined; ) {
    document.body.dataset.sending = action;
    await send(action).catch(() => showTrouble('pagedrain does not answer. What you have entered is still here; try again in a moment.'));
  }
  if (typingTimer === 0) delete document.body.dataset.sending;
  isSending = false;
}

/** Proposes the browser's time zone, where the profile has no schedule yet. */
function proposeTimezone() {
  const field = document.querySelector('#timezone[data-propose]');
  if (!(field instanceof HTMLInputElement) || field.value !== '') return;
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  waitTurn('');
}

/**
 * Shows the form as it was left, in place of the fresh one, or of the page that says that the look is gone.
 * @param {string} entered
 */
async function resume(entered) {
  const main = /** @type {HTMLElement} */ (document.querySelector('main'));
  main.inert = true; // whatever was typed now would be replaced
  const answer = await post(new URLSearchParams(entered)).catch(() => null);
  main.inert = false;
  if (!answer?.fresh?.querySelector('form.site-form')) return showTrouble('What you had entered could not be brought back. Reload the page to try again.');
  main.replaceWith(answer.fresh);
  if (document.querySelector('[data-looking]')) waitTurn('');
}

/** @param {Event} event */
const isInForm = (event) => event.target instanceof Element && event.target.closest('form.site-form') !== null;

addEventListener('submit', (event) => {
  if (!isInForm(event)) return;
  event.preventDefault();
  waitTurn(event.submitter instanceof HTMLButtonElement ? event.submitter.value : '');
});

addEventListener('input', (event) => {
  if (!isInForm(event)) return;
  if (event.target === document.getElementById('zoom')) return revealList();
  document.body.dataset.sending ??= ''; // the rows are out of date from now on
  const isTyping = event instanceof InputEvent;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => waitTurn(''), isTyping ? typingPauseMs : 0);
});

addEventListener('focusin', revealColumn);
addEventListener('hashchange', remember); // a link within the page makes a new history entry

if (history.state?.entered) await resume(history.state.entered);
else proposeTimezone();
document.getElementById('timezones')?.replaceChildren(...Intl.supportedValuesOf('timeZone').map((zone) => new Option(zone)));
revealList();
