package pace

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pagedrain/pagedrain/internal/store/dialect"
)

// refreshInterval is how long a state is cached, and so how long it may take to see what another process wrote.
const refreshInterval = 500 * time.Millisecond

const (
	selectState = `SELECT last_at, held_until, slowed_by FROM pace WHERE host = $1`
	swapState   = `INSERT INTO pace (host, last_at, held_until, slowed_by) VALUES ($1, $2, $3, $4)
		ON CONFLICT (host) DO UPDATE SET last_at = excluded.last_at, held_until = excluded.held_until, slowed_by = excluded.slowed_by
		WHERE pace.last_at = $5 AND pace.held_until = $6 AND pace.slowed_by = $7`
)

// A store keeps a host's state: in the database if there is one, and a recent copy in memory.
type store struct {
	db   *sql.DB
	host string

	lock   *semaphore.Weighted // not a mutex, as a context must be able to end the wait for a busy database
	state  state
	readAt time.Time
	skew   atomic.Int64 // how far the database's clock is ahead of ours
}

func newStore(db *sql.DB, host string) *store {
	return &store{db: db, host: host, lock: semaphore.NewWeighted(1)}
}

// load returns a recent state.
func (s *store) load(ctx context.Context) (state, error) {
	if err := s.lock.Acquire(ctx, 1); err != nil {
		return state{}, err
	}
	defer s.lock.Release(1)
	if s.db != nil && time.Since(s.readAt) >= refreshInterval {
		stored, err := s.read(ctx, s.db)
		if err != nil {
			return state{}, s.wrapError(ctx, err)
		}
		s.state, s.readAt = stored, time.Now()
	}
	return s.state, nil
}

// update changes the state atomically. It may call change more than once.
func (s *store) update(ctx context.Context, change func(state, time.Time) state) error {
	if err := s.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.lock.Release(1)
	if s.db == nil {
		s.state = change(s.state, time.Now())
		return nil
	}
	for {
		changed, swapped, err := s.compareAndSwap(ctx, change)
		if err != nil {
			return s.wrapError(ctx, err)
		}
		if swapped {
			s.state, s.readAt = changed, time.Now()
			return nil
		}
	}
}

// compareAndSwap makes one attempt at an update. The statement's WHERE clause makes it atomic. The transaction is there
// so that the clock is read after the wait for SQLite's write lock, which can take seconds.
func (s *store) compareAndSwap(ctx context.Context, change func(state, time.Time) state) (changed state, swapped bool, err error) {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return state{}, false, err
	}
	defer func() { _ = tx.Rollback() }()
	old, err := s.read(ctx, tx)
	if err != nil {
		return state{}, false, err
	}
	changed = change(old, s.now())
	if changed == old {
		return old, true, nil
	}
	result, err := tx.ExecContext(ctx, swapState, s.host,
		changed.lastAt, changed.heldUntil, changed.slowedBy, old.lastAt, old.heldUntil, old.slowedBy)
	if err != nil {
		return state{}, false, err
	}
	rows, err := result.RowsAffected()
	if err != nil {
		return state{}, false, err
	}
	return changed, rows > 0, tx.Commit()
}

func (s *store) wrapError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("keep the pace of %s in the database: %w", s.host, err)
}

// read returns the stored state, and measures the skew of the database's clock.
func (s *store) read(ctx context.Context, db dialect.Querier) (stored state, _ error) {
	err := db.QueryRowContext(ctx, selectState, s.host).Scan(&stored.lastAt, &stored.heldUntil, &stored.slowedBy)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return stored, err
	}
	now, err := dialect.Of(s.db).Now(ctx, db)
	if err == nil {
		s.skew.Store(int64(time.Until(now)))
	}
	return stored, err
}

// now is the time by the database's clock, in which the state is kept.
func (s *store) now() time.Time { return time.Now().Add(time.Duration(s.skew.Load())) }
