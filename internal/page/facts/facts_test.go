package facts_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/facts"
)

func pageWith(linkedData, body string) (*dom.Page, error) {
	return dom.Parse(`<script type="application/ld+json">`+linkedData+`</script>`+body, "https://shop.test/tea")
}

func TestAnEntityThatRefersToItselfManyTimesIsRead(t *testing.T) {
	var references strings.Builder
	for i := range 100 {
		fmt.Fprintf(&references, `"part%d":{"@id":"tea"},`, i)
	}
	page, err := pageWith(`{"@type":"Product","@id":"tea",`+references.String()+`"offers":{"price":3}}`, "")
	if err != nil {
		t.Fatal(err)
	}
	if got := gjson.Get(facts.Read(page).JSON(), "schema.price").Str; got != "3" {
		t.Errorf("the price is %q", got)
	}
}

// FuzzRead holds that a page's facts are JSON, in which each fact's path leads to its values.
func FuzzRead(f *testing.F) {
	f.Add(`{"@graph":[{"@type":"Product","name":"Tea","brand":{"@id":"b"},"offers":[{"price":2.5}]},{"@id":"b","name":"Ito &amp; Co"}]}`, "<h1>Tea</h1>")
	f.Add(`{"@type":"Event","@id":"a","next":{"@id":"a"},"additionalProperty":[{"name":"a.b","value":[1,"<br>"]}]}`, `<meta property="og:title" content="Tea">`)
	f.Add("", `<div itemscope itemtype="https://schema.org/Book"><b itemprop="isbn">1</b></div><dl><dt>Ships from<dd>Leeds</dl><table><tr><th>Weight:<td>1 kg</table>`)
	f.Fuzz(func(t *testing.T, linkedData, body string) {
		page, err := pageWith(linkedData, body)
		if err != nil {
			return
		}
		all := facts.Read(page)
		document := all.JSON()
		if !json.Valid([]byte(document)) {
			t.Fatalf("got %s", document)
		}
		for _, fact := range all {
			if got := fact.Path().Get(gjson.Parse(document)).Array(); len(got) == 0 || len(got) != len(fact.Values) {
				t.Errorf("%s is %v, want %q", fact.Path(), got, fact.Values)
			}
		}
	})
}
