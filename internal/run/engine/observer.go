package engine

import (
	"slices"
	"sync"

	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// An observer passes a run's progress and notes to its job's callbacks, one call at a time.
type observer struct {
	onProgress func(report.Progress)
	onNote     func(address, note string)
	mask       secret.Mask

	mu     sync.Mutex
	sum    *report.ProgressSum
	latest report.Progress
	noted  map[string]bool
}

func newObserver(job Job, lists int) *observer {
	// Notes go to logs, which travel further than the database, so even the credentials that are stored are masked.
	mask := secret.NewMask(slices.Concat(job.Site.Credentials, job.Site.WrittenCredentials())...)
	return &observer{onProgress: job.OnProgress, onNote: job.OnNote, mask: mask, sum: report.NewProgressSum(lists), noted: map[string]bool{}}
}

func (o *observer) progress(part int, reached drain.Milestone) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.onProgress != nil {
		o.latest = o.sum.Update(part, reached)
		o.onProgress(o.latest)
	}
}

// waiting repeats the latest progress with what the run is waiting for, which may be nil.
func (o *observer) waiting(wait *waiting.Wait) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.onProgress != nil {
		o.latest.Waiting = wait
		o.onProgress(o.latest)
	}
}

// note passes on what is being tried. A note that many lists make is passed on once.
func (o *observer) note(address, note string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.onNote != nil && !o.noted[note] {
		o.onNote(o.mask.Hide(address), o.mask.Hide(note))
	}
	o.noted[note] = true
}
