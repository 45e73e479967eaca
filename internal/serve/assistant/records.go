package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Every page repeats its run's reason and doubts, so they are cut to these sizes. A run has a few doubts at most.
const maxReasonBytes, maxDoubtBytes, maxDoubts = 1500, 400, 5

type recordsArguments struct {
	selection
	Cursor string `json:"cursor,omitempty" jsonschema:"The next_cursor of the page before. It remembers fields, search and only."`
	Limit  int    `json:"limit,omitempty" jsonschema:"At most this many records on the page. By default, as many as fit."`
}

type recordsBody struct {
	Site     string          `json:"site"`
	Run      int64           `json:"run" jsonschema:"The id of the run that the records come from."`
	ReadAt   time.Time       `json:"read_at" jsonschema:"When that run ended."`
	Verdict  verdict.Verdict `json:"verdict"`
	Complete bool            `json:"complete" jsonschema:"True only if that run read the list to its end. It does not say that this is the last page."`
	Reason   string          `json:"reason"`
	Doubts   []doubt.Doubt   `json:"doubts,omitempty"`
	page
}

func (s *server) records(ctx context.Context, arguments recordsArguments, _ *progress) (answer, error) {
	from, err := arguments.start()
	if err != nil {
		return answer{}, err
	}
	// A run that is published meanwhile would give these records another run's verdict, so they are then read again.
	for {
		before, err := dataset.Revision(ctx, s.runner.Reader(), from.Site)
		if err != nil {
			return answer{}, err
		}
		answered, readErr := s.readRecords(ctx, from, arguments.Limit)
		after, err := dataset.Revision(ctx, s.runner.Reader(), from.Site)
		if err != nil || after == before {
			return answered, errors.Join(readErr, err)
		}
	}
}

func (s *server) readRecords(ctx context.Context, from cursor, limit int) (answer, error) {
	site, err := dataset.LoadSite(ctx, s.runner.Reader(), from.Site)
	if err != nil {
		return answer{}, err
	}
	if site.PublishedRun == 0 {
		return answer{}, hint.Wrap(fmt.Errorf("no records are stored for the site %q", from.Site), "call run with the list's address, and pass the site of its result; a run that is withheld, disallowed or failed stores nothing")
	}
	if len(from.Only) == 0 || from.Run == 0 { // changes stay those of the first page's run
		from.Run = site.PublishedRun
	}
	run, err := s.publicStatus(ctx, from.Site, from.Run)
	if err != nil {
		return answer{}, err
	}
	table, err := s.selected(ctx, site, from)
	if err != nil {
		return answer{}, err
	}
	body := bodyFor(run)
	if from.Piece != nil {
		body.page, err = readPiece(table, from)
	} else {
		body.page, err = readPage(table, from, limit)
	}
	if err != nil {
		return answer{}, err
	}
	staleness, err := s.staleness(ctx, from.Site, site.PublishedRun)
	return answer{summary: meaningOf(run.Verdict) + " " + body.summary() + staleness + summaryOfDoubts(run.Doubts), body: body, cuts: body.cuts}, err
}

// publicStatus returns a run as others than the profile's owner may see it. The database may hold the operator's own sites.
func (s *server) publicStatus(ctx context.Context, site string, id int64) (report.Status, error) {
	run, err := s.queue.Find(ctx, id)
	if err != nil {
		return report.Status{}, err
	}
	status, err := report.StatusOf(ctx, s.queue, run, 0)
	if err == nil && (run.Site != site || !status.Verdict.Published()) {
		err = errStaleCursor
	}
	return status.Public(&secret.Scrubber{}), err
}

// selected returns the rows that a cursor's selection picks, with all their fields.
func (s *server) selected(ctx context.Context, site dataset.Site, c cursor) (export.Table, error) {
	table, err := dataset.Table(ctx, s.runner.Reader(), dataset.Query{Only: c.Only, Public: true}, dataset.Part{Site: c.Site, Run: c.Run})
	if err != nil {
		return table, err
	}
	if err := table.CheckColumns(c.Fields); err != nil {
		return table, hint.Wrap(err, "name other fields, or none for all")
	}
	return browse.Selection{Schema: browse.Schema{Columns: slices.Concat(site.Columns, site.Added)}, Search: c.Search}.All(table), nil
}

// staleness warns if the site's latest run has stored nothing, so that the records are an earlier run's.
func (s *server) staleness(ctx context.Context, site string, published int64) (string, error) {
	latest, err := dataset.LastUncancelled(ctx, s.runner.Reader(), site, 0)
	if err != nil || latest.Run <= published {
		return "", err
	}
	return " These records may be OUT OF DATE: a later run has ended " + latest.Verdict + ", and stored nothing.", nil
}

func bodyFor(run report.Status) recordsBody {
	body := recordsBody{
		Site: run.Site, Run: run.ID, ReadAt: run.Ended, Verdict: run.Verdict, Complete: run.Verdict == verdict.Complete,
		Reason: shorten(hint.Assistant.Word(run.Reason), maxReasonBytes),
	}
	for _, d := range run.Doubts[:min(len(run.Doubts), maxDoubts)] {
		body.Doubts = append(body.Doubts, doubt.Doubt{Cause: d.Cause, Text: shorten(hint.Assistant.Word(d.Text), maxDoubtBytes)})
	}
	return body
}

func (p page) summary() string {
	switch {
	case p.RecordText != "" && p.NextCursor != "":
		return "This is a piece of one record. For the next piece, pass next_cursor as cursor."
	case p.RecordText != "":
		return "This is the record's last piece. For more records, go on with the next_cursor of the page that it was on."
	case len(p.Records) == 0:
		return "No record is selected."
	}
	summary := fmt.Sprintf("This page has records %s to %s of %s.", term.Number(p.Offset+1), term.Number(p.Offset+len(p.Records)), term.Number(p.Total))
	if p.RestCursor != "" {
		summary += " The record is too large, and cut says what is shortened. For all of it, pass rest_cursor as cursor; or name fewer fields."
	}
	if p.NextCursor != "" {
		return summary + " THERE ARE MORE: pass next_cursor as cursor."
	}
	return summary + " It is the last page."
}
