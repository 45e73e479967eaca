package daemon

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/columns"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

const (
	// maxTrialRecords bounds the run's and the stored records together, so that a trial ends while a person waits for it.
	maxTrialRecords = 50_000
	sampleRows      = 8
)

// Withheld is a withheld run, and what accepting it would do. Its rows are the first few, as JSON objects.
type Withheld struct {
	Run          report.Status
	ProfileStamp string // see [Daemon.Accept]
	Refusal      string // why it cannot be accepted, or ""
	Stored       int    // how many records the site has now
	StoredRows   []string
	Rows         []string // of the run
	Rejects      []string
	Trial        *Trial // nil if the run is refused, or is too large to try
}

// A Trial is the result of accepting a run in a copy of its site's records.
type Trial struct {
	report.Report
	Stored                         int // how many records the site has afterwards
	Emptied                        []columns.Loss
	NewRows, ChangedRows, GoneRows []string
}

// Withheld tells what [Daemon.Accept] would do, and changes nothing. For a run that is not withheld, only Run is set.
func (d *Daemon) Withheld(ctx context.Context, id int64) (w Withheld, err error) {
	if w.Run, err = d.Run(ctx, id); err != nil || w.Run.Verdict != verdict.Withheld {
		return w, err
	}
	site, job, err := d.jobToAccept(ctx, id)
	if errors.Is(err, ErrConflict) {
		w.Refusal = "the site's profile has mistakes, which must be mended first"
		return w, nil
	} else if err != nil {
		return w, err
	}
	stored, err := dataset.LoadSite(ctx, d.Reader, site.Name)
	if err != nil {
		return w, err
	}
	w.Stored, w.ProfileStamp = stored.Stored, stampOf(job.Site)
	if w.StoredRows, err = firstRows(ctx, d.Reader, dataset.Query{}, dataset.Part{Site: site.Name}); err != nil {
		return w, err
	}
	if w.Stored+w.Run.Extracted <= maxTrialRecords {
		err = d.tryAccept(ctx, job, &w)
	} else if w.Rows, err = d.Engine.FirstStaged(ctx, job, sampleRows); err == nil {
		w.Rejects, err = firstRows(ctx, d.Reader, dataset.Query{View: dataset.Rejects}, dataset.Part{Site: site.Name})
	}
	if refusal, isRefused := errors.AsType[publish.Refusal](err); isRefused {
		w.Refusal = site.scrubber.Scrub(refusal.Error())
		return w, nil
	} else if errors.Is(err, publish.ErrAccepted) { // in this very moment
		w.Run, err = d.Run(ctx, id)
	}
	return w, err
}

// tryAccept fills in the trial, and the rows and rejects that the run has by the profile as it is now.
func (d *Daemon) tryAccept(ctx context.Context, job engine.Job, w *Withheld) error {
	scratch, err := database.OpenTemporary(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Close() }() // nothing in it is wanted
	name, trial := job.Site.Name, new(Trial)
	if trial.Report, err = d.Engine.TryAccept(ctx, job, d.Reader, scratch); err != nil {
		return err
	}
	trial.Report = trial.Scrubbed(job.Site.Scrubber())
	trial.Stored = w.Stored + trial.New - trial.Gone
	if trial.Emptied, err = emptiedColumns(ctx, d.Reader, scratch, name); err != nil {
		return err
	}
	for rows, query := range map[*[]string]dataset.Query{
		&w.Rows:            {},
		&w.Rejects:         {View: dataset.Rejects},
		&trial.NewRows:     {Only: []dataset.Change{dataset.New}},
		&trial.ChangedRows: {Only: []dataset.Change{dataset.Changed}},
		&trial.GoneRows:    {Only: []dataset.Change{dataset.Gone}},
	} {
		if *rows, err = firstRows(ctx, scratch, query, dataset.Part{Site: name, Run: job.Run}); err != nil {
			return err
		}
	}
	w.Trial = trial
	return nil
}

func firstRows(ctx context.Context, db *sql.DB, query dataset.Query, part dataset.Part) (rows []string, _ error) {
	query.Public = true
	table, err := dataset.Table(ctx, db, query, part)
	if err != nil {
		return nil, err
	}
	for row, err := range table.Rows {
		if rows = append(rows, row); err != nil || len(rows) == sampleRows {
			return rows, err
		}
	}
	return rows, nil
}

// emptiedColumns returns the columns that most of a site's records have in one database, and few in another.
func emptiedColumns(ctx context.Context, before, after *sql.DB, site string) ([]columns.Loss, error) {
	var fills [2]columns.Fill
	for i, db := range []*sql.DB{before, after} {
		for r, err := range dataset.CurrentRecords(ctx, db, site) {
			if err != nil {
				return nil, err
			}
			fills[i].Add(r.Fields)
		}
	}
	losses := fills[1].Losses(fills[0].Usual(), true)
	return slices.DeleteFunc(losses, func(loss columns.Loss) bool { return !loss.IsEmptied() }), nil
}
