package leaf_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const site = "https://shop.test"

// request is a GET of a path, or else a POST of a body.
func request(text string) message.Request {
	if strings.HasPrefix(text, "/") {
		return message.Request{URL: site + text}
	}
	return message.Request{Method: "POST", URL: site, Body: text}
}

func textOf(r message.Request) string { return strings.TrimPrefix(r.URL, site) + r.Body }

func TestSet(t *testing.T) {
	for _, c := range []struct{ text, address, old, value, want string }{
		{"/a?q=red+hat&page=2&x=%7e", "query.page", "2", "10", "/a?q=red+hat&page=10&x=%7e"},
		{"/a?id=1&id=2", "query.id#2", "2", "3", "/a?id=1&id=3"},
		{"/a?id%232=0&id=1&id=2", "query.id#3", "2", "3", "/a?id%232=0&id=1&id=3"},
		{`{"u":"/hats?1=2"}`, "body.u.1#2", "2", "3", `{"u":"/hats?1=3"}`},
		{"/a?page%5Bnumber%5D=2", "query.page[number]", "2", "3", "/a?page%5Bnumber%5D=3"},
		{"/a?p.n=2", `query.p\.n`, "2", "3", "/a?p.n=3"},
		{"/a?c=x%2fy", "query.c", "x/y", "x/z+&", "/a?c=x%2fz%2B%26"},
		{"/a?c=100%2", "query.c", "100%2", "100%20", "/a?c=100%2520"},
		{"/a?page=2#top", "query.page", "2", "3", "/a?page=3#top"},
		{"/page/2/?", "path.2", "2", "3", "/page/3/?"},
		{"/data/chunk-002.json", "path.2.#1.#1", "002", "003", "/data/chunk-003.json"},
		{"/a?v=%7B%22after%22%3A%22x%22%7D", "query.v.after", "x", "y z", "/a?v=%7B%22after%22%3A%22y%20z%22%7D"},
		{"/a?c=eyJvIjoyMH0%3D", "query.c.base64.o", "20", "40", "/a?c=eyJvIjo0MH0%3D"},
		{"/a?c=eyJvIjoyMH0", "query.c.base64.o", "20", "40", "/a?c=eyJvIjo0MH0"},
		{` { "id" : 9007199254740993, "n": 1.50 }`, "body.id", "9007199254740993", "18446744073709551615", ` { "id" : 18446744073709551615, "n": 1.50 }`},
		{`{"page":"2"}`, "body.page", "2", "3", `{"page":"3"}`},
		{`{"after":null}`, "body.after", "", "abc", `{"after":"abc"}`},
		{`{"c":"\u00e9\/a\ud83d\ude00"}`, "body.c", "é/a😀", `é/"😀`, `{"c":"\u00e9\/\"\ud83d\ude00"}`},
		{`[{"params":"q=a%20b&page=0"}]`, "body.0.params.page", "0", "1", `[{"params":"q=a%20b&page=1"}]`},
		{`{"path":"/hats?page=2"}`, "body.path.page", "2", "3", `{"path":"/hats?page=3"}`},
		{`{"query":"{ items(first: 20, after: \"abc\") { id } }"}`, "body.query.#2", "abc", "xyz", `{"query":"{ items(first: 20, after: \"xyz\") { id } }"}`},
		{"action=more&page=2", "body.page", "2", "3", "action=more&page=3"},
		{"/a", "query.page", "", "2", "/a?page=2"},
		{`{"v":{}}`, "body.v.page", "", "2", `{"v":{"page":2}}`},
	} {
		if got := leaf.Index(leaf.Of(request(c.text)))[c.address].Value; got != c.old {
			t.Errorf("%s in %s is %q, want %q", c.address, c.text, got, c.old)
		}
		if got, err := leaf.Set(request(c.text), c.address, c.value); err != nil || textOf(got) != c.want {
			t.Errorf("setting %s in %s gives %s, %v; want %s", c.address, c.text, textOf(got), err, c.want)
		}
	}
}

func TestRemoveAndSetNull(t *testing.T) {
	for _, c := range []struct{ text, address, removed, null string }{
		{"/a?c=x&n=1", "query.c", "/a?n=1", "/a?c=&n=1"},
		{"/a?n=1&c=x", "query.c", "/a?n=1", "/a?n=1&c="},
		{"/a?c=x", "query.c", "/a", "/a?c="},
		{"/feed/x", "path.2", "/feed", "/feed/"},
		{`{"c":"x", "n":1}`, "body.c", `{"n":1}`, `{"c":null, "n":1}`},
		{`{"n":1,"c":"x"}`, "body.c", `{"n":1}`, `{"n":1,"c":null}`},
		{`{"n":1}`, "body.c", `{"n":1}`, `{"n":1,"c":null}`},
		{`["x"]`, "body.0", `[]`, `[null]`},
	} {
		if got, err := leaf.Remove(request(c.text), c.address); err != nil || textOf(got) != c.removed {
			t.Errorf("removing %s from %s gives %s, %v", c.address, c.text, textOf(got), err)
		}
		if got, err := leaf.SetNull(request(c.text), c.address); err != nil || textOf(got) != c.null {
			t.Errorf("nulling %s in %s gives %s, %v", c.address, c.text, textOf(got), err)
		}
	}
}

func TestHeaders(t *testing.T) {
	original := message.Request{URL: site, Headers: map[string]string{"Range": "items=0-19"}}
	changed, err := leaf.Set(original, "header.range.items.#2", "39")
	if err != nil || changed.Headers["Range"] != "items=0-39" || original.Headers["Range"] != "items=0-19" {
		t.Errorf("got %v, %v; the original is %v", changed.Headers, err, original.Headers)
	}
	if changed, _ = leaf.Remove(original, "header.Range"); len(changed.Headers) != 0 {
		t.Errorf("left %v", changed.Headers)
	}
}

func TestMultipart(t *testing.T) {
	const body = "--b\r\nContent-Disposition: form-data; name=\"page\"\r\n\r\n2\r\n--b--\r\n"
	form := message.Request{URL: site, Body: body, Headers: map[string]string{"Content-Type": "multipart/form-data; boundary=b"}}
	if got, err := leaf.Set(form, "body.page", "3"); err != nil || got.Body != strings.Replace(body, "2", "3", 1) {
		t.Errorf("got %q, %v", got.Body, err)
	}
}

func TestNoPlace(t *testing.T) {
	for _, address := range []string{"", "page", "header", "url.page", "path.9", "body.a.b", "body.n.x", "body.list.5"} {
		if _, err := leaf.Set(request(`{"n":1,"list":[]}`), address, "2"); err == nil {
			t.Errorf("%q was set", address)
		}
	}
}

func TestSetEach(t *testing.T) {
	many := func(value string) string { return "[" + strings.Repeat(`{"k":"`+value+`","n":1},`, 3000) + "0]" }
	for text, want := range map[string]string{
		"/k/1?k=a&n=%7e&v=%7B%22k%22%3A%22b%22%7D&k=c": "/k/x?k=x&n=%7e&v=%7B%22k%22%3A%22x%22%7D&k=x",
		`{"k":1, "in":"n=2&k=b"}`:                      `{"k":"x", "in":"n=2&k=x"}`,
		many("a"):                                      many("x"),
	} {
		if got := textOf(leaf.SetEach(request(text), "x", func(l leaf.Leaf) bool { return l.Name == "k" })); got != want {
			t.Errorf("got %.80s, want %.80s", got, want)
		}
	}
}

func TestPastALimitAValueStaysWhole(t *testing.T) {
	for body, want := range map[string]int{
		strings.Repeat("[", 100) + strings.Repeat("]", 100):   17,
		strings.Repeat("[", 2000) + strings.Repeat("]", 2000): 0,
		"[" + strings.Repeat("0,", 5000) + "0]":               2000,
		`{"` + strings.Repeat("k", 1000) + `":[1,2,3]}`:       1,
	} {
		if got := leaf.Index(leaf.Of(request(body))); len(got)-len([]string{"path", "query", "body"}) != want || got["body"].Value != body {
			t.Errorf("%.20s has %d leaves with its roots, want %d without", body, len(got), want)
		}
	}
}
