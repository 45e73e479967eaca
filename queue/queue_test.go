package queue_test

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/system/process"
	"github.com/pagedrain/pagedrain/internal/testkit/servers"
	"github.com/pagedrain/pagedrain/queue"
)

var shop = queue.Work{Site: "shop", Signature: "a"}

// A fixture is a queue in a file, with a run whose list 0 has committed the batch "a" and is at the position "2".
type fixture struct {
	*testing.T
	db    *sql.DB
	queue *queue.Queue
	run   *queue.Run
	lease *queue.Lease
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t}
	var err error
	f.db, err = database.Open(t.Context(), servers.Database(t))
	f.is(err, nil)
	t.Cleanup(func() { f.is(f.db.Close(), nil) })
	f.queue, err = queue.Open(t.Context(), f.db)
	f.is(err, nil)
	f.run, f.lease = f.begin(shop)
	f.is(f.lease.Commit(t.Context(), queue.Result{State: queue.Done, Tries: 1, Batch: []byte("a"), Next: "2", Checkpoint: []byte("c"), Plan: []byte("p")}), nil)
	return f
}

func (f *fixture) is(err, want error) {
	f.Helper()
	if !errors.Is(err, want) {
		f.Fatalf("got the error %v, want %v", err, want)
	}
}

func (f *fixture) batches(run *queue.Run, list int) string {
	return f.joined(f.queue.Staged(run.ID).Batches(f.Context(), list))
}

func (f *fixture) equal(got any, want string) {
	f.Helper()
	if fmt.Sprint(got) != want {
		f.Errorf("got %v, want %s", got, want)
	}
}

func (f *fixture) begin(work queue.Work) (*queue.Run, *queue.Lease) {
	f.Helper()
	run, err := f.queue.Begin(f.Context(), work)
	f.is(err, nil)
	lease, err := run.Lease(f.Context(), 0, "1")
	f.is(err, nil)
	return run, lease
}

func (f *fixture) commit(lease *queue.Lease, batch, next string) error {
	return lease.Commit(f.Context(), queue.Result{State: queue.Done, Tries: 1, Batch: []byte(batch), Next: next})
}

func (f *fixture) close(run *queue.Run, ending queue.Ending) error {
	return run.Close(f.Context(), func(*sql.Tx, queue.Staged) (queue.Ending, error) { return ending, nil })
}

func (f *fixture) exec(statement string, args ...any) {
	f.Helper()
	_, err := f.db.Exec(statement, args...)
	f.is(err, nil)
}

// steps is each step's position, state and tries.
func (f *fixture) steps() (steps string) {
	f.is(f.db.QueryRow(`SELECT coalesce(string_agg(position || ' ' || state || ' ' || tries, ', ' ORDER BY run, list, number), '') FROM steps`).Scan(&steps), nil)
	return steps
}

func (f *fixture) states(site string) (states []string) {
	runs, err := f.queue.Runs(f.Context(), site, 0, 10)
	if site == "" {
		runs, err = f.queue.Latest(f.Context())
	}
	f.is(err, nil)
	for _, run := range runs {
		states = append(states, string(run.State)+string(run.Report))
	}
	return states
}

func (f *fixture) joined(batches iter.Seq2[[]byte, error]) (all string) {
	for batch, err := range batches {
		f.is(err, nil)
		all += string(batch)
	}
	return all
}

func TestStepStates(t *testing.T) {
	f := newFixture(t)
	f.equal(f.steps(), "1 done 1, 2 leased 0")
	f.is(f.run.Release(t.Context()), nil)
	f.equal(f.steps(), "1 done 1, 2 pending 0")
	_, lease := f.begin(shop)
	f.is(lease.Commit(t.Context(), queue.Result{State: queue.Failed, Tries: 3, Next: "3"}), nil)
	f.is(f.commit(lease, "c", "4"), nil)
	f.is(lease.Commit(t.Context(), queue.Result{State: queue.Disallowed}), nil)
	f.equal(f.steps(), "1 done 1, 2 failed 3, 3 done 1, 4 disallowed 0")
	f.equal(f.batches(f.run, 0), "ac")
}

func TestCommitIsWholeOrNothing(t *testing.T) {
	f := newFixture(t)
	f.exec(`INSERT INTO steps (run, list, number, position, state) VALUES (1, 0, 3, 'in the way', 'failed')`)
	if err := f.lease.Commit(t.Context(), queue.Result{State: queue.Done, Batch: []byte("b"), Next: "3", Plan: []byte("x"), Discard: true}); err == nil {
		t.Fatal("committed without the next step")
	}
	again, err := f.run.Lease(t.Context(), 0, "1")
	f.is(err, nil)
	f.equal([]string{f.lease.Position, again.Position, string(again.Plan), string(again.Checkpoint), f.batches(f.run, 0)}, "[2 2 p c a]")
}

func TestAnEndedListTakesNoBatch(t *testing.T) {
	f := newFixture(t)
	f.is(f.commit(f.lease, "b", ""), nil)
	again, err := f.run.Lease(t.Context(), 0, "1")
	f.is(err, nil)
	if err := f.commit(again, "lost", ""); err == nil || again.Position != "" {
		t.Errorf("at %q, a commit gives %v", again.Position, err)
	}
}

func TestDiscard(t *testing.T) {
	f := newFixture(t)
	other, err := f.run.Lease(t.Context(), 1, "1")
	f.is(err, nil)
	f.is(f.commit(other, "x", ""), nil)
	f.is(f.lease.Commit(t.Context(), queue.Result{State: queue.Done, Batch: []byte("b"), Discard: true}), nil)
	f.equal([]string{f.batches(f.run, 0), f.batches(f.run, 1), string(f.lease.Plan)}, "[b x p]")
}

func TestALiveHolderKeepsItsRun(t *testing.T) {
	for _, holder := range []string{process.Self(), "elsewhere-1-1"} {
		f := newFixture(t)
		f.exec(`UPDATE runs SET holder = $1`, holder)
		_, err := f.queue.Begin(t.Context(), queue.Work{Site: "shop", Restart: true})
		f.is(err, queue.ErrBusy)
		f.is(f.commit(f.lease, "b", "3"), nil)
		f.begin(queue.Work{Site: "other"})
		f.equal(f.states(""), "[running running]")
	}
}

func TestAnotherHolderResumes(t *testing.T) {
	// This process's number with another start time is the name of one that has ended.
	dead := process.Self()[:strings.LastIndexByte(process.Self(), '-')] + "-earlier"
	for name, change := range map[string]string{"dead": `holder = '` + dead + `'`, "silent": `holder = 'elsewhere-1-1', held_until = 1`} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.exec(`UPDATE runs SET ` + change)
			f.equal(f.states("shop"), "[interrupted]")
			run, err := f.queue.Begin(t.Context(), shop)
			f.is(err, nil)

			_, err = f.run.Lease(t.Context(), 1, "1")
			for _, err := range []error{err, f.commit(f.lease, "late", "9"), f.run.Release(t.Context()), f.close(f.run, queue.Ending{})} {
				f.is(err, queue.ErrFenced)
			}
			lease, err := run.Lease(t.Context(), 0, "1")
			f.is(err, nil)
			f.equal([]any{run.Resumed, lease.Position, string(lease.Plan), string(lease.Checkpoint), f.batches(run, 0)}, "[true 2 p c a]")
		})
	}
}

func TestANewLeaseFencesTheOld(t *testing.T) {
	f := newFixture(t)
	lease, err := f.run.Lease(t.Context(), 0, "1")
	f.is(err, nil)
	f.is(f.commit(f.lease, "late", "9"), queue.ErrFenced)
	f.is(f.commit(lease, "b", ""), nil)
	f.equal(f.batches(f.run, 0), "ab")
}

func TestRunsThatAreNotResumed(t *testing.T) {
	for _, c := range []struct {
		work  queue.Work
		hours int
	}{{queue.Work{Site: "shop", Signature: "b"}, 0}, {queue.Work{Site: "shop", Signature: "a", Restart: true}, 0}, {shop, 25}} {
		f := newFixture(t)
		f.is(f.run.Release(t.Context()), nil)
		f.exec(`UPDATE runs SET read_since = read_since - $1`, c.hours*3_600_000)
		run, lease := f.begin(c.work)
		f.equal([]any{run.Resumed, lease.Position, lease.Checkpoint == nil, f.states("shop")}, "[false 1 true [running]]")
		f.is(f.commit(f.lease, "late", "9"), queue.ErrFenced)
	}
}

func TestClosePublishesOnceOrNotAtAll(t *testing.T) {
	f := newFixture(t)
	f.exec(`CREATE TABLE published (batches TEXT)`)
	errFull := errors.New("no room")
	for _, c := range []struct{ failure, want error }{{errFull, errFull}, {nil, nil}, {nil, queue.ErrFenced}} {
		f.is(f.run.Close(t.Context(), func(tx *sql.Tx, staged queue.Staged) (queue.Ending, error) {
			_, err := tx.Exec(`INSERT INTO published VALUES ($1)`, f.joined(staged.Batches(t.Context(), 0)))
			return queue.Ending{Report: []byte("!")}, errors.Join(err, c.failure)
		}), c.want)
	}
	var published string
	f.is(f.db.QueryRow(`SELECT string_agg(batches, ',') FROM published`).Scan(&published), nil)
	f.equal([]any{published, f.states("shop")}, "[a [done!]]")
}

func TestEndings(t *testing.T) {
	f := newFixture(t)
	f.is(f.close(f.run, queue.Ending{Resumable: true}), nil)
	run, lease := f.begin(shop)
	f.equal([]any{run.ID, run.Resumed, lease.Position, f.batches(run, 0)}, "[2 true 2 a]")
	f.is(f.close(run, queue.Ending{}), nil)

	run, lease = f.begin(shop)
	f.is(f.commit(lease, "new", ""), nil)
	f.equal(f.steps(), "1 done 1, 2 pending 0, 1 done 1")
	f.is(f.close(run, queue.Ending{Prune: true}), nil)
	f.equal([]any{f.steps(), f.states("shop"), f.states("")}, "[1 done 1 [done done done] [done]]")
}

func TestARunIsRequestedOnceForEachTime(t *testing.T) {
	f, due := newFixture(t), time.Unix(1_800_000_000, 0)
	request := func(due time.Time, want error) string {
		run, err := f.queue.Request(t.Context(), "shop", due)
		f.is(err, want)
		return fmt.Sprint(run.ID, " ", run.State)
	}
	f.equal(request(due, queue.ErrBusy), "1 running")
	f.is(f.close(f.run, queue.Ending{}), nil)
	f.equal([]string{request(due, nil), request(due, nil), request(time.Time{}, queue.ErrBusy)}, "[2 queued 2 queued 2 queued]")
	run, _ := f.begin(shop)
	f.is(f.close(run, queue.Ending{}), nil)
	f.equal([]string{request(time.Time{}, nil), request(due, nil)}, "[3 queued 2 done]")
}

func TestASeizedRunIsOverForItsHolder(t *testing.T) {
	f := newFixture(t)
	seized, err := f.queue.Seize(t.Context(), f.run.ID)
	f.is(err, nil)
	f.is(f.commit(f.lease, "late", "9"), queue.ErrFenced)
	f.is(f.close(seized, queue.Ending{}), nil)
	_, err = f.queue.Seize(t.Context(), f.run.ID)
	f.is(err, queue.ErrFenced)
	_, err = f.queue.Begin(t.Context(), queue.Work{Site: "shop", Run: f.run.ID})
	f.is(err, queue.ErrFenced)
	f.equal(f.states("shop"), "[done]")
}

func TestPruneSparesWhatIsWantedOrOpen(t *testing.T) {
	f := newFixture(t)
	f.is(f.close(f.run, queue.Ending{}), nil)
	run, lease := f.begin(shop)
	f.is(f.commit(lease, "b", "x"), nil)
	f.is(f.close(run, queue.Ending{Resumable: true}), nil)
	f.begin(queue.Work{Site: "other"})
	spare := func(run int64) bool { return run == f.run.ID }
	f.is(f.queue.Prune(t.Context(), time.Now().Add(-time.Hour), spare), nil)
	f.equal(f.steps(), "1 done 1, 2 pending 0, 1 done 1, x pending 0, 1 leased 0")
	f.is(f.queue.Prune(t.Context(), time.Now().Add(time.Hour), spare), nil)
	f.equal(f.steps(), "1 done 1, 2 pending 0, 1 leased 0")
	run, _ = f.begin(shop)
	f.equal(run.Resumed, "false")
}

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

func TestALeaseOutlastsAnotherSitesLongPublication(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	other, _ := f.begin(queue.Work{Site: "other"})
	ctx := t.Context()
	const publishing = 4 * time.Second // longer than the time between two heartbeats
	_, err := f.db.Exec(`UPDATE runs SET held_until = $1 WHERE id = $2`, time.Now().Add(publishing).UnixMilli(), f.run.ID)
	f.is(err, nil)
	f.is(other.Close(ctx, func(*sql.Tx, queue.Staged) (queue.Ending, error) {
		if servers.OnPostgres() { // there a publication blocks no heartbeat, and taking a list sends one
			_, err := f.run.Lease(ctx, 1, "1")
			f.is(err, nil)
		}
		time.Sleep(publishing)
		return queue.Ending{}, nil
	}), nil)
	_, err = f.queue.Begin(ctx, shop)
	f.is(err, queue.ErrBusy)
}
