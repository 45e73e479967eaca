package payload_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

func response(contentType, body string) message.Response {
	return message.Response{Status: 200, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

func TestDecode(t *testing.T) {
	const list = `{"items":[{"id":9007199254740993}]}`
	for _, c := range []struct{ name, contentType, body, want string }{
		{"plain", "application/json", "\ufeff" + list + "\n", list},
		{"guard", "application/json", ")]}',\n" + list, list},
		{"loop guard", "text/javascript", "for (;;);" + list, list},
		{"JSONP", "text/javascript", "/**/ typeof cb === 'function' && cb(" + list + ");", list},
		{"JSONP in a block", "text/javascript", "try{cb(" + list + ")}catch(e){}", list},
		{"empty JSONP", "text/javascript", "cb([]);", "[]"},
		{"socket frame", "", `42["batch",` + list + "]", `["batch",` + list + "]"},
		{"several values", "text/plain", "{\"a\":1}\n{\"a\":2}", `[{"a":1},{"a":2}]`},
		{"one line", "application/x-ndjson", `{"a":1}`, `[{"a":1}]`},
		{"no line", "application/x-ndjson", "", "[]"},
		{"events", "text/event-stream", "data: {\"a\":1}\n\ndata: {\"a\":2}\n\ndata: [DONE]\n\n", `[{"a":1},{"a":2}]`},
		{"Latin-1", "application/json; charset=iso-8859-1", "[\"caf\xe9\"]", `["café"]`},
		{"React rows", "text/x-component", "0:{\"a\":\"$@1\"}\n2:T3,a\nb1:[\"$2\",\"$$5\",\"$D2024-01-02\",\"$n12\",\"$undefined\"]\n",
			`{"0":{"a":["a\nb","$5","2024-01-02","12",null]},"1":["a\nb","$5","2024-01-02","12",null]}`},
		{"React text that ends in a space", "text/x-component", "1:[\"$2\"]\n2:T2,a ", `{"1":["a "]}`},
		{"HTML", "text/html", "<li>a</li>", `{"html":"<li>a</li>","scripts":{}}`},
	} {
		if got, err := payload.Decode(response(c.contentType, c.body)); err != nil || got.Raw != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got.Raw, err, c.want)
		}
	}
}

// What can be read of a damaged answer must not pass for all of it.
func TestDamagedAnswersFail(t *testing.T) {
	for _, body := range []string{
		"Service Unavailable",
		`[{"id":1},{"id":2},{"id"`,
		`cb({"items":[{"id":1},`,
		`[{"id":1},{"id":NaN},{"id":3},{"id":4}]`,
		"{\"id\":1}\n{\"id\":2,\n{\"id\":3}\n{\"id\":4}",
		"{\"id\":1}\n{\"id\":2}\n{\"id\":3<b>Fatal error</b>",
		"0:{\"a\":\"$@1\"}\n1:[{\"id\":1},{\"id",
		"1:[\"$2\"]\n2:T9,half",
		`[[1,"a"],[2,NaN],[3,"c"],[4,"d"]]`,
		`[[NaN,"a"],[2,"b"],[3,"c"]]`,
	} {
		if got, err := payload.Decode(response("application/json", body)); err == nil {
			t.Errorf("%q is read as %s", body, got.Raw)
		}
	}
}

func TestLinesThatEndInOtherWordsFail(t *testing.T) {
	for _, body := range []string{"Service Unavailable", "<h1>Back soon</h1>", "{\"id\":1}\n<b>Fatal error</b>"} {
		if got, err := payload.Decode(response("application/x-ndjson", body)); err == nil {
			t.Errorf("%q is read as %s", body, got.Raw)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + `"[\"["` + strings.Repeat("]", depth) }
	for _, wrapping := range []string{"%s", "cb(%s)", "0:%s\n", "{\"a\":1}\n%s"} {
		if _, err := payload.Decode(response("", fmt.Sprintf(wrapping, nested(jsonpath.MaxDepth)))); err != nil {
			t.Errorf("%q: %v", wrapping, err)
		}
		for _, depth := range []int{jsonpath.MaxDepth + 1, 20_000} {
			if _, err := payload.Decode(response("", fmt.Sprintf(wrapping, nested(depth)))); err == nil || !strings.Contains(err.Error(), "1000 levels") {
				t.Errorf("%q at depth %d: got %v", wrapping, depth, err)
			}
		}
	}
}

func TestScripts(t *testing.T) {
	for markup, want := range map[string]string{
		`<script id="__NEXT_DATA__" type="application/json">{"a":1}</script>`:                          `{"__NEXT_DATA__":{"a":1}}`,
		`<script type="application/ld+json">{"@type":"ItemList"}</script>`:                             `{"ItemList":{"@type":"ItemList"}}`,
		`<script type="application/json">[1]</script><script type="application/json">[2]</script>`:     `{"application/json":[1],"application/json-2":[2]}`,
		`<script src=a.js></script><script>if (a[0]) { go({b: 1}) }; window.STATE = {"a":1};</script>`: `{"STATE":{"a":1}}`,
		`<script>window["state"] = JSON.parse("{\"a\":\"\\u00e9\"}")</script>`:                         `{"state":{"a":"\u00e9"}}`,
		`<script>var broken = {"a": go()}; var data = [{"a":"<b>"}]</script>`:                          `{"data":[{"a":"<b>"}]}`,
		`<p>var data = {"a":1}</p>`: `{}`,
	} {
		if got, err := payload.Decode(response("text/html", markup)); err != nil || got.Get("scripts").Raw != want {
			t.Errorf("%s: got %s, %v; want %s", markup, got.Get("scripts").Raw, err, want)
		}
	}
}

func TestAnyBodyGivesJSONOrAnError(t *testing.T) {
	pieces := []string{"{", "}", "[", "]", `"`, `\`, ":", ",", "\n", "1", "0:", "1:T", "ff,", `"$`, `"$1"`, `"$D"`, `{"a":1}`, "<script>", "</script>",
		"x=", "JSON.parse(", ")", ")]}'", "\xff", "é"}
	for seed := range uint64(5000) {
		random, body := rand.New(rand.NewPCG(seed, 1)), ""
		for range random.IntN(12) {
			body += pieces[random.IntN(len(pieces))]
		}
		if got, err := payload.Decode(response("", body)); err == nil && !json.Valid([]byte(got.Raw)) {
			t.Fatalf("%q is read as %q", body, got.Raw)
		}
	}
}
