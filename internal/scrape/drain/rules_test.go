package drain

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
)

// A ruleCase is a script, and how its reading must end.
type ruleCase struct {
	script
	cause  cause.Cause // "" for a complete list, and else it is incomplete
	ids    []int
	passes int // 1 if not given
}

func runCases(t *testing.T, cases map[string]ruleCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			want := verdict.Incomplete
			if c.cause == "" {
				want = verdict.Complete
			}
			r := drainScript(t, &c.script, &Budget{})
			r.want(t, want, c.cause, c.ids...)
			if r.Passes != max(c.passes, 1) {
				t.Errorf("it took %d passes, want %d; asked for %v", r.Passes, max(c.passes, 1), c.asked)
			}
		})
	}
}

func TestWhereAListEnds(t *testing.T) {
	runCases(t, map[string]ruleCase{
		"where the site says so": {ids: upTo(2),
			script: script{pages: pages{1: {batch(1, 2).says(recipe.NoMore)}}, rest: batch(9)}},
		"not at a batch that is empty once": {ids: upTo(4),
			script: script{pages: pages{1: {batch(1, 2)}, 2: {batch().says(recipe.NoMore), batch(3, 4)}}}},
		"not past a batch that is empty once and says more": {ids: upTo(5),
			script: script{pages: pages{1: {batch(1, 2).says(recipe.More)}, 2: {batch().says(recipe.More), batch(3, 4).says(recipe.More)}, 3: {batch(5).says(recipe.NoMore)}}}},
		"not at one empty batch": {ids: upTo(4),
			script: script{pages: pages{1: {batch(1, 2)}, 3: {batch(3, 4)}}}},
		"not at empty batches while the site says more": {ids: upTo(3),
			script: script{pages: pages{1: {batch(1, 2).says(recipe.More)}, 9: {batch(3).says(recipe.NoMore)}}, rest: batch().says(recipe.More)}},
		"not at a batch that new records have pushed back": {ids: upTo(6), passes: 2,
			script: script{pages: pages{1: {batch(3, 4), batch(1, 2)}, 2: {batch(3, 4)}, 3: {batch(5, 6)}}}},
		"where each page repeats the last": {ids: upTo(4),
			script: script{pages: pages{1: {batch(1, 2).says(recipe.Linked)}}, rest: batch(3, 4).says(recipe.Linked)}},
		"at two pages that are not found": {ids: upTo(2),
			script: script{pages: pages{1: {batch(1, 2)}}, rest: fails(cause.NotFound)}},
		"at a refusal once the total is met": {ids: upTo(4),
			script: script{pages: pages{1: {batch(1, 2).of(4)}, 2: {batch(3, 4).of(4)}}, rest: fails(cause.Refused)}},
		"not at an error that a low total makes look like the end": {ids: upTo(7),
			script: script{pages: pages{1: {batch(1, 2).of(4)}, 2: {batch(3, 4).of(4)}, 3: {fails(cause.Server), fails(cause.Server), batch(5, 6)}, 4: {batch(7).of(4)}}}},
		"before a list that has lost its filter": {ids: upTo(3),
			script: script{pages: pages{1: {batch(1, 2).of(3)}, 2: {batch(3).of(3)}}, rest: batch(8, 9).of(4)}},
		"before a lost filter after a single batch": {ids: upTo(2), passes: 2,
			script: script{pages: pages{1: {batch(1, 2).of(2)}}, rest: batch(8, 9).of(40)}},
		"before a lost filter that shows in the number of pages": {ids: upTo(3),
			script: script{pages: pages{1: {batch(1, 2).ofPages(2)}, 2: {batch(3).ofPages(2)}}, rest: batch(8, 9).ofPages(9)}},
		"at a cursor that stays after a short batch": {ids: upTo(3),
			script: script{pages: pages{1: {batch(1, 2).cursor("a")}}, rest: batch(3).cursor("b")}},
	})
}

func TestAListThatDoesNotMoveOnIsStuck(t *testing.T) {
	runCases(t, map[string]ruleCase{
		"the same cursor": {cause: cause.Stuck, ids: upTo(4),
			script: script{pages: pages{1: {batch(1, 2).cursor("a")}}, rest: batch(3, 4).cursor("b")}},
		"the same cursor, which the browser would follow too": {cause: cause.Stuck, ids: upTo(4),
			script: script{pages: pages{1: {batch(1, 2).cursor("a")}}, rest: batch(3, 4).cursor("b"), browser: &script{}}},
		"new cursors to the same batch": {cause: cause.Stuck, ids: upTo(2),
			script: script{pages: pages{1: {batch(1, 2).cursor("a")}, 2: {batch(1, 2).cursor("b")}, 3: {batch(1, 2).cursor("c")}, 4: {batch(1, 2).cursor("d")}}}},
		"more, and empty batches for ever": {cause: cause.Stuck, ids: upTo(2),
			script: script{pages: pages{1: {batch(1, 2).says(recipe.More)}}, rest: batch().says(recipe.More)}},
	})
}

func TestHoles(t *testing.T) {
	down := fails(cause.Server)
	runCases(t, map[string]ruleCase{
		"one stays, and the batches after it are read": {cause: cause.Server, ids: []int{1, 2, 5},
			script: script{pages: pages{1: {batch(1, 2)}, 2: {down}, 3: {batch(5)}}}},
		"one is filled at the end": {ids: upTo(5),
			script: script{pages: pages{1: {batch(1, 2)}, 2: {down, down, down, batch(3, 4)}, 3: {batch(5)}}}},
		"one is not filled by another batch": {cause: cause.Server, ids: []int{1, 2, 5},
			script: script{pages: pages{1: {batch(1, 2)}, 2: {down, down, down, batch(1, 2)}, 3: {batch(5)}}}},
		"one that a short batch fills in part is read on": {ids: upTo(5),
			script: script{pages: pages{1: {batch(1, 2)}, 2: {down, down, down, batch(3).to(20)}, 20: {batch(4).to(3)}, 3: {batch(5)}}}},
		"a 404 is one if a batch follows it": {cause: cause.NotFound, ids: []int{1, 2, 3, 5},
			script: script{pages: pages{1: {batch(1, 2)}, 2: {batch(3)}, 3: {fails(cause.NotFound)}, 4: {batch(5)}}}},
		"a 404 is one if another hole follows it": {cause: cause.NotFound, ids: []int{1, 2, 5},
			script: script{pages: pages{1: {batch(1, 2)}, 2: {fails(cause.NotFound)}, 3: {down, down, down, batch(5)}}}},
		"a filled one that says more undoes the end": {cause: cause.Server, ids: upTo(4),
			script: script{pages: pages{1: {batch(1, 2).says(recipe.More)}, 2: {down, down, down, batch(3, 4).says(recipe.More)}}, rest: fails(cause.NotFound)}},
		"three in a row stop the list": {cause: cause.Server, ids: upTo(2),
			script: script{pages: pages{1: {batch(1, 2)}, 5: {batch(9)}}, rest: down}},
		"a chain stops at the first": {cause: cause.Server, ids: upTo(2),
			script: script{pages: pages{1: {batch(1, 2).cursor("a")}, 2: {down}, 3: {batch(5)}}, chain: true}},
	})
}

func TestTheSecondPass(t *testing.T) {
	runCases(t, map[string]ruleCase{
		"finds what slipped past when a record left": {ids: upTo(5), passes: 2,
			script: script{pages: pages{1: {batch(1, 2).of(5), batch(2, 3).of(4)}, 2: {batch(4, 5).of(4)}}}},
		"is merged with the first": {ids: upTo(4), passes: 2,
			script: script{pages: pages{1: {batch(1, 2).of(4)}, 2: {batch(2, 3).of(4), batch(2, 4).of(4)}}}},
		"does not excuse a window": {cause: cause.Total, ids: upTo(2), passes: 2,
			script: script{pages: pages{1: {batch(1, 2).of(3)}}}},
		"does not let a new record stand in for one beyond a window": {cause: cause.Total, ids: []int{1, 2, 9}, passes: 2,
			script: script{pages: pages{1: {batch(1, 2).of(3), batch(9, 2).of(3)}}}},
		"is not merged when records both came and went": {cause: cause.Total, ids: []int{1, 2, 4, 5, 9}, passes: 2,
			script: script{pages: pages{1: {batch(1, 2).of(5), batch(9, 2).of(5)}, 2: {batch(4, 5).of(4)}}}},
		"does not count repeated pages towards their number": {cause: cause.Total, ids: upTo(4), passes: 2,
			script: script{pages: pages{1: {batch(1, 2).ofPages(3)}}, rest: batch(3, 4).ofPages(3)}},
		"follows a record that came twice, with no total": {ids: upTo(4), passes: 2,
			script: script{pages: pages{1: {batch(1, 2)}, 2: {batch(2, 4), batch(3, 4)}}}},
		"ends incomplete if the order still moves": {cause: cause.Shifted, ids: upTo(4), passes: 2,
			script: script{pages: pages{1: {batch(1, 2)}, 2: {batch(2, 4), batch(1, 3)}}}},
		"accepts a list that holds a record twice": {ids: upTo(3), passes: 2,
			script: script{pages: pages{1: {batch(1, 2)}, 2: {batch(2, 3)}}}},
		"is not needed for a record that heads every batch": {ids: upTo(6),
			script: script{pages: pages{1: {batch(1, 2)}, 2: {batch(1, 3)}, 3: {batch(1, 4)}, 4: {batch(1, 5)}, 5: {batch(1, 6)}}}},
		"is not made for a total far below the records": {cause: cause.Total, ids: upTo(9),
			script: script{pages: pages{1: {batch(1, 2).of(3)}, 2: {batch(3, 4, 5, 6, 7, 8, 9).of(3)}}}},
	})
}
