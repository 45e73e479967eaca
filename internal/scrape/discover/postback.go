package discover

import (
	"context"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/netcapture"
)

// This file proves plans for lists whose pager posts a form. Such a form cannot be rewritten to ask for an earlier
// page, as a call can: the server accepts only the controls of the page that the form's state is from. So the proof
// is to post it for the second page.

// planFromPostbacks gives the result a plan if posting the served page's form brings other records.
func (f *Finder) planFromPostbacks(ctx context.Context, result *Result) error {
	r := recipe.PostbackFrom(f.Visit.Address, result.Choice.Reading(), recipe.Postback{})
	served := result.Snapshot.Served
	first, err := r.Read(recipe.Position{}, served.Response)
	if err != nil || first.Next == nil || r.Cards == nil || f.Link != "" {
		return nil
	}
	result.Session.Keep(r.Request, served.Response)
	plan := source.Plan{Mode: source.HTTP, Recipe: &r, Frame: source.FrameOf(served.DOM(), first.Holder())}
	if plan.Scheme, err = f.scheme(first.Raws(), nil, nil, anyKey); err != nil {
		return err
	}
	onFirst, onSecond, turns := f.peekTwoPages(ctx, result.Session, plan)
	if !turns {
		return ctx.Err()
	}
	f.addEvidence(record.CompareBatches(cardFields(onFirst), cardFields(onSecond))) // a link may tell the page that it is on
	if plan.Scheme, err = f.scheme(first.Raws(), nil, nil, anyKey); err != nil {
		return err
	}
	plan.Why = "the records are in the HTML, and posting its form turns the page"
	result.Plan = plan
	result.addFinding("postback", "the served HTML has the list, and posting its form for the next page brings other records")
	return nil
}

// provePostbacks returns a plan if the feed's calls are postbacks, and one that is sent without the browser brings
// the records that the browser got. Otherwise the result has no plan.
func (f *Finder) provePostbacks(ctx context.Context, w *survey.Watched) (_ Result, err error) {
	if len(f.Visit.Steps) > 0 || f.callsOnly { // after steps, the list's first page has no address
		return Result{}, nil
	}
	r, ok := w.Feed.AsPostback(f.Visit.Address, w.Calls)
	if !ok {
		return Result{}, nil
	}
	plan := source.Plan{Mode: source.API, Recipe: &r, Layout: w.Layout, Provisional: len(w.Feed.Calls) < enoughCalls}
	if w.Feed.Calls[0].Kind == netcapture.Document {
		plan.Mode = source.HTTP
	}
	if plan.Scheme, err = f.scheme(w.Cards, nil, nil, anyKey); err != nil {
		return Result{}, err
	}
	session := f.Visit.NewSession()
	_, second, turns := f.peekTwoPages(ctx, session, plan)
	seen, _, _ := f.Rules.Reader(f.Visit.Address, plan.Scheme, nil).Read(w.Feed.Calls[0].Answer.Raws(), time.Now()) // cards are always read
	if !turns || likeness(seen, second) == record.Different {
		return Result{}, ctx.Err()
	}
	plan.Why = "the page's script posts its form to turn the page, and a replay brought the records that the browser got"
	return Result{Plan: plan, Session: session}, nil
}

// peekTwoPages returns the records of the first two pages that a plan of postbacks brings, and keeps the answers in
// the session. It reports whether the second page has other records than the first.
func (f *Finder) peekTwoPages(ctx context.Context, session *visit.Session, plan source.Plan) (first, second []record.Record, turns bool) {
	replay := f.probe(session, plan)
	defer replay.Close()
	batch, err := peekFirst(ctx, replay)
	if first = batch.Records; err == nil && !batch.IsLast() {
		batch, err = replay.Peek(ctx, batch.Next)
		second = batch.Records
	}
	if err != nil {
		f.note("posting the page's form did not work: %v", err)
	}
	return first, second, len(second) > 0 && likeness(second, first) == record.Different
}

func cardFields(records []record.Record) (fields []string) {
	for _, r := range records {
		fields = append(fields, r.Raw.Card)
	}
	return fields
}
