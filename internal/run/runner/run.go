package runner

import (
	"context"
	"encoding/json"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// Run reads a site as [engine.Engine.Run] does. It then writes the profile's output and sends its alerts, and adds their
// warnings to the report. If the output cannot be written, there is both a report and an error.
func (r *Runner) Run(ctx context.Context, job engine.Job) (result report.Report, _ error) {
	job = r.withWordedNotes(job)
	job.DryRun, job.Deliver = r.options.DryRun, r.options.Deliver
	err := r.call(ctx, func(ctx context.Context) (err error) {
		if job.Site, err = r.AsStored(ctx, job.Site); err != nil {
			return err
		}
		ended, err := r.engine.Run(ctx, job)
		if err != nil {
			return err
		}
		if result = ended; r.options.CallerFollowsUp {
			return nil
		}
		_, warnings, err := r.WriteOutput(ctx, job.Site)
		result.Warnings = append(result.Warnings, warnings...)
		r.SendAlerts(ctx, []profile.Profile{job.Site}, func(warning string) { result.Warnings = append(result.Warnings, warning) })
		return err
	})
	return result.Rewritten(r.wordFor(job)), err
}

// wordFor returns the function that puts a job's texts in the audience's words, and spares what its user has written.
func (r *Runner) wordFor(job engine.Job) func(string) string {
	written, _ := json.Marshal(job.Site) // a profile is plain data
	return r.options.Audience.Sparing(string(written))
}

// withWordedNotes returns a job whose notes are in the audience's words, and are dropped if nobody listens.
func (r *Runner) withWordedNotes(job engine.Job) engine.Job {
	onNote, word := job.OnNote, r.wordFor(job)
	job.OnNote = func(address, note string) {
		if onNote != nil {
			onNote(address, word(note))
		}
	}
	return job
}

// AsStored is the function [AsStored] on the runner's database.
func (r *Runner) AsStored(ctx context.Context, site profile.Profile) (profile.Profile, error) {
	if r.lasting == nil {
		return site, nil
	}
	q, err := queue.Open(ctx, r.lasting)
	if err != nil {
		return site, err
	}
	return AsStored(ctx, r.lasting, q, site)
}

// CopyStored gives a dry run a copy of a site's records to compare with. It does nothing for any other run.
func (r *Runner) CopyStored(ctx context.Context, site string) error {
	if !r.options.DryRun || r.lasting == nil {
		return nil
	}
	return dataset.Copy(ctx, r.lasting, r.db, site)
}
