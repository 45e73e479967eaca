// Reads and restores local storage. A frame that is sandboxed or has no origin throws on any use of localStorage.

/** @typedef {{origin: string, localStorage: {name: string, value: string}[]}} StoredOrigin */

/** @type {() => StoredOrigin | null} */
function readStorage() {
  try {
    return {origin: location.origin, localStorage: Object.entries(localStorage).map(([name, value]) => ({name, value}))};
  } catch {
    return null;
  }
}

/** @type {(origins: StoredOrigin[]) => void} Runs before each document. It keeps any value that the site has set since. */
function restoreStorage(origins) {
  if (!readStorage()) return;
  for (const {name, value} of origins.find(({origin}) => origin === location.origin)?.localStorage ?? []) {
    if (localStorage.getItem(name) === null) localStorage.setItem(name, value);
  }
}
