package recipe_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const site = "https://shop.test"

// written reads a recipe as a person writes it. Its address is /api, unless it has one.
func written(t *testing.T, text string) recipe.Recipe {
	t.Helper()
	r := recipe.Recipe{Request: message.Request{URL: "/api"}}
	if err := yaml.Load([]byte("{"+text+"}"), &r, yaml.WithKnownFields()); err != nil {
		t.Fatal(err)
	}
	r.URL = site + r.URL
	return r
}

// answer is a response with a body, and headers as names and values in turn.
func answer(body string, header ...string) message.Response {
	response := message.Response{URL: site + "/api", Status: 200, Header: http.Header{}, Body: []byte(body)}
	for i := 0; i < len(header); i += 2 {
		response.Header.Set(header[i], header[i+1])
	}
	return response
}

func ask(t *testing.T, r recipe.Recipe, at recipe.Position, session recipe.Session) string {
	t.Helper()
	request, err := r.Ask(at, session)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.TrimPrefix(request.URL, site) + request.Body
	if len(request.Headers) > 0 {
		text += fmt.Sprint(request.Headers)[len("map"):]
	}
	return text
}

func TestAskAfterRead(t *testing.T) {
	response := answer(`{"items":[{"id":1},{"id":18446744073709551615,"at":"2024-01-02T00:00:00Z"}],"next":"?after=a%2Bb#top"}`,
		"Link", `</api/2>; rel="next"`, "X-Cursor", "c=1")
	for _, c := range []struct{ recipe, first, second string }{
		{`count: [{at: query.p, by: page, start: 1}]`, "/api?p=1", "/api?p=2"},
		{`url: /0.json, count: [{at: "path.1.#1", by: page, start: 9, step: -1, width: 2}]`, "/09.json", "/08.json"},
		{`count: [{at: query.o, by: offset}], size: {at: query.n, value: 50}`, "/api?o=0&n=50", "/api?o=2&n=50"},
		{`count: [{at: query.o, by: offset}], size: {value: 1}`, "/api?o=0", "/api?o=1"},
		{`count: [{at: query.a, by: offset}, {at: query.z, by: end, start: -1}], size: {value: 2}`, "/api?a=0&z=1", "/api?a=2&z=3"},
		{`carry: [{at: url, from: $.next}], size: {at: query.n, value: 2}`, "/api?n=2", "/api?after=a%2Bb"},
		{`carry: [{at: url, from: link.next}]`, "/api", "/api/2"},
		{`carry: [{at: query.c, from: $.next, part: after}]`, "/api", "/api?c=a%2Bb"},
		{`carry: [{at: header.X-After, from: header.x-cursor}]`, "/api", "/api[X-After:c=1]"},
		{`body: '{"c":""}', carry: [{at: body.c, from: last.id, first: none}]`, `/api{"c":null}`, `/api{"c":"18446744073709551615"}`},
		{`body: '{"c":5}', carry: [{at: body.c, from: last.id, as: minus_one, first: omit}]`, `/api{}`, `/api{"c":18446744073709551614}`},
		{`carry: [{at: query.t, from: last.at, as: unix_ms}]`, "/api", "/api?t=1704153600000"},
	} {
		r := written(t, "records: $.items, "+c.recipe)
		batch, err := r.Read(recipe.Position{}, response)
		if err != nil || batch.Next == nil {
			t.Errorf("%s: got %+v, %v", c.recipe, batch, err)
		} else if first, second := ask(t, r, recipe.Position{}, nil), ask(t, r, *batch.Next, nil); first != c.first || second != c.second {
			t.Errorf("%s: asks for %s and %s", c.recipe, first, second)
		}
	}
}

func TestClaims(t *testing.T) {
	const counted, carried = "count: [{at: query.p, by: page}]", "carry: [{at: query.c, from: $.next}]"
	for _, c := range []struct {
		recipe, rest string
		want         recipe.Claim
		goesOn       bool
	}{
		{"", ``, recipe.NoMore, false},
		{counted, ``, recipe.Unsaid, true},
		{counted + ", more: $.more", `,"more":true`, recipe.More, true},
		{counted + ", more: $.more", `,"more":0`, recipe.NoMore, true},
		{counted + ", more: $.more", ``, recipe.Unsaid, true},
		{counted + ", done: $.done", `,"done":"true"`, recipe.NoMore, true},
		{carried, `,"next":"x"`, recipe.Cursor, true},
		{carried, `,"next":null`, recipe.NoMore, false},
		{carried, `,"next":0`, recipe.NoMore, false},
		{carried + ", more: $.more", `,"next":0,"more":true`, recipe.More, true},
		{carried + ", more: $.more", `,"next":0,"more":false`, recipe.NoMore, false},
		{carried + ", more: $.more", `,"more":true`, recipe.More, false},
		{"carry: [{at: query.c, from: last.id}]", ``, recipe.Unsaid, true},
		{"carry: [{at: query.c, from: last.date}]", ``, recipe.More, false},
	} {
		batch, err := written(t, "records: $.items, "+c.recipe).Read(recipe.Position{}, answer(`{"items":[{"id":1}]`+c.rest+"}"))
		if err != nil || batch.Claim != c.want || (batch.Next != nil) != c.goesOn {
			t.Errorf("%s with %s: got %+v, %v", c.recipe, c.rest, batch, err)
		}
	}
}

func TestCount(t *testing.T) {
	for text, want := range map[string]int{"493": 493, "493.0": 493, "1,493": 1493, "items 0-19/493": 493, "0-19/*": 0, "4.5": 0, "true": 0} {
		if got := recipe.ParseCount(text); got != want {
			t.Errorf("%s: got %d", text, got)
		}
	}
}

func TestSkip(t *testing.T) {
	for text, want := range map[string]string{
		"count: [{at: query.p, by: page, start: 1}]":           "/api?p=2",
		"count: [{at: query.o, by: offset}], size: {value: 5}": "/api?o=5",
		"count: [{at: query.o, by: offset}]":                   "",
		"carry: [{at: query.c, from: $.next}]":                 "",
	} {
		r := written(t, text)
		if next, known := r.Skip(recipe.Position{}); known != (want != "") || known && ask(t, r, next, nil) != want {
			t.Errorf("%s: got %+v, %t", text, next, known)
		}
	}
}

func TestSession(t *testing.T) {
	full := written(t, `url: "/api?key=hush&p=1", headers: {X-Token: one}, records: $.items, carry: [{at: url, from: $.next}],
		session: [query.key, header.X-Token], refresh: [{at: header.X-Token, from: $.token}]`)
	r, session := full.WithoutSecrets(), full.SessionOf(full.Request)
	response := answer(`{"items":[],"token":"two","next":"/api?key=hush&p=2"}`)
	r.Refresh(session, response)
	batch, err := r.Read(recipe.Position{}, response)
	if stored := fmt.Sprint(r.Request, batch.Next); err != nil || strings.Contains(stored, "hush") || strings.Contains(stored, "one") {
		t.Fatalf("would store %s (%v)", stored, err)
	}
	if got := ask(t, r, *batch.Next, session); got != "/api?key=hush&p=2[X-Token:two]" {
		t.Errorf("asks for %s", got)
	}
	if got := ask(t, r, recipe.Position{Batch: 1, Carried: []string{"https://other.test/"}}, session); got != "https://other.test/" {
		t.Errorf("asks another origin for %s", got)
	}
}

func TestResembles(t *testing.T) {
	r := written(t, `url: "/api/hats?op=list&c=abc&t=170", carry: [{at: query.c, from: $.next}]`)
	for address, want := range map[string]bool{
		site + "/api/hats?op=list&c=xyz&t=171": true, site + "/api/hats?op=list": true,
		site + "/api/hats?op=track": false, site + "/api/ads?op=list": false, "https://other.test/api/hats?op=list": false,
	} {
		if got := r.Resembles(message.Request{URL: address}); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}

func TestPrepareFillsIn(t *testing.T) {
	r := written(t, `headers: {x-key: k}, body: '{}', records: $, refresh: [{at: header.X-Key, from: $.key}]`)
	if err := r.Prepare(); err != nil || fmt.Sprint(r.Headers, r.Session) != "map[Content-Type:application/json X-Key:k] [header.X-Key]" || r.Method != "POST" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestPrepareFindsMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "say where the records are",
		"records: items":             "does not start with $",
		"cards: {card: 'a['}":        `selector "a["`,
		"records: $, method: delete": "only GET and POST",
		"records: $, count: [{at: page, by: page}]":                 "no place for page",
		"records: $, count: [{at: query.p, by: pages}]":             "by page, offset or end",
		"records: $, count: [{at: query.to, by: end}]":              "needs size",
		"records: $, size: {at: query.n}":                           "above 0",
		"records: $, total: total":                                  "total is no place",
		"records: $, carry: [{at: query.c}]":                        "is no place",
		"records: $, carry: [{at: url, from: link}]":                "link is no place",
		"records: $, carry: [{at: url, from: 'href.a['}]":           `selector "a["`,
		"records: $, carry: [{at: query.c, from: $.c, as: epoch}]":  "none of",
		"records: $, carry: [{at: query.c, from: $.c, first: nil}]": "neither",
		"records: $, refresh: [{at: query.t, from: token}]":         "token is no place",
		"records: $, session: [Cookie]":                             "no place for Cookie",
	} {
		if err := new(written(t, text)).Prepare(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
