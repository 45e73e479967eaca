// Hands a request to the page's own fetch or XMLHttpRequest, and so to whatever the page has wrapped around those.
// It runs among the page's own scripts, and the file is one expression. The answer is not returned: Go takes it from
// the network, as it came. The promise tells when the page is done with the request.
(
  /**
   * @param {object} call
   * @param {'fetch' | 'xmlhttprequest'} call.client
   * @param {'path' | 'url' | 'request'} call.argument
   * @param {boolean} call.credentials
   * @param {string} call.method
   * @param {string} call.url
   * @param {Record<string, string>} call.headers
   * @param {string} call.body in base64
   * @param {number} call.maxBytes
   */
  async function send({client, argument, credentials, method, url, headers, body, maxBytes}) {
    const address = argument === 'path' && url.startsWith(`${location.origin}/`) ? url.slice(location.origin.length) : url;

    /** A wrapper expects a text body as a string. */
    function decodeBody() {
      if (!body) return undefined;
      const bytes = Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0));
      try {
        return new TextDecoder('utf-8', {fatal: true, ignoreBOM: true}).decode(bytes);
      } catch {
        return bytes;
      }
    }

    async function byFetch() {
      /** @type {RequestInit} */
      const options = {method, headers, body: decodeBody(), credentials: credentials ? 'include' : 'same-origin'};
      const response = await (argument === 'request' ? fetch(new Request(address, options)) : fetch(address, options));
      // Chrome loads a long body only as it is read.
      const reader = response.body?.getReader();
      for (let size = 0; reader && size <= maxBytes;) {
        const {done, value} = await reader.read();
        if (done) return;
        size += value.length;
      }
      await reader?.cancel();
    }

    function byXHR() {
      return new Promise((resolve) => {
        const xhr = new XMLHttpRequest();
        xhr.open(method, address, true);
        xhr.withCredentials = credentials;
        for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
        xhr.onload = xhr.onerror = xhr.onabort = xhr.ontimeout = resolve;
        xhr.send(decodeBody());
      });
    }

    try {
      await (client === 'fetch' ? byFetch() : byXHR());
    } catch {
      // Go sees on the network what has gone wrong, or that nothing was sent.
    }
  }
)
