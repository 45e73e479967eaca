package discover

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/netcapture"
)

func TestASiteThatWasStoredFromItsCardsKeepsThem(t *testing.T) {
	t.Parallel()
	const flattened, plain = `[[1,3],{"name":2},"Sencha",{"name":4},"Assam"]`, `[{"name":"Sencha"},{"name":"Assam"}]`
	fromCards, fromAPI := &source.Plan{Mode: source.Browser}, &source.Plan{Mode: source.API, Recipe: &recipe.Recipe{}}
	fromServedCards := &source.Plan{Mode: source.HTTP, Recipe: &recipe.Recipe{Reading: recipe.Reading{Cards: &cards.Layout{}}}}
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
		"plain JSON":          {plain, fromCards, source.Auto, true},
		"rebuilt site":        {plain, fromServedCards, source.Auto, false},
	} {
		f := s.finder("/list")
		f.Stored, f.Mode = c.stored, c.mode
		feed := infer.Best(infer.Evidence{Calls: []netcapture.Call{{Kind: netcapture.XHR, URL: s.url + "/api", Status: 200, Body: []byte(c.answer)}}})
		if got := f.mustKeepCards(feed); feed == nil || got != c.want {
			t.Errorf("%s: got %v for the feed %v", name, got, feed)
		}
	}
}
