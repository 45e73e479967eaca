package infer_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/netcapture"
)

// The made-up list of these tests has batches of five records, and each call is made from templates.
const (
	site = "https://shop.test"
	size = 5
)

// The ids are too long for a float, and unevenly spaced.
func id(n int) string    { return fmt.Sprint(9007199254740993 + n*n*2) }
func title(n int) string { return fmt.Sprintf("Felt hat no. %d", n) }

func cursor(batch int) string {
	return []string{"", "kQzXw", "RbnTy", "mWpLe", "GhsVu", "xJdCo"}[batch]
}

// fill puts a batch's values in place of the names in «». From «each» to «end», a text is repeated for each record.
func fill(template string, batch int) string {
	if before, rest, ok := strings.Cut(template, "«each»"); ok {
		one, after, _ := strings.Cut(rest, "«end»")
		var all string
		for n := batch * size; n < (batch+1)*size; n++ {
			all += strings.NewReplacer("«id»", id(n), "«title»", title(n), "«record»", fmt.Sprintf(`{"id":%s,"name":%q,"stock":1}`, id(n), title(n)),
				"«date»", fmt.Sprintf("1970-01-01T10:%02d:00Z", n)).Replace(one)
		}
		return fill(before+strings.TrimSuffix(all, ",")+after, batch)
	}
	if strings.Contains(template, "«list»") {
		return fill(strings.Replace(template, "«list»", "[«each»«record»,«end»]", 1), batch)
	}
	after, since := "", ""
	if batch > 0 {
		after, since = id(batch*size-1), fmt.Sprint(36000+60*(batch*size-1))
	}
	return strings.NewReplacer("«index»", fmt.Sprint(batch), "«page»", fmt.Sprint(batch+1), "«page+1»", fmt.Sprint(batch+2),
		"«offset»", fmt.Sprint(batch*size), "«to»", fmt.Sprint(batch*size+size-1), "«cursor»", cursor(batch), "«next»", cursor(batch+1),
		"«after»", after, "«since»", since, "«noise»", fmt.Sprint(1700000000000+batch*batch*37)).Replace(template)
}

// A protocol is the templates of a call. Each is lines: of a request, its address, headers and body; of an answer,
// its headers and body.
type protocol struct{ request, answer string }

func headersAndBody(text string) (http.Header, []byte) {
	header := http.Header{}
	for {
		line, rest, _ := strings.Cut(text, "\n")
		name, value, ok := strings.Cut(line, ": ")
		if !ok || strings.ContainsAny(name, ` {[<=`) {
			return header, []byte(text)
		}
		header.Set(name, value)
		text = rest
	}
}

func (p protocol) call(batch int) netcapture.Call {
	address, rest, _ := strings.Cut(encoded(fill(p.request, batch)), "\n")
	call := netcapture.Call{Method: http.MethodGet, URL: site + address, Status: 200}
	if call.RequestHeader, call.RequestBody = headersAndBody(rest); len(call.RequestBody) > 0 {
		call.Method = http.MethodPost
	}
	call.Header, call.Body = headersAndBody(fill(p.answer, batch))
	return call
}

// evidence is what a browser sees of the first four batches, of which those before from came with the HTML.
func (p protocol) evidence(from int) infer.Evidence {
	evidence := infer.Evidence{Address: site + "/hats"}
	evidence.Layout = cards.Layout{Card: "li.hat", Fields: []cards.Field{{Name: "title", Place: "a"}, {Name: "url", Place: "a@href"}}}
	for n := range 4 * size {
		evidence.Cards = append(evidence.Cards, fmt.Sprintf(`{"title":%q,"url":"%s/hat/%s"}`, title(n), site, id(n)))
	}
	for batch := from; batch < 4; batch++ {
		for _, other := range distractions {
			evidence.Calls = append(evidence.Calls, other.call(batch))
		}
		evidence.Calls = append(evidence.Calls, p.call(batch))
	}
	return evidence
}

// A tracker that pages, and a longer list that is not on the cards.
var distractions = []protocol{
	{"/track?page=«page»", `{"ok":true}`},
	{"/facets?page=«page»", `{"items":[` + strings.Repeat(`{"name":"Colour «page»","count":3},`, 30) + `{"name":"Size"}]}`},
}

// encoded applies the encodings that a template asks for with base64(…) and escape(…).
func encoded(text string) string {
	return encoding.ReplaceAllStringFunc(text, func(call string) string {
		found := encoding.FindStringSubmatch(call)
		if found[1] == "base64" {
			return base64.StdEncoding.EncodeToString([]byte(found[2]))
		}
		return url.QueryEscape(found[2])
	})
}

var encoding = regexp.MustCompile(`(base64|escape)\((.*?)\)`)
