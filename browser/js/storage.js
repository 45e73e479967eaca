// Reads local storage, and restores it and IndexedDB.
// A frame that is sandboxed or has no origin throws on any use of localStorage.

/** @typedef {{origin: string, localStorage: {name: string, value: string}[], indexedDB?: StoredDatabase[]}} StoredOrigin */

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
  const saved = origins.find(({origin}) => URL.canParse(origin) && new URL(origin).origin === location.origin);
  for (const {name, value} of saved?.localStorage ?? []) {
    if (localStorage.getItem(name) === null) localStorage.setItem(name, value);
  }
  saved?.indexedDB?.forEach(restoreDatabase);
}

/**
 * An IndexedDB database as Playwright saves it. A key or a value that JSON cannot hold is in the field named …Encoded.
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} StoredKeyPath
 * @typedef {StoredKeyPath & {name: string, unique: boolean, multiEntry: boolean}} StoredIndex
 * @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} StoredRecord
 * @typedef {StoredKeyPath & {name: string, autoIncrement: boolean, indexes?: StoredIndex[], records?: StoredRecord[]}} StoredStore
 * @typedef {{name: string, version: number, stores: StoredStore[]}} StoredDatabase
 */

/**
 * Creates a database with its records, unless it exists. The requests to open a database are served in order, so the
 * page's own request waits for this one.
 * @type {(saved: StoredDatabase) => void}
 */
function restoreDatabase({name, version, stores}) {
  const request = indexedDB.open(name, version);
  request.onsuccess = () => request.result.close();
  request.onupgradeneeded = () => {
    for (const saved of stores) {
      const store = request.result.createObjectStore(saved.name, {autoIncrement: saved.autoIncrement, keyPath: saved.keyPathArray ?? saved.keyPath});
      for (const index of saved.indexes ?? []) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
      for (const record of saved.records ?? []) {
        store.put(record.value ?? decodeStored(record.valueEncoded), record.key ?? decodeStored(record.keyEncoded));
      }
    }
  };
}

/** @type {(encoded: any, seen?: Map<number, any>) => any} Decodes a value in Playwright's notation. seen holds the objects by id. */
function decodeStored(encoded, seen = new Map()) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if ('ref' in encoded) return seen.get(encoded.ref);
  if ('v' in encoded) return encoded.v === 'null' ? null : encoded.v === 'undefined' ? undefined : Number(encoded.v);
  if ('d' in encoded) return new Date(encoded.d);
  if ('bi' in encoded) return BigInt(encoded.bi);
  if ('r' in encoded) return new RegExp(encoded.r.p, encoded.r.f);
  if ('ab' in encoded) return decodeBytes(encoded.ab.b);
  if ('ta' in encoded) return decodeTypedArray(encoded.ta.k, decodeBytes(encoded.ta.b));
  /** @type {any} */
  const container = 'a' in encoded ? [] : {};
  seen.set(encoded.id, container);
  for (const element of encoded.a ?? []) container.push(decodeStored(element, seen));
  for (const {k, v} of encoded.o ?? []) container[k] = decodeStored(v, seen);
  return container;
}

/** @type {(base64: string) => ArrayBuffer} */
function decodeBytes(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer;
}

/** @type {(kind: string, bytes: ArrayBuffer) => ArrayBufferView} */
function decodeTypedArray(kind, bytes) {
  /** @type {Record<string, new (bytes: ArrayBuffer) => ArrayBufferView>} */
  const types = {
    i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array,
    ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
  };
  return new types[kind](bytes);
}
