package e2e

import (
	"net/http"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
)

// byMessagePack has just enough of a decoder for the shop's answers.
const byMessagePack = `const decode = (bytes, at = {next: 0}) => {
	const code = bytes[at.next++], take = (n) => bytes.subarray(at.next, at.next += n), many = (n, read) => Array.from({length: n}, read);
	if (code === 0xcd) return take(2).reduce((high, low) => high * 256 + low);
	if (code >= 0xa0) return new TextDecoder().decode(take(code - 0xa0));
	if (code >= 0x90) return many(code - 0x90, () => decode(bytes, at));
	return Object.fromEntries(many(code - 0x80, () => [decode(bytes, at), decode(bytes, at)]));
};
onScroll(async function* () {
	for (let page = 1; ; page++) {
		const items = decode(new Uint8Array(await (await fetch('/packed?page=' + page)).arrayBuffer()));
		if (!items.length) return;
		yield items;
	}
})`

func TestABinaryAnswerIsReplayed(t *testing.T) {
	t.Parallel()
	s, u := scripted(t, byMessagePack), newUser(t)
	s.HandleFunc("/packed", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/msgpack")
		encoder := msgpack.NewEncoder(w)
		encoder.SetCustomStructTag("json")
		_ = encoder.Encode(products((number(r, "page")-1)*batchSize, batchSize))
	})
	u.drain(0, s.list).completes("api")
	u.drain(0, s.list, "--browser", "/no/such/chrome").completes("api")
}
