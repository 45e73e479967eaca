package recipe_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

const (
	inPage     = `cards: {card: "#list > li", fields: [{name: title, place: b}]}`
	inFragment = inPage + `, base: "` + site + `"`
	ordered    = "records: $.by, keyed: true, order: $.ids"
)

func TestRecords(t *testing.T) {
	for _, c := range []struct{ recipe, body, want string }{
		{"records: $", `[{"id":9007199254740993},null,{"id":2}]`, `{"id":9007199254740993} {"id":2}`},
		{`records: "$.days[*].items"`, `{"days":[{"items":[{"id":1}]},{"items":[{"id":2}]}]}`, `{"id":1} {"id":2}`},
		{"records: $.d.items", `{"d":"{\"items\":[{\"id\":1}]}"}`, `{"id":1}`},
		{"records: $.edges, unwrap: $.node", `{"edges":[{"cursor":"c","role":"r","node":{"id":1}}]}`, `{"id":1,"role":"r"}`},
		{"records: $.hits, unwrap: $._source", `{"timed_out":false,"hits":[{"_id":"a","_score":1,"_source":{"n":1}}]}`, `{"n":1,"_id":"a"}`},
		{"records: $, keyed: true", `{"7":{"n":1},"8":{"sku":8}}`, `{"n":1,"id":"7"} {"sku":8}`},
		{ordered, `{"ids":[2,1],"by":{"1":{"id":1},"2":{"id":2}}}`, `{"id":2} {"id":1}`},
		{"records: $, except: $.next", `[{"id":1},{"next":"c"}]`, `{"id":1}`},
		{"records: $, columns: [name], base: " + site, `[["<a href=/1>Hat</a>",5]]`, `{"name":"Hat","name_url":"https://shop.test/1","column_2":5}`},
		{"records: $.items", `{"items":[{"id":1,"stock":null}],"errors":[{"path":["stock"]}]}`, `{"id":1,"stock":null}`},
		{inPage, `<html><li><b>Menu</b></li><ul id=list><li><b>Hat</b></ul>`, `{"title":"Hat"}`},
		{inPage, `<?xml version="1.0"?><html><li><b>Menu</b></li><ul id=list><li><b>Hat</b></ul>`, `{"title":"Hat"}`},
		{inFragment, `<li><b>Hat</b><li><b>Cap</b>`, `{"title":"Hat"} {"title":"Cap"}`},
		{inFragment, `<turbo-stream action=append><template><li><b>Hat</b></li></template></turbo-stream>`, `{"title":"Hat"}`},
		{inFragment + ", records: $.html", `{"html":["<li><b>Hat</b></li>","<li><b>Cap</b></li>"]}`, `{"title":"Hat"} {"title":"Cap"}`},
		{"records: $.scripts.ItemList.itemListElement, unwrap: $.item",
			`<html><script type="application/ld+json">{"@type":"ItemList","itemListElement":[{"position":1,"item":{"name":"Hat"}}]}</script>`, `{"name":"Hat","position":1}`},

		// Empty batches.
		{"records: $.items", `{"items":null,"error":null}`, ""},
		{"records: $.items", `{"items":[],"errors":[ ],"error":"","err":0}`, ""},
		{"records: $.items, more: $.more", `{"more":false}`, ""},
		{`records: "$.days[*].items"`, `{"days":[ ]}`, ""},
		{ordered, `{"ids":[],"by":{}}`, ""},
		{inFragment, " \n", ""},
		{inPage, "<html><p>No results found</p>", ""},
	} {
		batch, err := written(t, c.recipe).Read(recipe.Position{}, answer(c.body))
		if got := strings.Join(batch.Records, " "); err != nil || got != c.want {
			t.Errorf("%s in %s: got %s, %v", c.recipe, c.body, got, err)
		}
	}
}

// A layout without a charset is that of a stored site, whose keys must stay as they are.
func TestLinksOnAPageInALegacyCharset(t *testing.T) {
	page := answer("<html><meta charset=windows-1251><ul><li><a href='/hat?c=\xff'>Hat</a></ul><a rel=next href='/?q=\xff&p=2'>Next</a>")
	for charset, want := range map[string]string{"windows-1251": "/hat?c=%FF", "''": "/hat?c=%D1%8F"} {
		r := written(t, "carry: [{at: url, from: html.next}], cards: {card: li, fields: [{name: url, place: a@href}], charset: "+charset+"}")
		batch, err := r.Read(recipe.Position{}, page)
		if err != nil || batch.Next == nil || !strings.HasSuffix(batch.Next.Carried[0], "/?q=%FF&p=2") {
			t.Fatalf("%s: the next position is %v, %v", charset, batch.Next, err)
		}
		raw := batch.Raws()[0]
		stored, err := dom.ParseFragment(raw.HTML, raw.Base)
		if err != nil || !strings.Contains(raw.Card, want) || stored.Resolve(stored.Find("a").AttrOr("href", "")).RequestURI() != want {
			t.Errorf("%s: got %+v, want a link to %s", charset, raw, want)
		}
	}
}

// Each of these would end a list early, or leave a gap in it, if it were taken for a batch.
func TestAnswersThatAreNoBatch(t *testing.T) {
	for _, c := range []struct{ recipe, body string }{
		{"records: $.items", ``},
		{"records: $.items", `{}`},
		{"records: $.items", `<html>Back soon`},
		{"records: $.items", `{"items":"none"}`},
		{"records: $.items", `{"items":[1,2]}`},
		{"records: $.items", `{"items":[{"id":1},{"id"`},
		{"records: $.items", `{"items":[],"error":"busy"}`},
		{"records: $.items", `{"items":[],"error":-1}`},
		{"records: $.items", `{"items":null,"success":false}`},
		{"records: $.items, total: $.total", `{"total":0,"status":503}`},
		{"records: $.errors_by_day", `{"errors_by_day":[],"error":"busy"}`},
		{"records: $.data.items", `{"data":{"items":null},"errors":[{"message":"busy"}]}`},
		{"records: $.edges, unwrap: $.node", `{"edges":[{"node":null}],"errors":[{"message":"busy"}]}`},
		{"records: $.hits.hits", `{"timed_out":true,"hits":{"hits":[{"id":1}]}}`},
		{"records: $, keyed: true", `{"error":{"code":5}}`},
		{ordered, `{"by":{"1":{"id":1}}}`},
		{ordered, `{"ids":[1,2],"by":{}}`},
		{inPage, ``},
		{inPage, `<html><div id=app></div>`},
		{inFragment, `<p>Something went wrong</p>`},
		{inFragment + ", records: $.html", `{"html":"","success":false}`},
	} {
		if batch, err := written(t, c.recipe).Read(recipe.Position{}, answer(c.body)); cause.Of(err) != cause.Shape {
			t.Errorf("%s in %s: got %s, %v", c.recipe, c.body, batch.Records, err)
		}
	}
}

func TestAnswersPastALimit(t *testing.T) {
	deep := strings.Repeat("<div>", 600)
	for _, c := range []struct{ recipe, body, want string }{
		{"records: $", "[" + strings.Repeat("{},", 1_000_000) + "{}]", "1 million records"},
		{inPage, deep, "512 elements deep"},
		// Its next link would seem to be missing.
		{"records: $.scripts.all, carry: [{at: url, from: html.next}]", `<html><script type="application/json" id="all">[{"id":1}]</script>` + deep, "512 elements deep"},
	} {
		_, err := written(t, c.recipe).Read(recipe.Position{}, answer(c.body))
		if cause.Of(err) != cause.TooLarge || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), site) || hint.Of(err) == "" {
			t.Errorf("%s: %v", c.recipe, err)
		}
	}
}
