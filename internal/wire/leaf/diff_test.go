package leaf

import (
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func TestWritten(t *testing.T) {
	get := func(query string) message.Request { return message.Request{URL: "https://shop.example/api" + query} }
	post := func(body string) message.Request {
		return message.Request{Method: "POST", URL: get("").URL, Body: body}
	}
	header := func(value string) message.Request {
		return message.Request{URL: get("").URL, Headers: map[string]string{"X-App": value}}
	}
	for name, test := range map[string]struct {
		before, after message.Request
		want          []string
	}{
		"sorted":           {get("?b=1&a=2"), get("?a=2&b=1"), nil},
		"appended":         {get("?page=2"), get("?page=2&ts=17&sig=ab"), []string{"query.sig", "query.ts"}},
		"first parameter":  {get(""), get("?sig=ab"), []string{"query.sig"}},
		"appended twice":   {get("?page=2&app=web"), get("?page=2&app=web&app=web"), []string{"query.app"}},
		"overwritten":      {get("?page=2&seq=v1-7"), get("?page=2&seq=v1-8"), []string{"query.seq"}},
		"inside a body":    {post(`{"v":{"page":2}}`), post(`{"v": {"page":2,"n":1}, "auth":{"s":"x"}}`), []string{"body.auth", "body.v.n"}},
		"encrypted":        {post(`{"page":2}`), post("secret"), []string{"body"}},
		"new header":       {get(""), header("web"), []string{"header.X-App"}},
		"header set twice": {header("a=1&b=2"), header("a=1&b=2, a=1&b=2"), []string{"header.X-App"}},
	} {
		if got := Written(test.before, test.after); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
