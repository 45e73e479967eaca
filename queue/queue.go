// Package queue keeps the progress of paged reading in a SQL database, so that it survives kill -9.
//
// A [Run] reads the lists of one site, and a list is a chain of steps. [Queue.Begin] opens a run or resumes one,
// [Run.Lease] takes a list, [Lease.Commit] stores a step's batch together with the next step, and [Run.Close] hands
// the batches over in one transaction. The queue owns its tables. Positions, batches and reports are opaque to it.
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
	// ErrBusy is returned for a site that has another run, and can have only one at a time.
	ErrBusy = errors.New("another run of this site is in progress")
	// ErrFenced is returned to a holder whose run or list has been taken over or ended. It must stop.
	ErrFenced = errors.New("the run was cancelled, or another process has taken it over")
	// ErrOtherWork is returned by [Queue.Join] to one who would not read what the run was begun for.
	ErrOtherWork = errors.New("the run was begun for other work")
	// ErrNoRun is returned for an id that no run has.
	ErrNoRun = errors.New("there is no such run")
)

const (
	// A holder on this machine is replaced as soon as it is dead; one elsewhere, when it has been silent for this long.
	leaseTime = 20 * time.Second
	// After this long a list has changed too much for the rest of it to fit what was read.
	resumeTime = 24 * time.Hour
)

// Queue is the queue in one database.
type Queue struct {
	db      *sql.DB
	dialect dialect.Dialect
	// The statements of every step. They go with the database.
	checkpoint, endStep, addStep *sql.Stmt
}

// Open creates or upgrades the queue's tables. db is PostgreSQL or SQLite; open the latter with _txlock=immediate and a busy timeout.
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
	q.checkpoint, q.endStep, q.addStep = prepare(fmt.Sprintf(checkpoint, q.dialect.ForShare)), prepare(endStep), prepare(addStep)
	return q, err
}

// change runs a transaction that may give a site's run another holder or state. Those of one site take turns.
// now is by the database's clock, as are all times in the queue.
func (q *Queue) change(ctx context.Context, site string, work func(tx *sql.Tx, now time.Time) error) error {
	return migrate.Transact(ctx, q.db, func(tx *sql.Tx) error {
		if err := q.dialect.Lock(ctx, tx, "site "+site); err != nil {
			return err
		}
		now, err := q.dialect.Now(ctx, tx)
		if err != nil {
			return err
		}
		return work(tx, now)
	})
}
