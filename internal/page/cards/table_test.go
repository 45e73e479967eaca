package cards_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// recordsOf finds the list of a page, and reads it as a run would.
func recordsOf(t *testing.T, text string) (records []string) {
	t.Helper()
	page := parse(t, text)
	layout := learn(t, page)
	layout.Alike = true
	found, _, err := layout.Cards(page, true)
	if err != nil {
		t.Fatal(err)
	}
	found, _ = layout.AssembleAll(found, nil)
	for _, card := range found {
		records = append(records, layout.Read(page, card))
	}
	return records
}

// wantValues checks some of a record's fields, given as name=value with "|" between them.
func wantValues(t *testing.T, record, fields string) {
	t.Helper()
	for field := range strings.SplitSeq(fields, "|") {
		if name, want, _ := strings.Cut(field, "="); gjson.Get(record, name).String() != want {
			t.Errorf("%s is not %q in %s", name, want, record)
		}
	}
}

func TestEachValueHasTheHeadingAboveIt(t *testing.T) {
	const body = `{{range 5}}<tr><td>Cable {{.}}<td>1{{.}}<td>2{{.}}</tr>{{end}}`
	for name, test := range map[string]struct{ page, want string }{
		"two header rows": {
			`<table><tr><th colspan=3>Stock<tr><th rowspan=2>Part<th colspan=2>Weight<tr><th>Net<th>Gross` + body + `</table>`,
			"part=Cable 0|weight_net=10|weight_gross=20",
		},
		"a row of filters": {
			`<table><thead><tr><th>Part<th>Net<th>Gross<tr><td><select><option>All</select><td><td></thead>` + body + `</table>`,
			"part=Cable 0|net=10|gross=20",
		},
		"controls": {
			`<table><tr><th>Part (<a href="?all=1">Expand</a>)<th><a href="?by=net">Net</a><th>Gross <button>Filter</button>` + body + `</table>`,
			"part=Cable 0|net=10|gross=20",
		},
		"texts for screen readers": {
			`<table><tr><th>Part<span class=sr-only> (Click to sort)</span><th>▲<span class=sr-only>Net</span><th>Gross in <a href=/kg>kg</a>` + body + `</table>`,
			"part=Cable 0|net=10|gross_in_kg=20",
		},
		"a span that is stated twice": {
			`<table><tr><th rowspan=2>Part<th colspan=2 aria-colspan=2>Weight<tr><th>Net<th>Gross` + body + `</table>`,
			"part=Cable 0|weight_net=10|weight_gross=20",
		},
		"plain cells": {`<table><tr><td><b>Part</b><td><b>Net</b><td><b>Gross</b>` + body + `</table>`, "part=Cable 0|net=10|gross=20"},
		"a table of its own": {
			`<div><table><tr><th>Part<th>Net<th>Gross<th></table></div><div><table>` + body + `</table></div>`,
			"part=Cable 0|net=10|gross=20",
		},
		"symbols and scripts": {`<table><tr><th>Товар<th>№<th>%` + body + `</table>`, "товар=Cable 0|number=10|percent=20"},
		"an icon":             {`<table><tr><th>Part<th><img src=v.png alt=Views><th>Gross` + body + `</table>`, "views=10"},
		"labels on cells": {
			`<table>{{range 5}}<tr><th scope=row data-label=Part>Cable {{.}}<td data-label="Net weight">1{{.}}</tr>{{end}}</table>`,
			"part=Cable 0|net_weight=10",
		},
		"roles": {
			`<div role=grid><div><div role=row><div role=columnheader>Part</div><div role=columnheader>Net</div></div></div>
			<div class=body>{{range 5}}<div role=row class=r><div role=gridcell>Cable {{.}}</div><div role=gridcell>1{{.}}</div></div>{{end}}</div></div>`,
			"part=Cable 0|net=10",
		},
	} {
		t.Run(name, func(t *testing.T) {
			records := recordsOf(t, test.page)
			if len(records) != 5 {
				t.Fatalf("got %q", records)
			}
			wantValues(t, records[0], test.want)
		})
	}
}
