// Keeps track of the work that the page's scripts have put off until later, such as timers, which no DevTools event tells of.
// Runs in the page's own world before its scripts. Each function is watched through a proxy, so it keeps its name,
// its length and its results, and still prints as native code.
(() => {
  // The page may replace these later.
  const now = performance.now.bind(performance);
  const {apply} = Reflect;
  const always = Promise.prototype.finally;

  /**
   * @typedef {object} Work
   * @property {number} due the earliest time at which it can run
   * @property {boolean} [followsScroll] it is a timer that a handler of a scroll has set
   */
  /** @type {Set<Work>} The work that has yet to run. */
  const pending = new Set();
  /** When pending work last ran. */
  let lastRun = 0;
  /** When the page last looked at a clock, as a throttle does. */
  let lastClockRead = 0;
  /** Set for good once the page uses something whose events can come at any time. */
  let isUnpredictable = false;

  /** @type {(owner: any, name: string, call: (original: Function, self: unknown, args: any[]) => unknown) => void} */
  function watch(owner, name, call) {
    if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], {apply: call});
  }

  /**
   * Watches a function that schedules a callback, and the functions that cancel it by its id.
   * @param {string[]} schedulers
   * @param {string[]} cancellers
   */
  function watchCallbacks(schedulers, cancellers) {
    /** @type {Map<unknown, Work>} */
    const byId = new Map();
    const forget = (/** @type {unknown} */ id) => {
      const work = byId.get(id);
      if (work) pending.delete(work);
      byId.delete(id);
    };
    for (const name of schedulers) {
      watch(window, name, (original, self, args) => {
        const [callback, delay] = args;
        if (typeof callback !== 'function') { // code in a string
          isUnpredictable = true;
          return apply(original, self, args);
        }
        const dueTime = () => now() + (typeof delay === 'number' ? delay || 0 : 0);
        const work = {due: dueTime(), followsScroll: name === 'setTimeout' && window.event?.type === 'scroll'};
        args[0] = /** @this {unknown} */ function (/** @type {unknown[]} */ ...values) {
          lastRun = now();
          if (name === 'requestAnimationFrame') lastClockRead = lastRun; // its callback is given the time
          if (name === 'setInterval') work.due = dueTime();
          else forget(id);
          return apply(callback, this, values);
        };
        const id = apply(original, self, args);
        byId.set(id, work);
        pending.add(work);
        return id;
      });
    }
    for (const name of cancellers) {
      watch(window, name, (original, self, args) => {
        forget(args[0]);
        return apply(original, self, args);
      });
    }
  }

  /** @type {(owner: any, ...names: string[]) => void} Watches functions that return a promise. */
  function watchPromises(owner, ...names) {
    for (const name of names) {
      watch(owner, name, (original, self, args) => {
        const promise = apply(original, self, args);
        const work = {due: 0};
        pending.add(work);
        return apply(always, promise, [() => {
          lastRun = now();
          pending.delete(work);
        }]);
      });
    }
  }

  /** @type {(owner: any, ...names: string[]) => void} Watches functions that answer by events, whose end cannot be seen from here. */
  function watchUnpredictable(owner, ...names) {
    for (const name of names) {
      watch(owner, name, (original, self, args) => {
        isUnpredictable = true;
        return apply(original, self, args);
      });
    }
  }

  /** @type {(owner: any, ...names: string[]) => void} Watches functions that may tell the time. */
  function watchClock(owner, ...names) {
    for (const name of names) {
      watch(owner, name, (original, self, args) => {
        lastClockRead = now();
        return apply(original, self, args);
      });
    }
  }

  const page = /** @type {any} */ (window); // some of these exist only on secure pages, or in a recent Chrome
  watchCallbacks(['setTimeout', 'setInterval'], ['clearTimeout', 'clearInterval']); // they share their ids
  watchCallbacks(['requestAnimationFrame'], ['cancelAnimationFrame']);
  watchCallbacks(['requestIdleCallback'], ['cancelIdleCallback']);
  watchPromises(page, 'createImageBitmap');
  watchPromises(page.Scheduler?.prototype, 'postTask');
  watchPromises(page.WebAssembly, 'compile', 'compileStreaming', 'instantiate', 'instantiateStreaming');
  watchPromises(page.SubtleCrypto?.prototype, 'decrypt', 'deriveBits', 'deriveKey', 'digest', 'encrypt', 'generateKey', 'importKey', 'sign', 'verify');
  watchPromises(Response.prototype, 'arrayBuffer', 'blob', 'bytes', 'json', 'text');
  watchPromises(Blob.prototype, 'arrayBuffer', 'bytes', 'text');
  watchPromises(HTMLImageElement.prototype, 'decode');
  watchPromises(page.LockManager?.prototype, 'request');
  watchUnpredictable(page.CacheStorage?.prototype, 'match', 'open');
  watchUnpredictable(page.StorageManager?.prototype, 'getDirectory');
  watchUnpredictable(page.RTCPeerConnection?.prototype, 'setRemoteDescription');
  watchUnpredictable(page.Geolocation?.prototype, 'getCurrentPosition', 'watchPosition');
  watchUnpredictable(AbortSignal, 'timeout');
  watchUnpredictable(Atomics, 'waitAsync');
  watchUnpredictable(IDBFactory.prototype, 'open');
  watchUnpredictable(FileReader.prototype, 'readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText');
  watchClock(Date, 'now');
  watchClock(Date.prototype, 'getTime', 'valueOf');
  watchClock(Performance.prototype, 'now');
  const timeStamp = {...Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp')};
  watchClock(timeStamp, 'get');
  Object.defineProperty(Event.prototype, 'timeStamp', timeStamp);

  /** @type {Set<EventSource>} The event sources that have lost a connection. Chrome connects again unless the page closes them. */
  const cutSources = new Set();
  page.EventSource = EventSource.prototype.constructor = new Proxy(EventSource, {
    construct(original, args, subclass) {
      const source = Reflect.construct(original, args, subclass);
      source.addEventListener('open', () => source.addEventListener('error', () => cutSources.add(source)), {once: true});
      return source;
    },
  });

  /** @type {(question: string, holds: (time: number) => boolean) => void} Answers askPage in js/rest.js. */
  function answer(question, holds) {
    addEventListener('pagedrain-' + question, (event) => {
      if (holds(/** @type {CustomEvent<number>} */ (event).detail)) event.preventDefault();
    });
  }
  answer('no-work-before', (time) => !isUnpredictable && [...pending].every((work) => work.due > time));
  answer('scroll-timer-before', (time) => [...pending].some((work) => work.followsScroll && work.due <= time));
  answer('stream-resumes', () => [...cutSources].some((source) => source.readyState !== source.CLOSED));
  answer('no-work-since', (time) => lastRun < time);
  answer('no-clock-since', (time) => lastClockRead < time);
})();
