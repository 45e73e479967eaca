package drain

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

func TestAtMostOneEndRuleApplies(t *testing.T) {
	used := map[int]bool{}
	for claim := recipe.Unsaid; claim <= recipe.NoMore; claim++ {
		for withoutNew := range maxBatchesWithoutNew[recipe.More] + 2 {
			for bits := range 1 << 12 {
				bit := func(i int) bool { return bits>>i&1 == 1 }
				s := signs{claim, bit(0), bit(1), bit(2), bit(10), bit(11), withoutNew, bit(3), bit(4), bit(5), bit(6), bit(7), bit(8), bit(9)}
				var applying []int
				for i, rule := range endRules {
					if rule.applies(s) {
						applying, used[i] = append(applying, i), true
					}
				}
				if len(applying) > 1 {
					t.Fatalf("the rules %v all apply to %+v", applying, s)
				}
				// Otherwise the loop would be told to read a position that does not exist, or would never end.
				if mustEnd := !s.hasWayOn() || s.leadsBack || withoutNew >= maxBatchesWithoutNew[claim]; mustEnd && len(applying) == 0 {
					t.Fatalf("no rule applies to %+v", s)
				}
			}
		}
	}
	if len(used) != len(endRules) {
		t.Errorf("only the rules %v can apply", used)
	}
}

func TestEachEndingHasItsWord(t *testing.T) {
	down, known := fails(cause.Server), map[string]bool{record.Digest("r3"): true, record.Digest("r4"): true}
	onePage := func(first, rest answer) *script { return &script{pages: pages{1: {first}}, rest: rest} }
	chain := threePages()
	chain.mode = source.HTTP
	for name, c := range map[string]struct {
		script   *script
		stops    Stops
		maxPages int
		word     string
		verdict  verdict.Verdict
	}{
		"no more":             {script: threePages(), word: "last_page", verdict: verdict.Complete},
		"no records":          {script: &script{rest: batch().says(recipe.NoMore)}, word: "empty", verdict: verdict.Complete},
		"the total":           {script: &script{pages: pages{1: {batch(1, 2).of(3)}, 2: {batch(3).of(3)}}}, word: "total", verdict: verdict.Complete},
		"empty batches":       {script: onePage(batch(1, 2), batch()), word: "nothing_new", verdict: verdict.Complete},
		"short of the total":  {script: onePage(batch(1, 2).of(9), batch()), word: "nothing_new", verdict: verdict.Incomplete},
		"a cursor that stays": {script: onePage(batch(1, 2).cursor("a"), batch(3).cursor("b")), word: "loop", verdict: verdict.Complete},
		"not found":           {script: onePage(batch(1, 2), fails(cause.NotFound)), word: "past_end", verdict: verdict.Complete},
		"a lost filter":       {script: onePage(batch(1, 2).of(2), batch(8, 9).of(40)), word: "other_list", verdict: verdict.Complete},
		"more for ever":       {script: onePage(batch(1).says(recipe.More), batch().says(recipe.More)), word: "stuck", verdict: verdict.Incomplete},
		"an outage":           {script: onePage(batch(1, 2), down), word: "error", verdict: verdict.Incomplete},
		"no first batch":      {script: &script{rest: down}, word: "error", verdict: verdict.Failed},
		"a lost login":        {script: onePage(batch(1, 2), answer{err: cause.Auth.Errorf("%w", visit.ErrGuest)}), word: "error", verdict: verdict.Failed},
		"too long a wait":     {script: onePage(batch(1, 2), answer{err: cause.RateLimit.Errorf("%w", pace.ErrTooLong)}), word: "error", verdict: verdict.Incomplete},
		"a hole that stays":   {script: &script{pages: pages{1: {batch(1, 2)}, 2: {down}, 3: {batch(5).says(recipe.NoMore)}}}, word: "last_page", verdict: verdict.Incomplete},
		"max pages":           {script: threePages(), maxPages: 2, word: "limit", verdict: verdict.Capped},
		"known records":       {script: threePages(), stops: Stops{AfterKnown: 2, Known: known}, word: "known", verdict: verdict.Capped},
		"a later list":        {script: chain, stops: Stops{HandsOver: func(string) (bool, []int) { return true, nil }}, word: "next_list", verdict: verdict.Complete},
		"a full part":         {script: threePages(), stops: Stops{Cap: 4, CanHalve: true}, word: "split", verdict: verdict.Complete},
	} {
		t.Run(name, func(t *testing.T) {
			journal := &memoryJournal{at: source.Start, stops: c.stops}
			for _, process := range []string{"first", "resumed"} {
				got, err := journal.process(t.Context(), c.script, &Budget{MaxPages: c.maxPages})
				if err != nil || string(got.Ended) != c.word || got.Verdict != c.verdict || (got.Cause == "") != (c.verdict == verdict.Complete) {
					t.Errorf("the %s process got %q and %+v (%v), want %q and %s", process, got.Ended, got.Outcome, err, c.word, c.verdict)
				}
			}
		})
	}
}
