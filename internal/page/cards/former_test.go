package cards_test

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
)

// withFormerNames reads the first card by a layout of the current version with the given fields, once it has been
// through the database.
func withFormerNames(t *testing.T, markup string, fields []cards.Field, stored cards.Layout, names ...string) gjson.Result {
	t.Helper()
	page := parse(t, markup)
	list := cards.Candidates(page, ".card")[0]
	layout := list.Layout()
	if fields != nil {
		layout.Fields = fields
	}
	text, err := json.Marshal(layout.WithFormerNames(names, stored, page, list.Cards))
	if err != nil {
		t.Fatal(err)
	}
	return gjson.Parse(read(t, new(decoded(t, string(text))), page)[0])
}

func TestAFormerNameAddsItsColumn(t *testing.T) {
	for name, want := range map[string]string{"cost": "10.50", "unit": "AED", "price": "AED 10.50", "absent": ""} {
		row := withFormerNames(t, dirhams, nil, cards.Layout{}, "title", name, name)
		if row.Get(name).Str != want || row.Get("price").Str != "AED 10.50" || row.Get("cost").Exists() != (name == "cost") {
			t.Errorf("%s: got %s", name, row)
		}
	}
}

func TestAPositionalNameMeansTheSameInBothVersions(t *testing.T) {
	const markup = `{{range 4}}<div class=card><h3>Hat {{.}}</h3><p>Maker {{.}}</p><div>Town {{.}}</div></div>{{end}}`
	fields := []cards.Field{{Name: "title", Place: "h3"}, {Name: "maker", Place: "p"}, {Name: "text", Place: "div"}}
	if row := withFormerNames(t, markup, fields, cards.Layout{}, "text"); row.Get("text").Str != "Maker 0" || row.Get("text_3").Str != "Town 0" {
		t.Errorf("a fresh site gives %s", row)
	}
	if row := withFormerNames(t, markup, fields, cards.Layout{Version: 2, Fields: fields}, "text"); row.Get("text").Str != "Town 0" {
		t.Errorf("a stored site gives %s", row)
	}
}

func TestAProfileKeepsTheLinkThatItWasWrittenFor(t *testing.T) {
	const markup = `{{range 4}}<div class=card><h3><a href="/hat/{{.}}">Hat {{.}}</a></h3><a href="/talk/{{.}}">Talk</a></div>{{end}}`
	fields := []cards.Field{{Name: "title", Place: "h3"}, {Name: "url", Place: "a@href"}}
	for want, names := range map[string][]string{"/hat/0": {"url"}, "/talk/0": nil} {
		if got := withFormerNames(t, markup, fields, cards.Layout{}, names...).Get("url").Str; got[len(got)-len(want):] != want {
			t.Errorf("with the names %q, url is %s", names, got)
		}
	}
}

func TestAnActionKeepsItsPlaceAmongTheFormerNames(t *testing.T) {
	const markup = `{{range 4}}<div class=card><h3>Hat {{.}}</h3><p>Edit</p><div>Town {{.}}</div></div>{{end}}`
	if row := withFormerNames(t, markup, nil, cards.Layout{}, "text_2"); row.Get("text_2").Str != "Town 0" {
		t.Errorf("got %s", row)
	}
}
