package drain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/queue"
)

// A Loop reads one list to its end. It is the one loop for all modes.
type Loop struct {
	Options
	*tally

	plan          *source.Plan
	planSaved     bool
	source        Source
	at            source.Position
	stalePosition bool              // at was stored by an earlier process, and has not been tried since
	discard       bool              // the staged batches have keys of another scheme
	late          []source.Position // of the last two batches that had records
	resumable     bool              // the list stopped for now, and its step is still to be done
}

// New returns the loop for a list that has not been read yet.
func New(options Options) *Loop {
	return &Loop{Options: options, tally: newTally(), at: source.Start}
}

// Plan returns the plan in use, or nil if the list has none yet.
func (d *Loop) Plan() *source.Plan { return d.plan }

// Restore rebuilds the state that the list had at its last commit.
func (d *Loop) Restore(saved Saved) error {
	plan, checkpoint, committed := saved.Plan, saved.Checkpoint, saved.Batches
	d.at = saved.Position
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
	for batch, err := range DecodeBatches(committed) {
		if err != nil {
			return err
		}
		d.add(batch.Records, batch.Pass, len(batch.Records))
		if batch.Pass == d.Pass {
			d.marks[batch.Mark] = true
		}
	}
	d.Budget.spend(d.Pages, d.records())
	d.stalePosition = true
	if d.plan != nil && d.plan.Mode == source.Browser && d.at != source.Nowhere {
		d.leavePass() // a page cannot be opened halfway down
		d.at = source.Start
	}
	return nil
}

// Run reads until the list has an outcome. An error is trouble with this machine, and leaves the list resumable.
// reading ends when the run's time is up; ctx, when the run is interrupted.
func (d *Loop) Run(ctx, reading context.Context) (Result, error) {
	if d.Pages > 0 && d.at != source.Nowhere {
		d.Note("resuming an interrupted run")
	}
	d.OnProgress(d.milestone())
	if err := d.run(ctx, reading); err != nil {
		return Result{}, err
	}
	d.OnProgress(d.milestone())
	return Result{
		Milestone: d.milestone(), Outcome: *d.Outcome, Plan: d.plan, Passes: d.Pass, Resumable: d.resumable, LoginFailure: d.Unvouched,
		Halved: d.Halved, FirstBatchDigest: d.Opening, LargestBatch: d.Widest,
	}, nil
}

func (d *Loop) run(ctx, reading context.Context) error {
	defer d.closeSource()
	for d.at != source.Nowhere {
		reread := d.Reread
		result, err := d.step(reading)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil && reading.Err() != nil:
			result = d.stop(verdict.Because(verdict.Capped, context.Cause(reading)))
		case errors.Is(err, pace.ErrTooLong):
			d.Outcome, d.resumable = new(d.unfinished(err)), true // not committed, so the step stays to be done
			return nil
		case err != nil:
			return err
		case d.Reread != reread:
			d.Note(d.Reread + "; reading the list once more")
		}
		if result.Next == "" && d.VerifyLogin != nil && d.plan != nil && d.Unvouched == nil {
			d.closeSource()
			if err := d.VerifyLogin(ctx, *d.plan, d.late); ctx.Err() != nil || cause.Of(err) == cause.Machine {
				return cmp.Or(context.Cause(ctx), err)
			} else if err != nil {
				d.Unvouched = new(verdict.Because(verdict.Failed, err))
			}
		}
		if err := d.commit(ctx, result); err != nil {
			return err
		}
		d.OnProgress(d.milestone())
	}
	return nil
}

// step does the step in hand, and returns what is to be committed.
func (d *Loop) step(ctx context.Context) (queue.Result, error) {
	if err := d.Budget.reservePage(); err != nil {
		return d.stop(verdict.Because(verdict.Capped, err)), nil
	}
	if d.Pages >= mostPages {
		return d.stop(verdict.Because(verdict.Incomplete, cause.Limit.Errorf("the list has not ended after %d pages", mostPages))), nil
	}
	batch, tries, err := d.fetch(ctx)
	lapsed := d.stalePosition && !InterruptsRun(ctx, err) && cause.Of(err) != cause.Field && d.lapsed(batch, err)
	d.stalePosition = false
	switch {
	case lapsed:
		d.Budget.spend(-1, 0)
		return d.restart(tries), nil
	case err != nil:
		d.Budget.spend(-1, 0)
		return d.fail(ctx, tries, err)
	case d.strays(batch):
		return queue.Result{State: queue.Done, Tries: tries, Next: string(d.afterStray(batch))}, nil
	}
	return d.keep(batch, tries), nil
}

// keep adds a batch to the list, as far as the budget has room for it.
func (d *Loop) keep(batch source.Batch, tries int) queue.Result {
	novelty, before := d.weigh(batch.Records), d.records()
	if d.plan.Mode == source.Browser {
		novelty.stale = 0 // it sends a record again only to update it
	}
	d.countKnown(batch.Records)
	if len(batch.Records) > 0 {
		d.late = append(d.late[max(0, len(d.late)-1):], d.at)
	}
	var kept StagedBatch
	d.Budget.take(func(room int) int {
		kept = StagedBatch{Pass: d.Pass, Mark: batch.Mark, Fetched: batch.Fetched, Records: d.add(batch.Records, d.Pass, room)}
		return d.records() - before
	})
	result := queue.Result{State: queue.Done, Tries: tries, Batch: kept.Encode()}
	if len(kept.Records) < len(batch.Records) {
		d.measure(batch, novelty)
		d.confirmHoles()
		d.stopAt(verdict.Because(verdict.Capped, d.Budget.recordLimit()))
		return result
	}
	if !d.stopsEarly(batch, novelty) {
		result.Next = string(d.afterBatch(batch, novelty))
	}
	return result
}

func (d *Loop) stop(limit verdict.Outcome) queue.Result {
	d.stopAt(limit)
	return queue.Result{State: queue.Failed, Problem: d.Outcome.Reason}
}

func (d *Loop) restart(tries int) queue.Result {
	const problem = "the site no longer takes the stored position"
	d.Note(problem + "; reading the list from its start")
	d.leavePass()
	return queue.Result{State: queue.Failed, Tries: tries, Problem: problem, Next: string(source.Start)}
}

// fetch asks for the batch in hand until it comes, or until asking again is pointless.
func (d *Loop) fetch(ctx context.Context) (batch source.Batch, tries int, err error) {
	if d.plan == nil {
		if err := d.replan(ctx, FirstPlan); err != nil {
			return batch, 0, err
		}
	}
	if d.source == nil {
		d.source = d.Planner.Open(*d.plan)
	}
	// The browser has tried again already, and cannot ask for one batch twice.
	live := d.plan.Mode == source.Browser
	patience, renewed := source.Patience{Pause: d.RetryPause}, false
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
		if kind := cause.Of(err); !renewed && (kind == cause.Auth || tries > 1 && PlanMayBeAtFault(kind) && kind != cause.NotFound) {
			renewed = true
			if had, problem := d.source.Renew(ctx); problem != nil {
				d.Note("a fresh session could not be had: " + problem.Error())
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
func (d *Loop) fail(ctx context.Context, tries int, err error) (queue.Result, error) {
	result := queue.Result{State: queue.Failed, Tries: tries, Problem: err.Error()}
	if cause.Of(err) == cause.Robots {
		result.State = queue.Disallowed
	}
	if errors.Is(err, source.ErrGuest) {
		d.Outcome = new(verdict.Because(verdict.Failed, err))
		d.Unvouched = d.Outcome
		return result, nil
	}
	next, goesOn := source.Nowhere, false
	if d.source != nil && !InterruptsRun(ctx, err) {
		next, goesOn = d.afterFailure(d.at, err, d.source.Skip(d.at))
	}
	for !goesOn && d.plan != nil && !InterruptsRun(ctx, err) && d.climb(err) {
		problem := d.replan(ctx, d.Rung)
		next, goesOn = source.Start, problem == nil
		if InterruptsRun(ctx, problem) {
			return result, problem
		} else if problem != nil {
			d.Note("that did not work: " + problem.Error())
		} else if cause.Of(err) == cause.Field {
			d.plan.Forced = err.Error()
		}
	}
	if InterruptsRun(ctx, err) {
		return result, err
	}
	if !goesOn {
		next = d.giveUp(err)
	}
	result.Next = string(next)
	return result, nil
}

// InterruptsRun reports whether an error is not the list's, and so must not end it.
func InterruptsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || cause.Of(err) == cause.Machine || errors.Is(err, pace.ErrTooLong))
}

func (d *Loop) mode() source.Mode {
	if d.plan == nil || d.plan.Empty {
		return ""
	}
	return d.plan.Mode
}

func (d *Loop) milestone() Milestone {
	return Milestone{Mode: d.mode(), Pages: d.Pages, Records: d.records(), Total: d.Total, Story: d.Story, LedTo: d.LedTo, Midway: d.Midway}
}

// A storedCheckpoint is a checkpoint with the figures that only a [Milestone] reads.
type storedCheckpoint struct {
	checkpoint
	Records int         `json:"records,omitempty"`
	Mode    source.Mode `json:"mode,omitempty"`
}

func (d *Loop) commit(ctx context.Context, result queue.Result) (err error) {
	if result.Checkpoint, err = json.Marshal(storedCheckpoint{d.checkpoint, d.records(), d.mode()}); err != nil {
		return err
	}
	if d.plan != nil && !d.planSaved {
		if result.Plan, err = json.Marshal(d.plan); err != nil {
			return err
		}
	}
	result.Discard = d.discard
	if err := d.Journal.Commit(ctx, result); err != nil {
		return err
	}
	d.at, d.planSaved, d.discard = source.Position(result.Next), true, false
	return nil
}

// Note adds a line to the list's story, and passes it on.
func (d *Loop) Note(line string) {
	d.Story = ExtendStory(d.Story, line)
	d.OnNote(line)
}

// ExtendStory returns a story with those of the lines that it lacks, as far as it has room.
func ExtendStory(story []string, lines ...string) []string {
	const longest = 40
	for _, line := range lines {
		if len(story) < longest && !slices.Contains(story, line) {
			story = append(story, line)
		}
	}
	return story
}

func (d *Loop) closeSource() {
	if d.source != nil {
		d.source.Close()
		d.source = nil
	}
}
