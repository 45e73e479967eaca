package cards_test

import (
	"encoding/json"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/cards"
)

// firstRecord reads the first card with the layout that layoutFor gives for the list.
func firstRecord(t *testing.T, card string, layoutFor func(cards.List) cards.Layout) string {
	t.Helper()
	page := parse(t, `<table>`+card+`</table>`)
	return read(t, new(layoutFor(cards.Candidates(page, ".card")[0])), page)[0]
}

func decoded(t *testing.T, text string) (layout cards.Layout) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &layout); err != nil {
		t.Fatal(err)
	}
	return layout
}

const (
	dirhams = `{{range 4}}<div class=card><h3>Hat {{.}}</h3><p class=cost><span class=unit>AED</span> 1{{.}}.50</p><i>1{{.}} de mayo de 2024</i></div>{{end}}`
	// dirhamsStored is the layout that version 1 learns from those cards.
	dirhamsStored = `{"card":".card","fields":[{"name":"title","place":"h3"},{"name":"cost","place":"p.cost"},` +
		`{"name":"unit","place":"p.cost > span.unit"},{"name":"text","place":"i"}]}`
)

func TestALayoutReadsByItsOwnVersion(t *testing.T) {
	const (
		version1 = `{"title":"Hat 0","cost":"10.50","unit":"AED","text":"10 de mayo de 2024"}`
		version2 = `{"title":"Hat 0","price":"AED 10.50","date":"10 de mayo de 2024"}`
	)
	for stored, want := range map[string]string{dirhamsStored: version1, `{"card":".card"}`: version1, `{"card":".card","version":2}`: version2} {
		if got := firstRecord(t, dirhams, func(cards.List) cards.Layout { return decoded(t, stored) }); got != want {
			t.Errorf("%s: got %s", stored, got)
		}
	}
	if got := firstRecord(t, dirhams, cards.List.Layout); got != version2 {
		t.Errorf("a fresh layout gives %s", got)
	}
}

func TestThePriceIsTheAmountAndNotItsCaption(t *testing.T) {
	got := firstRecord(t, `{{range 4}}<div class=card><h3>Hat {{.}}</h3><p class=price><b>US $1{{.}}{{if not .}}-15{{end}}</b> / Lot{{if .}}s{{end}}</p></div>{{end}}`,
		cards.List.Layout)
	if want := `{"title":"Hat 0","price":"US $10-15","unit":"Lot"}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestMergeStored(t *testing.T) {
	for _, c := range []struct{ name, stored, cards, want string }{
		{"values that are now named and split otherwise", dirhamsStored, dirhams,
			`{"title":"Hat 0","cost":"10.50","unit":"AED","text":"10 de mayo de 2024"}`},
		{"a currency that was template, and is now read as part of the price",
			`{"fields":[{"name":"title","place":"h3"},{"name":"","place":"p.cost"},{"name":"amount","place":"p.cost > span.amount"}]}`,
			`{{range 4}}<div class=card><h3>Hat {{.}}</h3><p class=cost>AED <span class=amount>1{{.}}.50</span></p></div>{{end}}`,
			`{"title":"Hat 0","amount":"10.50"}`},
		{"a new place whose fresh name is in use",
			`{"fields":[{"name":"title","place":"b"}]}`, `{{range 4}}<div class=card><h3>Hat {{.}}</h3><b>Maker {{.}}</b></div>{{end}}`,
			`{"title":"Maker 0","title_2":"Hat 0"}`},
		{"a field that has moved",
			`{"fields":[{"name":"title","place":"h2"},{"name":"maker","place":"b"}]}`, `{{range 4}}<div class=card><h3>Hat {{.}}</h3><b>Maker {{.}}</b></div>{{end}}`,
			`{"maker":"Maker 0","title":"Hat 0"}`},
		{"a stored field in further markup",
			`{"fields":[{"name":"title","place":"h3"},{"name":"cost","place":"b"}]}`,
			`{{range 4}}<div class=card><h3>Hat {{.}}</h3>{{if .}}<b>£{{.}}</b>{{else}}<ins>£9</ins>{{end}}</div>{{end}}`,
			`{"title":"Hat 0","cost":"£9"}`},
		{"template text that has become data",
			`{"fields":[{"name":"title","place":"h3"},{"name":"","place":"i.note"}]}`, `{{range 4}}<div class=card><h3>Hat {{.}}</h3><i class=note>Only {{.}}</i></div>{{end}}`,
			`{"title":"Hat 0","note":"Only 0"}`},
		{"a table with a column put in",
			`{"fields":[{"name":"name","place":"td"},{"name":"age","place":"td:nth-of-type(2)"}]}`,
			`<tr><th>Name<th>Town<th>Age{{range 4}}<tr class=card><td>Ann {{.}}<td>Town {{.}}<td>3{{.}}{{end}}`,
			`{"name":"Ann 0","town":"Town 0","age":"30"}`},
		{"nothing stored", `{}`, dirhams, `{"title":"Hat 0","price":"AED 10.50","date":"10 de mayo de 2024"}`},
	} {
		// A site is discovered again and again, so a second merge must change nothing.
		once := func(list cards.List) cards.Layout { return list.Layout().MergeStored(decoded(t, c.stored), list.Cards) }
		twice := func(list cards.List) cards.Layout { return list.Layout().MergeStored(once(list), list.Cards) }
		if first, second := firstRecord(t, c.cards, once), firstRecord(t, c.cards, twice); first != c.want || second != c.want {
			t.Errorf("%s: got %s, and then %s", c.name, first, second)
		}
	}
}
