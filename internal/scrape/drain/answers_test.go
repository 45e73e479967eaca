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
		"a button in place of the link":    {source.Answer{}, source.Answer{PageHasButton: true}, cause.Stuck},
		"a button on every page":           {source.Answer{PageHasButton: true}, source.Answer{PageHasButton: true}, ""},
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

func TestAButtonThatWentWithTheLastRecordsEndsARepeatingCursor(t *testing.T) {
	// Each answer holds the whole list so far, and a cursor.
	plain := func(records int) answer { return batch(upTo(records)...).says(recipe.Cursor) }
	button := func(records int) answer { return plain(records).with(source.Answer{FragmentHasButton: true}) }
	for name, c := range map[string]struct {
		answers []answer // the last one comes for ever
		want    cause.Cause
	}{
		"it goes with the last records":  {[]answer{button(2), button(4), plain(6)}, ""},
		"and the cursor leads back":      {[]answer{button(2), button(4), plain(6).cursor("a")}, ""},
		"it stays":                       {[]answer{button(2), button(4), button(6)}, cause.Stuck},
		"it was never there":             {[]answer{plain(2), plain(4), plain(6)}, cause.Stuck},
		"it goes only with a repeat":     {[]answer{button(2), button(4), button(6), plain(6)}, cause.Stuck},
		"it comes back":                  {[]answer{button(2), button(4), plain(6), button(6), plain(6)}, cause.Stuck},
		"records came after it had gone": {[]answer{button(2), plain(4), plain(6)}, cause.Stuck},
		"a flag says that there is more": {[]answer{button(2), button(4), plain(6).says(recipe.More)}, cause.Stuck},
		"the total is not met":           {[]answer{button(2).of(9), button(4).of(9), plain(6).of(9)}, cause.Total},
	} {
		for _, kills := range [][]int{nil, {2}} {
			t.Run(name, func(t *testing.T) {
				s := &script{chain: true, pages: pages{}, rest: c.answers[len(c.answers)-1]}
				for i, a := range c.answers {
					s.pages[i+1] = []answer{a}
				}
				want := verdict.Incomplete
				if c.want == "" {
					want = verdict.Complete
				}
				drainScript(t, s, &Budget{}, kills...).want(t, want, c.want, upTo(6)...)
			})
		}
	}
}
