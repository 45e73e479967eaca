package engine

import (
	"testing"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
)

// Two engines stand for two workers, each of which remembers the run from its last list.
func TestAWorkerLearnsWhatAnotherHasFound(t *testing.T) {
	s, ctx := newShop(t), t.Context()
	job := s.job("/b", "/a", "/a?page=2", "/a?page=3", "/a?page=4")
	var workers [2]*Engine
	for i := range workers {
		e, err := New(ctx, s.db, browser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		workers[i] = e
	}
	ticket, _, err := workers[0].Open(ctx, job)
	for list := 0; list < ticket.Lists && err == nil; list++ {
		var drained DrainResult
		drained, _, err = workers[list%2].Drain(ctx, job, ticket, list)
		ticket.Update(drained)
	}
	if err != nil {
		t.Fatal(err)
	}
	reached, err := report.Milestones(ctx, workers[0].queue.Staged(ticket.Run))
	if err != nil || !reached[2].Midway || !reached[3].Midway || !reached[4].Midway {
		t.Errorf("a page of a chain was taken for a whole list: %+v (%v)", reached, err)
	}
	if report, err := workers[1].Finish(ctx, job, ticket); err != nil || report.Verdict != verdict.Complete {
		t.Errorf("got %+v, %v", report, err)
	}
}
