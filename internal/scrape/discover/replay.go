package discover

import (
	"cmp"
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Replay returns the source for a plan of the mode http or api.
func (f *Finder) Replay(session *visit.Session, plan source.Plan, concurrency int) *source.Replay {
	// A profile's recipe is kept out of its plan: plans are stored, and the recipe may hold a key.
	plan.Recipe = cmp.Or(plan.Recipe, f.API)
	replay := source.NewReplay(session, f.Settings, plan, concurrency)
	replay.LinksOnly = f.Mode == source.HTTP
	return replay
}

// A probe reads a plan's batches outside the drain loop, by the same rules.
type probe struct {
	*source.Replay
	rules drain.AnswerRules
}

func (f *Finder) probe(session *visit.Session, plan source.Plan) *probe {
	return &probe{Replay: f.Replay(session, plan, 1)}
}

// Next returns the batch at a position.
func (p *probe) Next(ctx context.Context, at source.Position) (source.Batch, error) {
	batch, err := p.Replay.Next(ctx, at)
	if err != nil {
		return source.Batch{}, err
	}
	return p.rules.Apply(at, batch)
}

// Peek is Next, and keeps a good answer for the drain loop.
func (p *probe) Peek(ctx context.Context, at source.Position) (source.Batch, error) {
	batch, err := p.Next(ctx, at)
	if err == nil {
		p.KeepAnswer()
	}
	return batch, err
}

// firstBatch peeks at a plan's first batch.
func (f *Finder) firstBatch(ctx context.Context, session *visit.Session, plan source.Plan) (source.Batch, error) {
	replay := f.probe(session, plan)
	defer replay.Close()
	return peekFirst(ctx, replay)
}

// peekFirst returns the first batch, with fresh tokens if the site refuses those at hand.
func peekFirst(ctx context.Context, replay *probe) (source.Batch, error) {
	peek := func() (source.Batch, error) { return replay.Peek(ctx, source.Start) }
	batch, err := source.Retry(ctx, peek)
	if kind := cause.Of(err); kind == cause.Auth || kind == cause.Refused || kind == cause.Shape {
		if renewed, problem := replay.Renew(ctx); renewed && problem == nil {
			return source.Retry(ctx, peek)
		}
	}
	return batch, err
}

// ErrEmpty is wrapped by the error for a plan whose first batch is well-formed, and has no records.
var ErrEmpty = errors.New("has no records")

// Verify checks that a stored plan still reads the list, since a recipe that has stopped paging looks just like
// a list that has ended. The result's session keeps the answers, so the check costs no request.
func (f *Finder) Verify(ctx context.Context, plan source.Plan) (Result, error) {
	result := Result{Plan: plan, Session: f.Visit.NewSession()}
	if plan.Mode == source.Browser {
		return result, nil
	}
	goesOn, err := f.leadsOn(ctx, result.Session, plan)
	if err == nil && !goesOn && !plan.Whole {
		err = cause.Shape.Errorf("%s no longer leads past its first batch", message.Public(plan.Recipe.URL))
	}
	return result, err
}

// leadsOn reports whether the plan's second batch has other records than its first.
func (f *Finder) leadsOn(ctx context.Context, session *visit.Session, plan source.Plan) (bool, error) {
	replay := f.probe(session, plan)
	defer replay.Close()
	first, err := peekFirst(ctx, replay)
	if err == nil && len(first.Records) == 0 {
		err = cause.Shape.Errorf("%s %w", message.Public(plan.Recipe.URL), ErrEmpty)
	}
	if lost := f.Rules.LostCardColumn(plan.Samples, f.Visit.Address, first.Records); err == nil && lost != "" {
		err = cause.Shape.Errorf("%s no longer gives what the cards show as %s", message.Public(plan.Recipe.URL), lost)
	}
	if err != nil || first.IsLast() {
		return false, err
	}
	second, err := replay.Peek(ctx, first.Next)
	switch {
	case cause.Of(err) == cause.NotFound:
		return false, nil
	case err != nil:
		return true, ctx.Err() // the failure says nothing about the plan, and the drain loop will deal with it
	case len(second.Records) == 0:
		return second.Claim == recipe.More || second.Claim == recipe.Cursor || second.Claim == recipe.Linked, nil
	}
	if replay.mixesQueries(ctx, plan.Recipe, second) {
		return false, cause.Shape.Errorf("%s answers several queries at once, and not all of them are for the list", message.Public(plan.Recipe.URL))
	}
	return likeness(second.Records, first.Records) == record.Different, nil
}

// mixesQueries is [infer.MixesQueries] for a plan's first two batches. The first release stored such plans. They find
// no total, so a list that the site cuts off would pass for complete.
func (p *probe) mixesQueries(ctx context.Context, r *recipe.Recipe, second source.Batch) bool {
	if r == nil || r.Records.BeforeWildcard() == r.Records { // the first answer need not be parsed again
		return false
	}
	var later []string
	for _, each := range second.Records {
		later = append(later, each.Raw.JSON)
	}
	first, err := p.FirstAnswer(ctx)
	return err == nil && infer.MixesQueries(r.Request, r.Records, first, later)
}

func likeness(wanted, among []record.Record) record.Likeness {
	return record.Compare(record.Identities(wanted), record.Identities(among))
}
