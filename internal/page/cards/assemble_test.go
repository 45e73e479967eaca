package cards_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/cards"
)

// textsOf returns a record's texts as a set, for the values whose names are guesses.
func textsOf(record string) map[string]bool {
	texts := map[string]bool{}
	for _, field := range gjson.Parse(record).ForEach {
		for _, v := range field.Array() {
			texts[v.String()] = true
		}
	}
	return texts
}

func TestARecordTakesWhatIsDrawnWithItsCard(t *testing.T) {
	const head = `<table><tr><th>Part<th>Size<th>Depot</tr>`
	for name, test := range map[string]struct {
		page  string
		count int
		// These describe the last record.
		named string
		shows []string
		lacks string
	}{
		"rowspan": {
			page:  head + `{{range 3}}<tr><td rowspan=2>Cable {{.}}<td>S{{.}}<td rowspan=2>Town {{.}}<tr><td>L{{.}}{{end}}</table>`,
			count: 6, named: "part=Cable 2|size=L2|depot=Town 2",
		},
		"colspan": {
			page:  head + `{{range 4}}<tr><td>Cable {{.}}<td>S{{.}}<td>Town {{.}}{{end}}<tr><td colspan=2>Plug<td>Port</table>`,
			count: 5, named: "part=Plug|size=|depot=Port",
		},
		"two rows and a spacer": {
			page: `<table>{{range 5}}<tr class=story><td>{{.}}.<td><a href=/s/{{.}}>Story {{.}}</a>
				<tr><td><td><span class=score>1{{.}} points</span> <a class=user href=/u/{{.}}>ann{{.}}</a><tr class=gap>{{end}}
				<tr><td><td><a href=?p=2>More</a></table>`,
			count: 5, shows: []string{"Story 4", "14 points", "ann4"}, lacks: "More",
		},
		"two rows without classes": {
			page:  `<table>{{range 5}}<tr><td>Case {{.}}<td>A-{{.}}<td>Open<tr><td>Judge {{.}}<td colspan=2>Room {{.}}{{end}}</table>`,
			count: 5, shows: []string{"Case 4", "Judge 4", "Room 4"},
		},
		"a note on some rows": {
			page:  head + `{{range 7}}<tr><td>Cable {{.}}<td>S{{.}}<td>Town{{if eq . 1 6}}<tr><td colspan=3>Sold by the metre, {{.}} left{{end}}{{end}}</table>`,
			count: 7, named: "part=Cable 6", shows: []string{"Sold by the metre, 6 left"},
		},
		"folders among files": {
			page: head + `{{range 9}}<tr>{{if eq . 2 5 8}}<td colspan=3><a href=/f/{{.}}>Folder {{.}}</a>
				{{else}}<td><a href=/f/{{.}}>File {{.}}</a><td>{{.}}K<td>Town {{.}}{{end}}{{end}}</table>`,
			count: 9, shows: []string{"Folder 8"}, lacks: "File 7",
		},
		"records with one value": {
			page:  head + `{{range 9}}<tr>{{if eq . 2 5 8}}<td></td><td>S{{.}}<td>{{else}}<td>Cable {{.}}<td>S{{.}}<td>Town {{.}}{{end}}{{end}}</table>`,
			count: 9, named: "part=|size=S8",
		},
		"terms": {
			page:  `<dl>{{range 5}}<dt>Paper {{.}}<dd>On the matter of case {{.}}, at length{{end}}</dl>`,
			count: 5, named: "title=Paper 4", shows: []string{"On the matter of case 4, at length"},
		},
		"headings with paragraphs": {
			page: `<main>{{range 5}}<h3><a href=/n/{{.}}>News {{.}}</a></h3><p class=by>Ann {{.}}</p><p>Text {{.}}</p>{{end}}
				<p><a href=?p=2>Next</a></p></main>`,
			count: 5, shows: []string{"News 4", "Ann 4", "Text 4"}, lacks: "Next",
		},
		"rows under days": {
			page:  head + `{{range $d := 3}}<tr><td colspan=3>2026-03-1{{$d}}{{range 3}}<tr><td>Cable {{$d}}{{.}}<td>S<td>Town {{.}}{{end}}{{end}}</table>`,
			count: 9, named: "part=Cable 22|date=2026-03-12", lacks: "2026-03-11",
		},
		"a first page with one group": {
			page:  head + `<tr><td colspan=3><b>Copper</b>{{range 5}}<tr><td>Cable {{.}}<td>S<td>Town {{.}}{{end}}</table>`,
			count: 5, named: "part=Cable 4|group=Copper",
		},
		"a title above the header": {
			page:  `<table><tr><td colspan=2><b>Stock</b><tr><th>Part<th>Depot{{range 5}}<tr><td>Cable {{.}}<td>Town {{.}}{{end}}</table>`,
			count: 5, named: "part=Cable 4", lacks: "Stock",
		},
		"lists under headings": {
			page: `<main>{{range $d := 3}}<h2>Hall {{$d}}</h2><ul>{{range 3}}<li><a href=/t/{{$d}}{{.}}>Talk {{$d}}{{.}}</a>
				<span class=by>Ann {{.}}</span>{{end}}</ul>{{end}}</main>`,
			count: 9, named: "title=Talk 22|group=Hall 2",
		},
		"a directory index": {
			page:  "<pre><a href=../>../</a>\n{{range 5}}<a href=f{{.}}.zip>f{{.}}.zip</a>     0{{.}}-Mar-2026 10:00    1{{.}}K\n{{end}}</pre>",
			count: 5, named: "title=f4.zip|date=04-Mar-2026 10:00|size=14K",
		},
		"indented lines": {
			page:  "<pre>{{range 5}}<a href=/o/{{.}}>Opinion {{.}}</a>  2026-03-1{{.}}\n   Court of Town {{.}}\n\n{{end}}End of list\n</pre>",
			count: 5, named: "date=2026-03-14", shows: []string{"Court of Town 4"}, lacks: "End of list",
		},
		"a header that is repeated": {
			page:  `<table>{{range $d := 2}}<tr><td><b>Part</b><td><b>Net</b>{{range 7}}<tr><td>Cable {{$d}}{{.}}<td>1{{.}}{{end}}{{end}}</table>`,
			count: 14, named: "part=Cable 16|net=16",
		},
		"lines": {
			page:  `<p>{{range 5}}2026-03-1{{.}} <a href=/m/{{.}}>Minutes {{.}}</a> - 1{{.}} pages<br>{{end}}</p>`,
			count: 5, named: "title=Minutes 4|date=2026-03-14", shows: []string{"14 pages"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			records := recordsOf(t, test.page)
			if len(records) != test.count {
				t.Fatalf("got %d records: %s", len(records), records)
			}
			last := records[len(records)-1]
			if test.named != "" {
				wantValues(t, last, test.named)
			}
			for _, text := range test.shows {
				if !textsOf(last)[text] {
					t.Errorf("%s lacks %q", last, text)
				}
			}
			if test.lacks != "" && textsOf(last)[test.lacks] {
				t.Errorf("%s has %q", last, test.lacks)
			}
		})
	}
}

func TestVersion1ReadsOnlyTheCard(t *testing.T) {
	page := parse(t, `<table>{{range 3}}<tr><td colspan=2>2026-03-1{{.}}<tr class=r><td rowspan=2>Cable {{.}}<td>S{{.}}<tr class=r><td>L{{.}}{{end}}</table>`)
	list := cards.Candidates(page, "tr.r")[0]
	layout := list.Layout().MergeStored(cards.Layout{Card: "tr.r", Fields: []cards.Field{{Name: "text", Place: "td"}}}, list.Cards)
	assembled, _ := layout.AssembleAll(list.Cards, nil)
	if got := layout.Read(page, assembled[1]); got != `{"text":"L0"}` {
		t.Errorf("got %s", got)
	}
}

func TestALayoutOfSecondRowsIsNotMergedIntoOneOfWholeRecords(t *testing.T) {
	page := parse(t, `<table>{{range 5}}<tr class=story><td>{{.}}.<td><a href=/s/{{.}}>Story {{.}}</a><tr class=by><td><td>By Ann {{.}}{{end}}</table>`)
	list := cards.Find(page)[0]
	for _, selector := range []string{"tr.by", "tr"} {
		stored := cards.LearnVersion1(selector, cards.Candidates(page, selector)[0].Cards)
		layout := list.Layout().MergeStored(stored, list.Cards)
		assembled, _ := layout.AssembleAll(list.Cards, nil)
		if got := layout.Read(page, assembled[0]); !strings.Contains(got, "Story 0") || !strings.Contains(got, "Ann 0") {
			t.Errorf("after %s, got %s", selector, got)
		}
	}
}
