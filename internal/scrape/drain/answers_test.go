package drain

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

func (a answer) with(facts source.Answer) answer { a.Answer = facts; return a }

func TestWhatAnswersHaveShownOutlastsAKill(t *testing.T) {
	keyless := source.Answer{Keyless: cause.Shape.Errorf("no keys"), LacksProfileKey: true}
	for name, c := range map[string]struct {
		first, second source.Answer
		want          cause.Cause
	}{
		"a cut page":                       {source.Answer{Closed: true}, source.Answer{Unclosed: true}, cause.Network},
		"pages that never close":           {source.Answer{Unclosed: true}, source.Answer{Unclosed: true}, ""},
		"a button in place of the link":    {source.Answer{}, source.Answer{HasButton: true}, cause.Stuck},
		"a button on every page":           {source.Answer{HasButton: true}, source.Answer{HasButton: true}, ""},
		"a key that goes missing":          {source.Answer{}, keyless, cause.Shape},
		"a profile's key that never comes": {keyless, keyless, ""},
	} {
		for _, kills := range [][]int{nil, {1}} {
			s := &script{chain: true, lastPage: 2, pages: pages{1: {batch(1, 2).says(recipe.Linked).with(c.first)}, 2: {batch(3).says(recipe.NoMore).with(c.second)}}}
			if got := drainScript(t, s, &Budget{}, kills...); got.Cause != c.want {
				t.Errorf("%s, killed at %v: got %+v, want the cause %q", name, kills, got.Outcome, c.want)
			}
		}
	}
}

func TestAPageThatShowsEmptyEndsTheList(t *testing.T) {
	got := drainScript(t, &script{lastPage: 1, rest: answer{Batch: source.Batch{ShowsEmpty: true}}}, &Budget{})
	if got.want(t, verdict.Complete, ""); got.Ended != EndedEmpty {
		t.Errorf("it ended as %q", got.Ended)
	}
}

func TestWhatAFeedAnswerClaims(t *testing.T) {
	for answer, want := range map[source.FeedAnswer]recipe.Claim{
		{Claim: recipe.NoMore}:                                                  recipe.Unsaid,
		{Claim: recipe.NoMore, PagingKnown: true}:                               recipe.NoMore,
		{Claim: recipe.Cursor, PagingKnown: true}:                               recipe.Cursor,
		{Claim: recipe.Cursor, PagingKnown: true, Full: true}:                   recipe.More,
		{Claim: recipe.Cursor, PagingKnown: true, Full: true, TotalKnown: true}: recipe.Cursor,
	} {
		if got := claimOf(answer); got != want {
			t.Errorf("%+v claims %d, want %d", answer, got, want)
		}
	}
}
