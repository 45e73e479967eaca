package drain

import (
	"context"
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

func threePages() *script {
	return &script{pages: pages{1: {batch(1, 2).says(recipe.More)}, 2: {batch(3, 4).says(recipe.More)}, 3: {batch(5).says(recipe.NoMore)}}}
}

func TestLimits(t *testing.T) {
	drainScript(t, threePages(), &Budget{MaxPages: 2}).want(t, verdict.Capped, cause.Limit, upTo(4)...)
	drainScript(t, threePages(), &Budget{MaxRecords: 3}).want(t, verdict.Capped, cause.Limit, upTo(3)...)
}

func TestALimitThatTheListFitsInIsNoCap(t *testing.T) {
	drainScript(t, threePages(), &Budget{MaxPages: 3, MaxRecords: 5}).want(t, verdict.Complete, "", upTo(5)...)
}

func TestALimitCountsWhatWasReadBeforeAKill(t *testing.T) {
	drainScript(t, threePages(), &Budget{MaxPages: 2}, 1).want(t, verdict.Capped, cause.Limit, upTo(4)...)
	drainScript(t, threePages(), &Budget{MaxRecords: 3}, 1).want(t, verdict.Capped, cause.Limit, upTo(3)...)
}

func TestALimitDoesNotExcuseAHole(t *testing.T) {
	holed := func() *script {
		return &script{pages: pages{1: {batch(1, 2)}, 2: {fails(cause.NotFound)}, 3: {batch(5, 6)}, 4: {batch(7)}}}
	}
	drainScript(t, holed(), &Budget{MaxPages: 2}).want(t, verdict.Incomplete, cause.NotFound, 1, 2, 5, 6)
	drainScript(t, holed(), &Budget{MaxRecords: 3}).want(t, verdict.Incomplete, cause.NotFound, 1, 2, 5)
}

func TestAFirstBatchThatFailsGivesTheVerdictOfItsCause(t *testing.T) {
	drainScript(t, &script{rest: fails(cause.NotFound)}, &Budget{}).want(t, verdict.Failed, cause.NotFound)
	drainScript(t, &script{rest: fails(cause.Robots)}, &Budget{}).want(t, verdict.Disallowed, cause.Robots)
}

func TestTroubleWithTheMachineIsNoVerdict(t *testing.T) {
	s, journal := threePages(), &memoryJournal{at: source.Start}
	s.pages[2] = []answer{fails(cause.Machine)}
	if d, err := journal.process(context.Background(), s, &Budget{}); cause.Of(err) != cause.Machine || d.Verdict != "" || journal.at != "2" {
		t.Errorf("got %v and %+v at %q; want the error, no outcome, and page 2 still to do", err, d.Outcome, journal.at)
	}
}

func TestResumingGoesOnFromThePosition(t *testing.T) {
	s := threePages()
	drainScript(t, s, &Budget{}, 1, 2).want(t, verdict.Complete, "", upTo(5)...)
	if !slices.Equal(s.asked, []int{1, 2, 3}) || len(s.rungs) != 1 {
		t.Errorf("asked for %v with the plans %v; want each page once, and one plan", s.asked, s.rungs)
	}
}

func TestResumingInTheBrowserBeginsAPass(t *testing.T) {
	s := threePages()
	s.mode = source.Browser
	drainScript(t, s, &Budget{}, 2).want(t, verdict.Complete, "", upTo(5)...)
	if want := []int{1, 2, 1, 2, 3}; !slices.Equal(s.asked, want) {
		t.Errorf("asked for %v, want %v", s.asked, want)
	}
}

func TestAPassAfterResumingMustGetAsFar(t *testing.T) {
	s := threePages()
	s.mode, s.pages[1] = source.Browser, append(s.pages[1], batch(1, 2).says(recipe.NoMore))
	drainScript(t, s, &Budget{}, 2).want(t, verdict.Incomplete, cause.Total, upTo(4)...)
}

func TestAStoredPositionThatHasExpiredRestartsTheList(t *testing.T) {
	for name, expired := range map[string][]answer{
		"an error":        slices.Repeat([]answer{fails(cause.Server)}, source.Tries),
		"an empty end":    slices.Repeat([]answer{batch().says(recipe.NoMore)}, 2),
		"the first batch": slices.Repeat([]answer{batch(1, 2).cursor("a")}, 2),
	} {
		t.Run(name, func(t *testing.T) {
			s := &script{chain: true, pages: pages{1: {batch(1, 2).cursor("a")}, 2: append(expired, batch(3).says(recipe.NoMore))}}
			drainScript(t, s, &Budget{}, 1).want(t, verdict.Complete, "", upTo(3)...)
		})
	}
}

func TestAFreshSessionKeepsThePosition(t *testing.T) {
	s := threePages()
	s.pages[2] = slices.Insert(s.pages[2], 0, fails(cause.Auth))
	drainScript(t, s, &Budget{}).want(t, verdict.Complete, "", upTo(5)...)
	if !slices.Equal(s.asked, []int{1, 2, 2, 3}) || s.renewals != 1 {
		t.Errorf("asked for %v with %d renewals; want page 2 once more, after one", s.asked, s.renewals)
	}
}

// refusingPageThree is a list whose API refuses its third page. In the browser, the list has the given pages.
func refusingPageThree(browser pages) *script {
	s := threePages()
	s.pages[3], s.browser = []answer{fails(cause.Auth)}, &script{pages: browser}
	return s
}

func TestTheLadderEndsInTheBrowser(t *testing.T) {
	s := refusingPageThree(threePages().pages)
	drainScript(t, s, &Budget{}).want(t, verdict.Complete, "", upTo(5)...)
	if want := []Rung{FirstPlan, Rediscover, UseBrowser}; !slices.Equal(s.rungs, want) {
		t.Errorf("climbed %v, want %v", s.rungs, want)
	}
}

func TestABrowserThatEndsWhereTheAPIFailedIsNotBelieved(t *testing.T) {
	s := refusingPageThree(pages{1: {batch(1, 2, 3, 4).says(recipe.NoMore)}})
	drainScript(t, s, &Budget{}).want(t, verdict.Incomplete, cause.Total, upTo(4)...)
}

func TestRecordsWithOtherKeysAreNotMerged(t *testing.T) {
	s := refusingPageThree(pages{1: {batch(11, 12, 13, 14, 15).says(recipe.NoMore)}})
	s.browser.scheme.Key = []jsonpath.Path{"$.url"}
	drainScript(t, s, &Budget{}).want(t, verdict.Complete, "", 11, 12, 13, 14, 15)
}

func TestProgressResetsTheLadder(t *testing.T) {
	s, refusals := threePages(), slices.Repeat([]answer{fails(cause.Auth)}, 3)
	s.pages[2], s.pages[3] = slices.Concat(refusals, s.pages[2]), slices.Concat(refusals, s.pages[3])
	drainScript(t, s, &Budget{}).want(t, verdict.Complete, "", upTo(5)...)
	if want := []Rung{FirstPlan, Rediscover, Rediscover}; !slices.Equal(s.rungs, want) {
		t.Errorf("climbed %v, want %v", s.rungs, want)
	}
}

func TestTheLadderIsNotClimbedForAServerThatIsDown(t *testing.T) {
	s := refusingPageThree(threePages().pages)
	s.chain, s.pages[3] = true, []answer{fails(cause.Server)}
	drainScript(t, s, &Budget{}).want(t, verdict.Incomplete, cause.Server, upTo(4)...)
	if len(s.rungs) != 1 {
		t.Errorf("climbed %v, want only the first plan", s.rungs)
	}
}
