// Improves the page on which a profile is edited as text: the line numbers follow the typing, a mistake's link moves the
// cursor, and the form is sent without leaving the page. So the text and its undo history outlive any failure.

const answerTimeoutMs = 70_000; // a little more than the server gives a request

const form = /** @type {HTMLFormElement} */ (document.getElementById('yaml'));
const area = /** @type {HTMLTextAreaElement} */ (document.getElementById('text'));
const lines = /** @type {HTMLElement} */ (document.getElementById('lines'));
const findings = /** @type {HTMLElement} */ (document.getElementById('findings'));
const lineNote = /** @type {HTMLElement} */ (document.getElementById('line-note'));

let isLeavingOnPurpose = false;
let isSending = false;

/** Makes the numbered lines match the text. A line that has only moved stays the same element, and keeps its mark. */
function updateLines() {
  const texts = area.value.split('\n');
  const rows = [...lines.children];
  const shared = Math.min(texts.length, rows.length);
  let head = 0;
  while (head < shared && rows[head].textContent === texts[head]) head++;
  let tail = 0;
  while (head + tail < shared && rows[rows.length - 1 - tail].textContent === texts[texts.length - 1 - tail]) tail++;

  const outdated = rows.slice(head, rows.length - tail);
  const added = document.createDocumentFragment();
  for (const text of texts.slice(head, texts.length - tail)) {
    const row = outdated.shift() ?? document.createElement('div');
    row.textContent = text;
    added.append(row);
  }
  for (const row of outdated) row.remove();
  lines.insertBefore(added, rows[rows.length - tail] ?? null);
  area.scrollTop = 0; // it may have scrolled before the lines made room
}

/** Shows the mistakes of the cursor's line beside the buttons, which stay in sight in a long text. */
function noteCursorLine() {
  const index = area.value.slice(0, area.selectionStart).split('\n').length - 1;
  const note = lines.children[index]?.getAttribute('data-mistakes') ?? '';
  if (lineNote.textContent !== note) lineNote.textContent = note;
}

/** @param {HTMLAnchorElement} link */
function goToMistake(link) {
  const row = document.getElementById(link.hash.slice(1));
  area.focus({preventScroll: true});
  if (!row) return; // the line has been deleted
  const above = area.value.split('\n').slice(0, [...lines.children].indexOf(row));
  const lineStart = above.reduce((length, text) => length + text.length + 1, 0);
  const before = [...row.textContent ?? ''].slice(0, Number(link.dataset.column) - 1).join(''); // columns count characters
  area.setSelectionRange(lineStart + before.length, lineStart + before.length);
  row.scrollIntoView({block: 'center'});
  noteCursorLine();
}

/**
 * Takes over what the server's answer says about the text.
 * @param {Document} answer
 */
function showAnswer(answer) {
  for (const id of ['findings', 'lines', 'on-disk']) {
    document.getElementById(id)?.replaceChildren(...answer.getElementById(id)?.childNodes ?? []);
  }
  form.querySelector('[name=version]')?.setAttribute('value', answer.querySelector('[name=version]')?.getAttribute('value') ?? '');
  area.ariaInvalid = answer.getElementById('text')?.getAttribute('aria-invalid') ?? null;
  updateLines(); // for what was typed in the meantime
  noteCursorLine();
}

/** @param {string} reason */
function showFailure(reason) {
  const notice = Object.assign(document.createElement('p'), {className: 'notice', role: 'alert'});
  notice.textContent = `${reason} Your text is still here.`;
  findings.replaceChildren(notice);
}

/** @param {HTMLElement | null} button */
async function send(button) {
  const body = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)]));
  const response = await fetch(form.action, {method: 'POST', body, signal: AbortSignal.timeout(answerTimeoutMs)});
  if (response.redirected) {
    isLeavingOnPurpose = true;
    location.assign(response.url);
    return;
  }
  const answer = new DOMParser().parseFromString(await response.text(), 'text/html');
  if (answer.getElementById('yaml')) showAnswer(answer);
  else if (response.status === 401) showFailure('Not saved: you are logged out. Log in again in another tab, and then save.');
  else showFailure(`Not saved: ${answer.querySelector('main p')?.textContent ?? `the server answered ${response.status}`}.`);
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  await send(event.submitter).catch(() => showFailure('pagedrain did not answer. Check that it is running, and try again.'));
  isSending = false;
  findings.focus();
});

form.addEventListener('click', (event) => {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (link?.hasAttribute('data-column')) {
    event.preventDefault();
    goToMistake(link);
  }
  isLeavingOnPurpose = link?.hasAttribute('data-discards') ?? false;
});

area.addEventListener('input', () => {
  isLeavingOnPurpose = false;
  findings.querySelector('.good')?.remove(); // it was about another text
  updateLines();
});

area.addEventListener('keydown', (event) => {
  if (event.key === 's' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});

document.addEventListener('selectionchange', noteCursorLine);

addEventListener('beforeunload', (event) => {
  const isUnsaved = area.value !== area.defaultValue || form.hasAttribute('data-unsaved');
  if (isUnsaved && !isLeavingOnPurpose) event.preventDefault();
});

updateLines();
