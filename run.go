package pagedrain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/report"
)

// Run reads a site's list to its end, and publishes its records to the database, where [Client.Records] finds them.
// It then writes the profile's output file and sends its alerts.
//
// The error is nil only if the run has brought all that was asked for: the verdict is [Complete], or it is [Capped] by
// a limit that you have set, with at least one record. Otherwise:
//
//   - If the run has come to any other verdict, Run returns its report and an error that wraps [ErrMissingRecords].
//     To make do with part of a list, test for that error, and for the verdict [Incomplete].
//   - If the profile's output cannot be written, Run returns the report and that error. The records are stored.
//   - If there was no verdict, the report is empty. The job has a mistake, the site is busy ([ErrBusy]), the database
//     has failed, the client was closed, or ctx has ended, in which case the error is ctx.Err().
//
// A run that was interrupted publishes nothing and loses nothing. The same call goes on from its last batch, if it is
// made within a day, even by another process.
func (c *Client) Run(ctx context.Context, job Job) (Report, error) {
	checked, err := job.forEngine(c.runner().Options())
	if err != nil {
		return Report{}, c.tell(err, job.input()...)
	}
	ended, err := c.runner().Run(ctx, checked)
	if ended.Verdict == "" {
		return Report{}, c.tell(err, job.input()...)
	}
	var missing error
	if !ended.Succeeded() {
		missing = hint.Wrap(fmt.Errorf("site %s: %w (%s): %s", ended.Site, ErrMissingRecords, ended.Verdict, ended.Reason), ended.Hint)
	}
	result, convertErr := report.Convert[Report](ended)
	return result, errors.Join(c.tell(missing, job.input()...), c.tell(err, job.input()...), convertErr)
}

// Progress is where a run stands.
type Progress struct {
	Mode    string // "http", "api" or "browser"; empty while the list is still being looked for
	Pages   int    // batches that have been read, also before an interruption
	Records int
	Total   int // as the site states it, or 0

	// Once the lists have ended, these count the records' own pages that have been tried, and all that are due.
	Details, DetailsDue int
	// After those pages, these count the files in the same way.
	Files, FilesDue int

	// WaitingFor is what has held the run up for more than a moment, such as a slow answer. Mostly it is empty.
	WaitingFor   string
	WaitingSince time.Time
	Attempt      int // at what is waited for, from 1
}

func progressOf(p report.Progress) Progress {
	progress := Progress{
		Mode: string(p.Mode), Pages: p.Pages, Records: p.Records, Total: p.Total,
		Details: p.Details, DetailsDue: p.DetailsDue, Files: p.Files, FilesDue: p.FilesDue,
	}
	if p.Waiting != nil {
		progress.WaitingFor, progress.WaitingSince, progress.Attempt = p.Waiting.For, p.Waiting.Since, p.Waiting.Try
	}
	return progress
}
