package engine

import (
	"context"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
)

const waitsInterval = time.Second

// reportWaits tells the observer and the database what the run is waiting for, until ctx ends.
func (s *siteRun) reportWaits(ctx context.Context, tracker *waiting.Tracker) {
	ticker := time.NewTicker(waitsInterval)
	defer ticker.Stop()
	wasWaiting := s.run.Resumed // a process that was killed may have left its wait behind
	for ctx.Err() == nil {
		var wait *waiting.Wait
		select {
		case <-ctx.Done():
		case <-ticker.C:
			wait = tracker.Current()
		}
		// A wait is stored at each tick, because a fleet's other worker may have cleared it along with its own.
		if wait != nil || wasWaiting {
			s.reportWait(ctx, wait)
		}
		wasWaiting = wait != nil
	}
}

func (s *siteRun) reportWait(ctx context.Context, wait *waiting.Wait) {
	if wait != nil {
		wait.For = s.observer.mask.Hide(wait.For)
	}
	s.observer.waiting(wait)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	_ = dataset.SaveWait(ctx, s.engine.db, s.job.Site.Name, s.run.ID, wait) // it is only for show, and must not fail the run
}
