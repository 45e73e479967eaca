package infer_test

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

func escapeBut(kept, text string) (escaped string) {
	for _, b := range []byte(text) {
		if b < 0x80 && (strings.IndexByte(kept, b) >= 0 || url.QueryEscape(string(rune(b))) == string(rune(b))) {
			escaped += string(rune(b))
		} else {
			escaped += fmt.Sprintf("%%%02X", b)
		}
	}
	return escaped
}

func encodeURIComponent(text string) string { return escapeBut("!*'()", text) }
func encodeURI(text string) string          { return escapeBut("!*'();/?:@&=+$,#", text) }

// pasted is what a browser makes of a text that is put into a query as it is.
func pasted(text string) string { return escapeBut("!*();/?:@&=+$,%[]{}|\\^`", text) }

func quoted(text string) string {
	raw, _ := json.Marshal(text)
	return string(raw)
}

func quotedInASCII(text string) string {
	var raw strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&raw, `\u%04x`, unit)
	}
	return `"` + raw.String() + `"`
}

// A sender is one way in which a page's script puts a cursor into its request.
type sender struct {
	send func(cursor string) message.Request
	// received is what the server makes of a request. Two requests are as good as each other if they agree in that.
	received func(message.Request) string
	breaksOn string // the characters with which the page itself would not work
	// isUsual is set if the cursor is escaped just as its place demands, which must work without having seen it done.
	isUsual bool
}

func inQuery(escape func(string) string, breaksOn string, isUsual bool) sender {
	return sender{
		func(c string) message.Request { return message.Request{URL: site + "/api?after=" + escape(c) + "&n=5"} },
		func(r message.Request) string {
			return leaf.Unescape(r.URL, true) + fmt.Sprint(strings.Count(r.URL, "&"))
		}, breaksOn, isUsual,
	}
}

func inBody(mediaType string, write func(string) string, read func(string) string) sender {
	return sender{
		func(c string) message.Request {
			return message.Request{Method: http.MethodPost, URL: site + "/api", Headers: map[string]string{"Content-Type": mediaType}, Body: write(c)}
		},
		func(r message.Request) string { return read(r.Body) }, "", true,
	}
}

var senders = map[string]sender{
	"encodeURIComponent": inQuery(encodeURIComponent, "", true),
	"URLSearchParams":    inQuery(url.QueryEscape, "", true),
	"JSON in a query": {
		func(c string) message.Request {
			return message.Request{URL: site + "/api?v=" + url.QueryEscape(`{"after":`+quoted(c)+`}`)}
		},
		func(r message.Request) string {
			return gjson.Get(leaf.Unescape(strings.TrimPrefix(r.URL, site+"/api?v="), true), "after").Str
		}, "", true,
	},
	"encodeURI":  inQuery(encodeURI, "&#", false),
	"not at all": inQuery(pasted, "&#", false),
	"twice":      inQuery(func(c string) string { return encodeURIComponent(encodeURIComponent(c)) }, "", false),
	"a path": {
		func(c string) message.Request {
			return message.Request{URL: site + "/api/" + encodeURIComponent(c) + "/hats"}
		},
		func(r message.Request) string {
			return leaf.Unescape(r.URL, false) + fmt.Sprint(strings.Count(r.URL, "/"))
		}, "", true,
	},
	"a header": {
		func(c string) message.Request {
			return message.Request{URL: site + "/api", Headers: map[string]string{"X-After": encodeURIComponent(c)}}
		},
		func(r message.Request) string { return r.Headers["X-After"] }, "", false,
	},
	"a form": inBody("application/x-www-form-urlencoded", func(c string) string { return "after=" + url.QueryEscape(c) + "&n=5" },
		func(body string) string { return fmt.Sprint(url.ParseQuery(body)) }),
	"JSON": inBody("application/json", func(c string) string { return `{"after":` + quoted(c) + `}` },
		func(body string) string { return gjson.Get(body, "after").Str }),
	"a GraphQL literal": inBody("application/json", func(c string) string {
		return `{"query":` + quoted(`{ hats(after: `+quoted(c)+`, first: 5) { id } }`) + `}`
	},
		func(body string) string {
			literal := strings.TrimSuffix(strings.TrimPrefix(gjson.Get(body, "query").Str, "{ hats(after: "), ", first: 5) { id } }")
			return fmt.Sprint(json.Valid([]byte(literal)), gjson.Parse(literal).Str)
		}),
}

var cursorAnswers = map[string]func(cursor string) string{
	"JSON":         func(c string) string { return `{"items":«list»,"next":` + quoted(c) + `}` },
	`\u-escaped`:   func(c string) string { return `{"items":«list»,"next":` + quotedInASCII(c) + `}` },
	"an attribute": func(c string) string { return fragment + `<div data-next="` + html.EscapeString(c) + `"></div>` },
}

func callWith(request message.Request, answer string, batch int) netcapture.Call {
	call := netcapture.Call{Method: request.Method, URL: request.URL, RequestBody: []byte(request.Body), RequestHeader: http.Header{}, Status: http.StatusOK}
	for name, value := range request.Headers {
		call.RequestHeader.Set(name, value)
	}
	call.Header, call.Body = http.Header{"Content-Type": {"text/plain; charset=utf-8"}}, []byte(fill(answer, batch))
	return call
}

func TestCursorsWithAnyCharacters(t *testing.T) {
	specials := []string{"+", "/", "=", "%", "%2B", " ", `"`, "'", `\`, "&", "&amp;", "#", "?", ":", ",", "é", "😀", `{"id":7}`, "[1]", "<"}
	const seenBatches, allBatches = 4, 5
	property.Check(t, 200, func(t *rapid.T) {
		way := senders[rapid.SampledFrom(slices.Sorted(maps.Keys(senders))).Draw(t, "sender")]
		answer := cursorAnswers[rapid.SampledFrom(slices.Sorted(maps.Keys(cursorAnswers))).Draw(t, "answer")]
		allowed := slices.DeleteFunc(slices.Clone(specials), func(s string) bool { return strings.ContainsAny(s, way.breaksOn) })
		firstSpecial := rapid.SampledFrom([]int{1, seenBatches}).Draw(t, "first special cursor")
		cursors := make([]string, allBatches+1)
		for batch := range cursors {
			cursors[batch] = fmt.Sprint("k", batch*batch*37%101, "Qz"[:batch%2+1])
			if batch >= firstSpecial {
				cursors[batch] += strings.Join(rapid.SliceOfN(rapid.SampledFrom(allowed), 1, 4).Draw(t, "specials"), "x")
			}
		}
		evidence := protocol{byPage, items}.evidence(seenBatches)
		for batch := 1; batch < seenBatches; batch++ {
			evidence.Calls = append(evidence.Calls, callWith(way.send(cursors[batch]), answer(cursors[batch+1]), batch))
		}
		r, at := infer.Best(evidence).Recipe, recipe.Position{}
		for batch := 1; batch < allBatches; batch++ {
			want := way.send(cursors[batch])
			asksAsThePage := func(r recipe.Recipe) bool {
				got, err := r.Ask(at, nil)
				return err == nil && way.received(got) == way.received(want)
			}
			mayNeedAnother := !way.isUsual && batch >= seenBatches
			if isRight := asksAsThePage(r) || mayNeedAnother && slices.ContainsFunc(r.OtherEscapings(at), asksAsThePage); !isRight {
				got, err := r.Ask(at, nil)
				t.Fatalf("batch %d: %+v asks for %v (%v), want %v", batch, r.Carried, got, err, want)
			}
			read, err := r.Read(at, infer.Response(callWith(want, answer(cursors[batch+1]), batch)))
			if err != nil || read.Next == nil {
				t.Fatalf("batch %d leads nowhere (%v)", batch, err)
			}
			at = *read.Next
		}
	})
}

func TestCursorsThatTheAnswerHasEscaped(t *testing.T) {
	for name, p := range map[string]protocol{
		"for HTML":    {"/api?c=a%26«cursor»", `{"items":«list»,"next":"a&amp;«next»"}`},
		"for a URL":   {"/api\n" + `{"c":"a=«cursor»"}`, `{"items":«list»,"next":"a%3D«next»"}`},
		"for a query": {"/api?c=a%2B«cursor»%3d", `{"items":«list»,"next":"a%2B«next»%3d"}`},
		"not at all":  {"/api?c=a+«cursor»/==", `{"items":«list»,"next":"a+«next»/=="}`},
	} {
		if err := p.follow(best(t, p.evidence(1)).Recipe, 1); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
