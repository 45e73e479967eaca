package report

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// Status is a run as anyone can see it in the database: its report, or until it has one, its progress.
// Its JSON form is promised to users.
type Status struct {
	Report
	State    queue.Phase `json:"state"`
	Due      time.Time   `json:"due,omitzero"`
	Started  time.Time   `json:"started,omitzero"`
	Ended    time.Time   `json:"ended,omitzero"`
	Progress *Progress   `json:"progress,omitempty"`

	public *Report
}

// Public returns the status as others than the profile's owner may see it. scrubber is that of the site's profile.
func (s Status) Public(scrubber *secret.Scrubber) Status {
	if s.public != nil {
		s.Report = *s.public
	}
	if s.Progress != nil {
		s.Progress = new(*s.Progress)
		s.Progress.Story = rewriteLines(scrubber.Scrub, s.Progress.Story)
		if wait := s.Progress.Waiting; wait != nil {
			s.Progress.Waiting = new(*wait)
			s.Progress.Waiting.For = scrubber.Scrub(wait.For)
		}
	}
	return s
}

// StatusOf returns a run's status. lists is how many its site has, or 0 if that is not known.
func StatusOf(ctx context.Context, q *queue.Queue, run queue.Summary, lists int) (Status, error) {
	s := Status{Report: Report{Site: run.Site, ID: run.ID, Lists: []List{}}, State: run.State, Due: run.DueAt.UTC(), Ended: run.EndedAt.UTC()}
	if run.State == queue.Queued {
		return s, nil
	}
	s.Started = run.StartedAt.UTC()
	if run.State == queue.Ended {
		var stored Stored
		err := json.Unmarshal(run.Report, &stored)
		s.Report, s.public = stored.Report, stored.Public
		return s, err
	}
	progress, err := ProgressOf(ctx, q.Staged(run.ID), lists)
	s.Progress, s.Mode, s.Pages, s.Extracted = &progress, progress.Mode, progress.Pages, progress.Records
	return s, err
}
