package source

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

func (s *site) cursorPlan() Plan {
	plan := s.apiPlan()
	plan.Recipe.Counters, plan.Recipe.Carried = nil, []recipe.Carry{{At: "query.page", From: "$.next"}}
	return plan
}

func TestAMisreadCursorDoesNotEndTheList(t *testing.T) {
	const first = `{"items": [{"title": "a"}, {"title": "b"}], "next": "k+1 é"}`
	for name, misread := range map[string]string{"no records": `{"items": [], "next": null}`, "the first batch": first} {
		s := newSite(t, map[string]string{"/api?page=0": first, "/api?page=k%2B1%20%C3%A9": misread, "/api?page=k+1%20%C3%A9": lastAnswer})
		r := s.replay(t, s.cursorPlan(), 1)
		if got := keysOf(mustNext(t, r, mustNext(t, r, Start).Next).Records); got != "c" {
			t.Errorf("%s: the second batch has %q", name, got)
		}
	}
}

func TestAnEmptyBatchIsBelievedOfAnEscapingThatHasWorked(t *testing.T) {
	s := newSite(t, map[string]string{
		"/api?page=0":     `{"items": [{"title": "a"}], "next": "k+1"}`,
		"/api?page=k%2B1": `{"items": [{"title": "b"}], "next": "k+2"}`,
		"/api?page=k%2B2": `{"items": []}`,
	})
	r := s.replay(t, s.cursorPlan(), 1)
	last := mustNext(t, r, mustNext(t, r, mustNext(t, r, Start).Next).Next)
	if n := s.timesAsked("/api?page=k+2"); len(last.Records) > 0 || n > 0 {
		t.Errorf("the last batch has %d records, and was asked for %d times in another way", len(last.Records), n)
	}
}
