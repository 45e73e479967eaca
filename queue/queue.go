// Package queue keeps the progress of a paginated scrape in a SQL database, so that it survives kill -9.
//
// A [Run] reads the lists of one site. A list is a chain of steps, and a step fetches one batch, such as a page. Start
// with [Open]. [Queue.Begin] starts or resumes a run, [Run.Lease] takes one of its lists, [Lease.Commit] stores a
// step's batch together with the next step, and [Run.Close] hands all batches to the caller in one transaction.
//
// One process at a time holds a run. Each takeover increments the run's fence (a fencing token), and writes under an
// older fence fail with [ErrFenced], so a process that was only frozen can do no harm when it wakes.
//
// The queue owns its tables. It fetches nothing, and does not look inside positions, batches or reports.
package queue

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

//go:embed migrations
var migrations embed.FS

var (
	// ErrBusy means that the site has another run. A site can have only one at a time.
	ErrBusy = errors.New("another run of this site is in progress")
	// ErrFenced means that the caller's run or list has ended or been taken over. The caller must stop.
	ErrFenced = errors.New("the run was cancelled, or another process has taken it over")
	// ErrOtherWork is returned by [Queue.Join] if the caller's [Work.Signature] differs from the run's.
	ErrOtherWork = errors.New("the run was begun for other work")
	// ErrNoRun is returned for an id that no run has.
	ErrNoRun = errors.New("there is no such run")
)

const (
	// leaseDuration is how long a run stays held without a heartbeat. A holder on this machine is replaced sooner,
	// as soon as its process is dead.
	leaseDuration = 20 * time.Second
	// heartbeatInterval lets several heartbeats fail before the lease expires.
	heartbeatInterval = leaseDuration / 6
	// After maxResumeAge, a list has probably changed too much for its remaining pages to fit those already read.
	maxResumeAge = 24 * time.Hour
)

// Queue is the queue in one database.
type Queue struct {
	db      *sql.DB
	dialect dialect.Dialect
	// These statements run for every step, so they are prepared once. Closing the database closes them.
	checkpoint, endStep, addStep *sql.Stmt
}

// Open creates or upgrades the queue's tables. db must be PostgreSQL or SQLite. Open SQLite with _txlock=immediate and
// a busy timeout.
func Open(ctx context.Context, db *sql.DB) (*Queue, error) {
	if err := migrate.Apply(ctx, db, "queue", migrations); err != nil {
		return nil, fmt.Errorf("preparing the queue: %w", err)
	}
	q := &Queue{db: db, dialect: dialect.Of(db)}
	var err error
	prepare := func(statement string) (prepared *sql.Stmt) {
		if err == nil {
			prepared, err = db.PrepareContext(ctx, statement)
		}
		return prepared
	}
	q.checkpoint = prepare(fmt.Sprintf(checkpointSQL, q.dialect.ForShare))
	q.endStep = prepare(endStepSQL)
	q.addStep = prepare(addStepSQL)
	return q, err
}

// withSiteLock runs work in a transaction that holds the site's lock, as it must to give a run to another holder or to
// end it. now comes from the database's clock, as do all times in the queue.
func (q *Queue) withSiteLock(ctx context.Context, site string, work func(tx *sql.Tx, now time.Time) error) error {
	return migrate.Transact(ctx, q.db, func(tx *sql.Tx) error {
		if err := q.dialect.Lock(ctx, tx, "site "+site); err != nil {
			return err
		}
		now, err := q.dialect.Now(ctx, tx)
		if err != nil {
			return err
		}
		if err := work(tx, now); err != nil {
			return err
		}
		return q.renewBlockedLeases(ctx, tx, now)
	})
}

// renewBlockedLeases renews the leases that were valid when a long transaction began. SQLite has one writer at a time,
// so their holders could send no heartbeat meanwhile, and would otherwise lose their runs to whoever writes next.
func (q *Queue) renewBlockedLeases(ctx context.Context, tx *sql.Tx, began time.Time) error {
	if q.dialect.Postgres || time.Since(began) < heartbeatInterval {
		return nil
	}
	_, err := tx.ExecContext(ctx, `UPDATE runs SET held_until = $1 WHERE `+isUnendedSQL+` AND held_until > $2`,
		time.Now().Add(leaseDuration).UnixMilli(), began.UnixMilli())
	return err
}
