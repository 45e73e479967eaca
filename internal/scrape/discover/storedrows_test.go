package discover

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/netcapture"
)

func TestASiteThatWasStoredFromItsCardsKeepsThem(t *testing.T) {
	t.Parallel()
	const flattened, plain = `[[1,3],{"name":2},"Sencha",{"name":4},"Assam"]`, `[{"name":"Sencha"},{"name":"Assam"}]`
	fromCards, fromAPI := &source.Plan{Mode: source.Browser}, &source.Plan{Mode: source.API, Recipe: &recipe.Recipe{}}
	keyedBy := func(field jsonpath.Path) *source.Plan {
		return &source.Plan{Mode: source.Browser, Scheme: record.Scheme{Form: record.Card, Key: []jsonpath.Path{field}}}
	}
	s := newShop(t, servedPages(""))
	for name, c := range map[string]struct {
		answer string
		stored *source.Plan
		mode   source.Mode
		want   bool
	}{
		"stored from cards":   {flattened, fromCards, source.Auto, true},
		"new":                 {flattened, nil, source.Auto, false},
		"stored from the API": {flattened, fromAPI, source.Auto, false},
		"--mode api":          {flattened, fromCards, source.API, false},
		"key in the objects":  {plain, keyedBy("$.title"), source.Auto, false},
		"key only on cards":   {plain, keyedBy("$.room"), source.Auto, true},
		"plain JSON":          {plain, fromCards, source.Auto, false},
	} {
		f := s.finder("/list")
		f.Stored, f.Mode = c.stored, c.mode
		feed := infer.Best(infer.Evidence{Calls: []netcapture.Call{{Kind: netcapture.XHR, URL: s.url + "/api", Status: 200, Body: []byte(c.answer)}}})
		if feed != nil {
			feed.Bindings = []bind.Binding{{Field: "title", Path: "$.name"}}
		}
		if got := f.mustKeepCards(feed); feed == nil || got != c.want {
			t.Errorf("%s: got %v for the feed %v", name, got, feed)
		}
	}
}
