package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/queue"
)

// A batchSource brings a list's batches. Retrying and stopping are the loop's job.
type batchSource interface {
	Next(context.Context, source.Position) (source.Batch, error)
	Skip(source.Position) source.Position
	Renew(context.Context) (renewed bool, err error)
	Close()
}

// A planner finds the way to read a list.
type planner interface {
	plan(context.Context, rung) (source.Plan, error)
	// offers reports whether a rung is allowed, and might get past what stopped the current plan.
	offers(r rung, current source.Plan, failure error) bool
	open(source.Plan) batchSource
}

// A journal is where a list's steps are committed.
type journal interface {
	Commit(context.Context, queue.Result) error
}

// A drain reads one list to its end. It is the one loop for all modes.
type drain struct {
	*tally
	planner planner
	journal journal
	budget  *budget
	stops   stops
	pause   time.Duration // before a second try
	told    func()        // after each step
	tell    func(string)
	// vouch, if it is set, checks that the session has held. It is asked before the end is committed, as no later process could.
	vouch func(ctx context.Context, plan source.Plan, late []source.Position) error

	plan          *source.Plan
	planSaved     bool
	source        batchSource
	at            source.Position
	stalePosition bool              // at was stored by an earlier process, and has not been tried since
	discard       bool              // the staged batches have keys of another scheme
	late          []source.Position // of the last two batches that had records
	resumable     bool              // the list stopped for now, and its step is still to be done
}

// resume rebuilds the state that a list had at its last commit.
func (d *drain) resume(at source.Position, plan, checkpoint []byte, committed iter.Seq2[[]byte, error]) error {
	d.tally, d.at = newTally(), at
	if checkpoint == nil {
		return nil
	}
	err := json.Unmarshal(checkpoint, &d.checkpoint)
	if plan != nil {
		err, d.planSaved = errors.Join(err, json.Unmarshal(plan, &d.plan)), true
	}
	if err != nil {
		return fmt.Errorf("reading the list's checkpoint: %w", err)
	}
	for batch, err := range decoded(committed) {
		if err != nil {
			return err
		}
		d.add(batch.records, batch.pass, len(batch.records))
		if batch.pass == d.Pass {
			d.marks[batch.mark] = true
		}
	}
	d.budget.spend(d.Pages, d.records())
	d.stalePosition = true
	if d.plan != nil && d.plan.Mode == source.Browser && d.at != source.Nowhere {
		d.leavePass() // a page cannot be opened halfway down
		d.at = source.Start
	}
	return nil
}

// run reads until the list has an outcome. An error is trouble with this machine, and leaves the list resumable.
// reading ends when the run's time is up; ctx, when the run is interrupted.
func (d *drain) run(ctx, reading context.Context) error {
	defer d.closeSource()
	for d.at != source.Nowhere {
		reread := d.Reread
		result, err := d.step(reading)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil && reading.Err() != nil:
			result = d.stop(because(Capped, context.Cause(reading)))
		case errors.Is(err, pace.ErrTooLong):
			d.Outcome, d.resumable = new(d.unfinished(err)), true // not committed, so the step stays to be done
			return nil
		case err != nil:
			return err
		case d.Reread != reread:
			d.note(d.Reread + "; reading the list once more")
		}
		if result.Next == "" && d.vouch != nil && d.plan != nil && d.Unvouched == nil {
			d.closeSource()
			if err := d.vouch(ctx, *d.plan, d.late); ctx.Err() != nil || cause.Of(err) == cause.Machine {
				return cmp.Or(context.Cause(ctx), err)
			} else if err != nil {
				d.Unvouched = new(because(Failed, err))
			}
		}
		if err := d.commit(ctx, result); err != nil {
			return err
		}
		d.told()
	}
	return nil
}

// step does the step in hand, and returns what is to be committed.
func (d *drain) step(ctx context.Context) (queue.Result, error) {
	if err := d.budget.reservePage(); err != nil {
		return d.stop(because(Capped, err)), nil
	}
	if d.Pages >= mostPages {
		return d.stop(because(Incomplete, cause.Limit.Errorf("the list has not ended after %d pages", mostPages))), nil
	}
	batch, tries, err := d.fetch(ctx)
	lapsed := d.stalePosition && !stopsRun(ctx, err) && cause.Of(err) != cause.Field && d.lapsed(batch, err)
	d.stalePosition = false
	switch {
	case lapsed:
		d.budget.spend(-1, 0)
		return d.restart(tries), nil
	case err != nil:
		d.budget.spend(-1, 0)
		return d.fail(ctx, tries, err)
	case d.strays(batch):
		return queue.Result{State: queue.Done, Tries: tries, Next: string(d.afterStray(batch))}, nil
	}
	return d.keep(batch, tries), nil
}

// keep adds a batch to the list, as far as the budget has room for it.
func (d *drain) keep(batch source.Batch, tries int) queue.Result {
	novelty, before := d.weigh(batch.Records), d.records()
	if d.plan.Mode == source.Browser {
		novelty.stale = 0 // it sends a record again only to update it
	}
	d.countKnown(batch.Records)
	if len(batch.Records) > 0 {
		d.late = append(d.late[max(0, len(d.late)-1):], d.at)
	}
	var kept staged
	d.budget.take(func(room int) int {
		kept = staged{pass: d.Pass, mark: batch.Mark, fetched: batch.Fetched, records: d.add(batch.Records, d.Pass, room)}
		return d.records() - before
	})
	result := queue.Result{State: queue.Done, Tries: tries, Batch: kept.encode()}
	if len(kept.records) < len(batch.Records) {
		d.measure(batch, novelty)
		d.confirmHoles()
		d.stopAt(because(Capped, d.budget.recordLimit()))
		return result
	}
	if !d.stopsEarly(batch, novelty) {
		result.Next = string(d.afterBatch(batch, novelty))
	}
	return result
}

func (d *drain) stop(limit Outcome) queue.Result {
	d.stopAt(limit)
	return queue.Result{State: queue.Failed, Problem: d.Outcome.Reason}
}

func (d *drain) restart(tries int) queue.Result {
	const problem = "the site no longer takes the stored position"
	d.note(problem + "; reading the list from its start")
	d.leavePass()
	return queue.Result{State: queue.Failed, Tries: tries, Problem: problem, Next: string(source.Start)}
}

// fetch asks for the batch in hand until it comes, or until asking again is pointless.
func (d *drain) fetch(ctx context.Context) (batch source.Batch, tries int, err error) {
	if d.plan == nil {
		if err := d.replan(ctx, firstPlan); err != nil {
			return batch, 0, err
		}
	}
	if d.source == nil {
		d.source = d.planner.open(*d.plan)
	}
	// The browser has tried again already, and cannot ask for one batch twice.
	live := d.plan.Mode == source.Browser
	patience, renewed := source.Patience{Pause: d.pause}, false
	var doubted []uint64 // a batch with nothing new is believed when it has come twice
	for {
		batch, err = d.source.Next(ctx, d.at)
		tries++
		if err == nil && !live && len(doubted) < source.Tries-1 {
			if n := d.weigh(batch.Records); d.doubts(batch, n) && !slices.Contains(doubted, n.print) {
				doubted = append(doubted, n.print)
				continue
			}
		}
		if err == nil || live && d.at != source.Start || d.Filling > 0 || d.mayEnd(err) && tries > 1 {
			return batch, tries, err
		}
		// A refusal is most likely the session's fault; anything else, only if it comes twice.
		if kind := cause.Of(err); !renewed && (kind == cause.Auth || tries > 1 && mayBeThePlan(kind) && kind != cause.NotFound) {
			renewed = true
			if had, problem := d.source.Renew(ctx); problem != nil {
				d.note("a fresh session could not be had: " + problem.Error())
			} else if had {
				continue
			}
		}
		if !patience.Again(ctx, err) {
			return batch, tries, err
		}
	}
}

// fail decides what follows a step that has failed every try.
func (d *drain) fail(ctx context.Context, tries int, err error) (queue.Result, error) {
	result := queue.Result{State: queue.Failed, Tries: tries, Problem: err.Error()}
	if cause.Of(err) == cause.Robots {
		result.State = queue.Disallowed
	}
	if errors.Is(err, source.ErrGuest) {
		d.Outcome = new(because(Failed, err))
		d.Unvouched = d.Outcome
		return result, nil
	}
	next, goesOn := source.Nowhere, false
	if d.source != nil && !stopsRun(ctx, err) {
		next, goesOn = d.afterFailure(d.at, err, d.source.Skip(d.at))
	}
	for !goesOn && d.plan != nil && !stopsRun(ctx, err) && d.climb(err) {
		problem := d.replan(ctx, d.Rung)
		next, goesOn = source.Start, problem == nil
		if stopsRun(ctx, problem) {
			return result, problem
		} else if problem != nil {
			d.note("that did not work: " + problem.Error())
		} else if cause.Of(err) == cause.Field {
			d.plan.Forced = err.Error()
		}
	}
	if stopsRun(ctx, err) {
		return result, err
	}
	if !goesOn {
		next = d.giveUp(err)
	}
	result.Next = string(next)
	return result, nil
}

// stopsRun reports whether an error is not the list's, and so must not end it.
func stopsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || cause.Of(err) == cause.Machine || errors.Is(err, pace.ErrTooLong))
}

func (d *drain) milestone() milestone {
	reached := milestone{checkpoint: d.checkpoint, Records: d.records()}
	if d.plan != nil && !d.plan.Empty {
		reached.Mode = d.plan.Mode
	}
	return reached
}

func (d *drain) commit(ctx context.Context, result queue.Result) (err error) {
	if result.Checkpoint, err = json.Marshal(d.milestone()); err != nil {
		return err
	}
	if d.plan != nil && !d.planSaved {
		if result.Plan, err = json.Marshal(d.plan); err != nil {
			return err
		}
	}
	result.Discard = d.discard
	if err := d.journal.Commit(ctx, result); err != nil {
		return err
	}
	d.at, d.planSaved, d.discard = source.Position(result.Next), true, false
	return nil
}

func (d *drain) note(line string) {
	d.Story = extended(d.Story, line)
	d.tell(line)
}

// extended returns a story with those of the lines that it lacks, as far as it has room.
func extended(story []string, lines ...string) []string {
	const longest = 40
	for _, line := range lines {
		if len(story) < longest && !slices.Contains(story, line) {
			story = append(story, line)
		}
	}
	return story
}

func (d *drain) closeSource() {
	if d.source != nil {
		d.source.Close()
		d.source = nil
	}
}
