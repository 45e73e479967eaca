package source

import (
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

func TestReplayTellsANoticeOfTheEndFromOneOfAFailure(t *testing.T) {
	rows := func(titles string) (markup string) {
		for title := range strings.FieldsSeq(titles) {
			markup += "<li><h3>" + title + "</h3></li>"
		}
		return markup
	}
	const nothing, failure = "<li><p>The shelf is bare</p></li>", "<li><p>The shelf is stuck</p></li>"
	type answers map[int]string // by offset
	for name, c := range map[string]struct {
		changed answers
		isEnd   bool
	}{
		"the list has ended":               {nil, true},
		"the site is down":                 {answers{4: failure, 5: failure, 8: failure}, false},
		"a record follows the last":        {answers{4: rows("e f"), 5: failure, 8: failure}, false},
		"the offsets are not the records'": {answers{4: rows("d")}, false},
		"records follow further on":        {answers{5: failure, 8: rows("i")}, false},
		"the end has other words":          {answers{5: failure}, false},
		"the batch before was full":        {answers{3: rows("d e f"), 5: rows("f"), 6: failure, 9: failure}, false},
	} {
		byOffset := answers{0: rows("a b c"), 3: rows("d e"), 4: rows("e"), 5: nothing, 8: nothing}
		maps.Copy(byOffset, c.changed)
		bodies := map[string]string{}
		for offset, body := range byOffset {
			bodies["/api?from="+strconv.Itoa(offset)] = body
		}
		s := newSite(t, bodies)
		plan := s.chainPlan()
		plan.Mode, plan.Recipe.URL, plan.Recipe.Carried = API, s.url+"/api?from=0", nil
		plan.Recipe.Counters, plan.Recipe.Size.Value = []recipe.Counter{{At: "query.from", By: recipe.ByOffset}}, 3
		r := s.replay(t, plan, 1)
		afterRecords := mustNext(t, r, mustNext(t, r, Start).Next).Next
		for range 2 { // the loop asks again for a batch that brings nothing
			got := mustNext(t, r, afterRecords)
			if got.IsLast() != c.isEnd || (len(got.Records) == 0) != c.isEnd || (got.Answer.Keyless == nil) != c.isEnd {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	}
}
