// The server writes times in its own zone. This rewrites them in the reader's.

const format = new Intl.DateTimeFormat('en-GB', {day: 'numeric', month: 'short', year: 'numeric', hour: '2-digit', minute: '2-digit', timeZoneName: 'short'});

/** @param {ParentNode} root */
export function showLocalTimes(root) {
  for (const time of root.querySelectorAll('time[datetime]')) {
    const local = format.format(new Date(time.getAttribute('datetime') ?? '')).replace(',', '');
    const clock = time.querySelector('.clock');
    if (clock) clock.textContent = local;
    if (time.hasAttribute('title')) time.setAttribute('title', local);
  }
}
