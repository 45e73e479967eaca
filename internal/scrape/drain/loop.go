package drain

import (
	"cmp"
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/queue"
)

// A Loop reads one list to its end. It is the one loop for all modes.
type Loop struct {
	Options
	*listState

	plan      *source.Plan
	planSaved bool
	source    Source           // nil until it is needed
	abilities source.Abilities // of the plan's source

	at            source.Position
	atIsRestored  bool              // at was stored by an earlier process, and has not been tried since
	discardStaged bool              // the staged batches have keys of another scheme
	latest        []source.Position // of the last two batches that had records
	resumable     bool              // see [Result]
}

// A list that has not ended after so many pages is taken to be endless.
const maxPages = 100_000

var errEndless = cause.Limit.Errorf("the list has not ended after %d pages", maxPages)

// New returns the loop for a list that has not been read yet.
func New(options Options) *Loop {
	l := &Loop{Options: options, listState: newListState(), at: source.Start}
	l.keys.prepaid = options.Stops.Prepaid
	return l
}

// Plan returns the plan in use, or nil if the list has none yet.
func (l *Loop) Plan() *source.Plan { return l.plan }

// Run reads until the list has a verdict. An error is an interruption or trouble with this machine, and leaves the
// list resumable. ctx ends when the run is interrupted; reading ends then too, and when the run's time is up.
func (l *Loop) Run(ctx, reading context.Context) (Result, error) {
	defer l.closeSource()
	l.resumePass()
	l.OnProgress(l.milestone())
	for l.at != source.Nowhere && !l.resumable {
		if err := l.stepAndCommit(ctx, reading); err != nil {
			return Result{}, err
		}
		l.OnProgress(l.milestone())
	}
	return Result{
		Milestone: l.milestone(), Outcome: *l.Outcome, Ended: l.Ended, Plan: l.plan, Passes: l.Pass,
		Resumable: l.resumable, LoginFailure: l.LoginFailure,
		Halved: l.Halved, FirstBatchDigest: l.FirstBatchDigest, LargestBatch: l.LargestBatch,
		Division: l.Division, FacetSum: l.FacetSum,
	}, nil
}

// resumePass readies a pass that an earlier process left unfinished, if there is one.
func (l *Loop) resumePass() {
	if l.at == source.Nowhere {
		return
	}
	if l.plan != nil {
		l.openSource()
		if !l.abilities.Seeks || l.abilities.Forgets {
			l.abandonPass()
			l.at = source.Start
		}
	}
	if l.Pages > 0 {
		l.Note("resuming an interrupted run")
	}
}

func (l *Loop) stepAndCommit(ctx, reading context.Context) error {
	rereadReason := l.RereadReason
	result, err := l.step(reading)
	if err == nil {
		if err = l.divideIfCutOff(reading, &result); reading.Err() != nil {
			err = nil // the time is up, and the step's batch is still to be committed
		}
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && reading.Err() != nil:
		result = l.stopAtLimit(context.Cause(reading))
	case errors.Is(err, pace.ErrTooLong):
		l.stopEarly(stop{EndedError, err})
		l.resumable = true
		return nil // the step is not committed, so the next run does it
	case err != nil:
		return err
	case l.RereadReason != rereadReason:
		l.Note(l.RereadReason + "; reading the list once more")
	}
	if source.Position(result.Next) == source.Nowhere && l.wantsSecondOpinion() {
		begun, err := l.askBrowser(reading)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		if begun {
			result.Next = string(source.Start)
		}
	}
	if source.Position(result.Next) == source.Nowhere {
		l.noteAdverts()
		if err := l.verifyLogin(ctx); err != nil {
			return err
		}
	}
	return l.commit(ctx, result)
}

// step reads the batch at the current position, and returns what is to be committed.
func (l *Loop) step(ctx context.Context) (queue.Result, error) {
	if err := l.Budget.reservePage(); err != nil {
		return l.stopAtLimit(err), nil
	}
	if l.Pages >= maxPages {
		return l.stopAtLimit(errEndless), nil
	}
	batch, tries, err := l.fetch(ctx)
	mayBePosition := !InterruptsRun(ctx, err) && cause.Of(err) != cause.Field
	expired := l.atIsRestored && mayBePosition && l.positionExpired(batch, err)
	l.atIsRestored = false
	switch {
	case expired:
		l.Budget.refundPage()
		return l.restart(tries), nil
	case err != nil:
		l.Budget.refundPage()
		return l.fail(ctx, tries, err)
	case l.looksLikeOtherList(batch):
		return queue.Result{State: queue.Done, Tries: tries, Next: string(l.afterOtherList(batch))}, nil
	}
	return l.keep(batch, tries), nil
}

// keep adds a batch to the list, as far as the budget has room for it.
func (l *Loop) keep(batch source.Batch, tries int) queue.Result {
	n := l.keys.compare(batch.Records)
	if l.abilities.SendsUpdates {
		n.repeated = 0 // an update is no sign that the list has shifted
	}
	l.countKnown(batch.Records)
	l.countAdverts(batch, n)
	if len(batch.Records) > 0 {
		l.latest = append(l.latest[max(0, len(l.latest)-1):], l.at)
	}
	staged := StagedBatch{Pass: l.Pass, Mark: batch.Mark, Fetched: batch.Fetched}
	l.Budget.takeRecords(func(room int) int {
		before := l.keys.paid
		kept, clashes := l.keys.add(batch.Records, l.Pass, room)
		staged.Records = kept
		l.repeats.KeyClashes += clashes + batch.KeyClashes
		return l.keys.paid - before
	})
	result := queue.Result{State: queue.Done, Tries: tries, Batch: staged.Encode()}

	early := l.stopAfter(batch, len(staged.Records))
	if l.Stops.Cap > 0 || l.isPart() { // a part is checked against its cap, and its facets may count the whole list
		batch.Hints.FacetSum = 0
	}
	if l.completesPart(batch) {
		batch.Next, batch.Claim = source.Nowhere, recipe.NoMore
	}
	l.measure(batch, n)
	if early != nil {
		l.leave(*early)
	} else {
		result.Next = string(l.afterBatch(batch, n))
	}
	return result
}

func (l *Loop) stopAtLimit(limit error) queue.Result {
	l.stopEarly(stop{EndedLimit, limit})
	return queue.Result{State: queue.Failed, Problem: l.Outcome.Reason}
}

func (l *Loop) restart(tries int) queue.Result {
	const problem = "the site no longer takes the stored position"
	l.Note(problem + "; reading the list from its start")
	l.abandonPass()
	return queue.Result{State: queue.Failed, Tries: tries, Problem: problem, Next: string(source.Start)}
}

// fail decides what follows a step that has failed every try: the pass goes on or ends by its own rules, or else
// another plan begins a new pass, or else the list is given up.
func (l *Loop) fail(ctx context.Context, tries int, err error) (queue.Result, error) {
	result := queue.Result{State: queue.Failed, Tries: tries, Problem: err.Error()}
	if cause.Of(err) == cause.Robots {
		result.State = queue.Disallowed
	}
	if errors.Is(err, visit.ErrGuest) {
		l.stopEarly(stop{EndedError, err})
		l.LoginFailure = l.Outcome
		return result, nil
	}
	if InterruptsRun(ctx, err) {
		return result, err
	}
	if l.plan != nil {
		if next, goesOn := l.afterFailure(l.at, err, l.source.Skip(l.at)); goesOn {
			result.Next = string(next)
			return result, nil
		}
		if divided, interruption := l.divideIfRefused(ctx, err); divided || interruption != nil {
			return result, interruption
		}
		if replanned, interruption := l.tryOtherPlans(ctx, err); replanned || interruption != nil {
			result.Next = string(source.Start)
			return result, interruption
		}
	}
	result.Next = string(l.giveUp(EndedError, err))
	return result, nil
}

// verifyLogin notes a login that has not held. Its own error is only one that interrupts the run.
func (l *Loop) verifyLogin(ctx context.Context) error {
	if l.VerifyLogin == nil || l.plan == nil || l.LoginFailure != nil {
		return nil
	}
	l.closeSource()
	err := l.VerifyLogin(ctx, *l.plan, l.latest)
	if ctx.Err() != nil || cause.Of(err) == cause.Machine {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		l.LoginFailure = new(loginFailure(err))
	}
	return nil
}
