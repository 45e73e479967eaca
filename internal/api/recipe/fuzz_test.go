package recipe_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

func FuzzRead(f *testing.F) {
	seeds := []struct{ recipe, body string }{
		{"records: $.items, count: [{at: query.n, by: offset}], total: $.total, more: $.more", `{"items":[{"id":1,"name":"Hat"},null],"total":"1,200","more":true}`},
		{"records: $.edges, unwrap: $.node, carry: [{at: query.after, from: last.cursor}]", `{"edges":[{"cursor":"c","role":"r","node":{"id":1}}],"errors":[]}`},
		{`records: "$.days[*].items", except: $.ad, carry: [{at: query.t, from: last.at, as: unix}]`, `cb({"days":[{"items":[{"ad":1},{"at":"2026-01-01 10:00:00"}]}]})`},
		{ordered + ", carry: [{at: url, from: $.next}]", `{"ids":[2,1],"by":{"1":{"id":1},"2":"{\"n\":2}"},"next":"/api?p=2"}`},
		{"records: $.rows, columns: [name], carry: [{at: query.c, from: $.next, part: c}]", `{"rows":[["<a href=/1>Hat</a>",5]],"next":"/api?c=x"}`},
		{inPage + ", carry: [{at: url, from: html.next}]", `<html><p>1-2 of 9</p><ul id=list><li><b>Hat</b><li><b>Cap</b></ul><a href="?page=2">Next</a>`},
		{inFragment + ", records: $.html, carry: [{at: query.c, from: html.@data-c}]", `{"html":["<li data-c=7><b>Hat</b></li>"]}`},
		{"records: $.scripts.ItemList.itemListElement, unwrap: $.item", `<html><script type="application/ld+json">{"@type":"ItemList","itemListElement":[{"item":{"name":"Hat"}}]}</script>`},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), seed.body)
	}
	f.Fuzz(func(t *testing.T, which uint8, body string) {
		r := written(t, seeds[int(which)%len(seeds)].recipe)
		batch, err := r.Read(recipe.Position{}, answer(body))
		if err != nil {
			return
		}
		for _, fields := range batch.Records {
			if !gjson.Valid(fields) || !gjson.Parse(fields).IsObject() {
				t.Errorf("the record %q is no object", fields)
			}
		}
		records, _ := record.Choose(batch.Records, batch.Form, nil, false).Identify(batch.Records, batch.Form)
		for i, raw := range batch.Raws() {
			if records[i].Key == "" {
				t.Errorf("%v has no key", raw)
			}
		}
		if batch.Next != nil {
			_, _ = r.Ask(*batch.Next, nil) // it may refuse an address, but not panic
		}
	})
}
