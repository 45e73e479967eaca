package drain

import (
	"context"
	"strconv"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

func TestHints(t *testing.T) {
	only := func(records, total int, hints recipe.Hints) script {
		a := batch(upTo(records)...).of(total).says(recipe.NoMore)
		a.Hints = hints
		return script{pages: pages{1: {a}}, lastPage: 1}
	}
	facets := func(sum int) recipe.Hints { return recipe.Hints{FacetSum: sum} }
	runCases(t, map[string]ruleCase{
		"facets that count past a round total": {cause: cause.Total, ids: upTo(200), script: only(200, 200, facets(230))},
		"facets that make up a round total":    {ids: upTo(200), script: only(200, 200, facets(200))},
		"facets that ignore the filter":        {ids: upTo(173), script: only(173, 173, facets(230))},
		"objects that were left out":           {cause: cause.Shape, ids: upTo(3), script: only(3, 0, recipe.Hints{LeftOut: 1})},
		"objects that the total leaves out":    {ids: upTo(3), script: only(3, 3, recipe.Hints{LeftOut: 1})},
	})
}

func TestACursorThatIsHandedOnForEver(t *testing.T) {
	withTokens := func(browser *script, batches ...answer) script {
		s := script{pages: pages{}, browser: browser}
		for page := range 100 {
			a := batch()
			if page < len(batches) {
				a = batches[page]
			}
			s.pages[page+1] = []answer{a.cursor(strconv.Itoa(page))}
		}
		return s
	}
	shown := func(showsEnd bool) *script {
		a := batch(upTo(4)...).says(recipe.NoMore)
		a.ShowsEnd = showsEnd
		return &script{pages: pages{1: {a}}, lastPage: 1}
	}
	runCases(t, map[string]ruleCase{
		"after a short batch":      {ids: upTo(3), script: withTokens(nil, batch(1, 2), batch(3))},
		"short of the total":       {cause: cause.Stuck, ids: upTo(3), script: withTokens(nil, batch(1, 2).of(9), batch(3))},
		"after a full batch":       {cause: cause.Stuck, ids: upTo(4), script: withTokens(nil, batch(1, 2), batch(3, 4))},
		"the page shows its end":   {ids: upTo(4), passes: 2, script: withTokens(shown(true), batch(1, 2), batch(3, 4))},
		"the page only goes quiet": {cause: cause.Total, ids: upTo(4), passes: 2, script: withTokens(shown(false), batch(1, 2), batch(3, 4))},
	})
}

// A lastMove is a page whose only move brings a full answer, and ends the list.
type lastMove struct {
	Page
	claim    recipe.Claim
	showsEnd bool
}

func (lastMove) Load(context.Context) (source.Batch, error) { return source.Batch{}, nil }
func (lastMove) ReadsCards() bool                           { return false }
func (lastMove) KeepEvidence(context.Context)               {}

func (m lastMove) Move(_ context.Context, isLast func(source.FeedAnswer) bool) (source.Move, error) {
	isLast(source.FeedAnswer{Claim: m.claim, Full: true, PagingKnown: true})
	return source.Move{Records: titled(1, 2), NewRecords: 2, NewCards: 2, Exhausted: true, ShowsEnd: m.showsEnd}, nil
}

func TestAPageThatShowsItsEndOutranksOnlyACursor(t *testing.T) {
	for page, want := range map[lastMove]recipe.Claim{
		{claim: recipe.Cursor, showsEnd: true}: recipe.NoMore,
		{claim: recipe.Cursor}:                 recipe.More,
		{claim: recipe.More, showsEnd: true}:   recipe.More,
	} {
		if got, err := FromPage(page).Next(t.Context(), source.Start); err != nil || got.Claim != want {
			t.Errorf("%+v: got the claim %d, %v; want %d", page, got.Claim, err, want)
		}
	}
}
