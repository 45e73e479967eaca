// Package runner puts a database, an engine and a browser together, for callers that run sites on demand: the module's
// root package, the commands and the MCP server. Start with [Open]. Schedules are the daemon's business.
//
// The root package's Client is a [Runner] with other methods. So the command run opens a runner with options that the root
// package does not promise, converts it to a Client, and makes the same calls as any other program.
package runner

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// Options say where a runner keeps its work, and whom it works for.
type Options struct {
	DB        string // a SQLite file, a postgres:// address or [database.Memory]
	Temporary bool   // use a database that is lost at Close, in place of DB
	// DryRun makes the runs in a temporary database; see [Runner.CopyStored]. DB, if it exists, only records when each
	// host was last asked, so that other runs keep their delay.
	DryRun bool

	Chrome   browser.Options
	Delay    time.Duration // for the root package's jobs, if neither they nor their profiles have one
	Audience hint.Audience // of the reports and notes; errors are left to the caller to word

	// Deliver has the kinds of changes that the caller will write to an output; see [dataset.MarkUndelivered].
	Deliver []dataset.Change
	// CallerFollowsUp leaves it to the caller when to call [Runner.WriteOutput] and [Runner.SendAlerts] after a run.
	CallerFollowsUp bool
}

// ErrClosed is the error of a call that came after [Runner.Close], or that Close has interrupted.
var ErrClosed = errors.New("the client is closed")

// A Runner runs and inspects sites. They share its database, its pace and its browser. It is safe for concurrent use.
type Runner struct {
	options Options
	engine  *engine.Engine
	db      *sql.DB // has the runs and the records
	lasting *sql.DB // is db, except in a dry run, where it may be nil
	reader  *sql.DB // reads db without holding up its writer; nil if db has only one connection

	alive     context.Context // ends with Close
	stop      context.CancelFunc
	calls     sync.RWMutex // each call holds it for reading, so that Close can wait for them
	closeOnce sync.Once
}

// Open opens the database. It starts no browser until a list needs one. The caller must close the runner.
func Open(ctx context.Context, options Options) (*Runner, error) {
	r := &Runner{options: options}
	r.alive, r.stop = context.WithCancel(context.Background())
	err := r.openDatabases(ctx)
	if err == nil {
		r.engine, err = engine.New(ctx, r.db, options.Chrome)
	}
	if err != nil {
		_ = r.Close() // the first error says more
		return nil, database.Explain(r.options.DB, err)
	}
	r.engine.PaceWith(r.lasting)
	return r, nil
}

func (r *Runner) openDatabases(ctx context.Context) (err error) {
	name := r.options.DB
	switch {
	case r.options.Temporary:
		r.db, err = database.OpenTemporary(ctx)
		r.lasting = r.db
	case r.options.DryRun:
		if r.db, err = database.OpenTemporary(ctx); err == nil && database.Exists(name) {
			r.lasting, err = database.Open(ctx, name)
		}
	default:
		r.db, err = database.Open(ctx, name)
		r.lasting = r.db
		if err == nil && name != database.Memory {
			r.reader, err = openReader(name)
		}
	}
	return err
}

// Options returns what the runner was opened with.
func (r *Runner) Options() Options { return r.options }

// DB returns the database that has the runs and the records.
func (r *Runner) DB() *sql.DB { return r.db }

// StopBrowser ends the browser now, and not after it has been idle for a while. No call may be under way.
func (r *Runner) StopBrowser() { r.engine.StopBrowser() }

// Reader returns the same database for long queries, which hold up no run unless it is in memory.
func (r *Runner) Reader() *sql.DB { return cmp.Or(r.reader, r.db) }

// Close interrupts the calls that are under way, waits for them, and closes the browser and the database.
func (r *Runner) Close() (err error) {
	r.closeOnce.Do(func() {
		r.stop()
		r.calls.Lock()
		defer r.calls.Unlock()
		if r.engine != nil {
			r.engine.Close()
		}
		for _, db := range []*sql.DB{r.reader, r.lasting, r.db} {
			if db != nil {
				err = errors.Join(err, db.Close())
			}
		}
	})
	return err
}

// call does work with a context that Close also ends, and explains its error.
func (r *Runner) call(ctx context.Context, work func(context.Context) error) error {
	if !r.calls.TryRLock() { // only Close writes
		return ErrClosed
	}
	defer r.calls.RUnlock()
	if err := r.interruption(ctx); err != nil {
		return err
	}
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.alive, cancel)()
	return r.failure(ctx, work(working))
}

// interruption returns the reason why a call cannot go on, or nil.
func (r *Runner) interruption(ctx context.Context) error {
	if r.alive.Err() != nil {
		return ErrClosed
	}
	return ctx.Err()
}

// failure returns the error that a call has met, as its caller is to see it. An interruption goes first, since the
// database and the browser each have their own errors for it.
func (r *Runner) failure(ctx context.Context, err error) error {
	if interruption := r.interruption(ctx); err != nil && interruption != nil {
		return interruption
	}
	return database.Explain(r.options.DB, err)
}
