package notify

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/net/receiver"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

const (
	maxRetryPause        = 10 * time.Minute
	maxParallelReceivers = 16
	// An alert that could not be sent by this age is dropped. Without the daemon only a later run tries again, and that
	// is often a day later.
	maxAlertAge = 3 * 24 * time.Hour
)

// Sender delivers the stored alerts. Several senders may share a database.
type Sender struct {
	DB *sql.DB
	// OnTry is called after each attempt, possibly from several goroutines at once.
	// failure never contains the receiver's full address, which is a secret.
	OnTry func(site string, failure error, givenUp bool)
}

// A storedAlert is a row of the table alerts, with its receiver.
type storedAlert struct {
	id, raisedAt, nextTryAt int64
	tries                   int
	site, payload           string
	to                      destination
}

// SendDue sends the alerts that are due, up to one second's worth for each receiver. sites looks up a site's profile.
// SendDue returns the time at which the next alert is due, or zero if none is left.
func (s Sender) SendDue(ctx context.Context, sites func(name string) (profile.Profile, bool)) (next time.Time, _ error) {
	pending, err := s.loadPending(ctx, sites)
	if err != nil || len(pending) == 0 {
		return next, err
	}
	started := time.Now()
	var sending errgroup.Group
	sending.SetLimit(maxParallelReceivers)
	for _, alerts := range pending {
		sending.Go(func() error {
			for i, stored := range alerts {
				if i > 0 && time.Since(started) > time.Second { // a slow receiver must not delay the next call for the others
					return nil
				}
				// Stop at the first failure. That keeps the alerts in order, and tries a receiver that is down only once.
				if done, err := s.deliver(ctx, stored); !done {
					return err
				}
			}
			return nil
		})
	}
	if err := sending.Wait(); err != nil {
		return next, err
	}
	pending, err = s.loadPending(ctx, sites)
	for _, alerts := range pending {
		if due := time.UnixMilli(alerts[0].nextTryAt); next.IsZero() || due.Before(next) {
			next = due
		}
	}
	return next, err
}

// loadPending returns the oldest alerts of each receiver, by its id. It skips alerts for unknown sites and receivers,
// which another process may know.
func (s Sender) loadPending(ctx context.Context, sites func(string) (profile.Profile, bool)) (map[string][]storedAlert, error) {
	rows, err := s.DB.QueryContext(ctx, `SELECT id, site, webhook, raised_at, tries, next_at FROM alerts WHERE raised_at > $1 ORDER BY id`,
		time.Now().Add(-maxAlertAge).UnixMilli())
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	pending := map[string][]storedAlert{}
	destinations := map[string][]destination{} // by site
	for rows.Next() {
		var stored storedAlert
		var id string
		if err := rows.Scan(&stored.id, &stored.site, &id, &stored.raisedAt, &stored.tries, &stored.nextTryAt); err != nil {
			return nil, err
		}
		if _, isRead := destinations[stored.site]; !isRead {
			site, _ := sites(stored.site)
			destinations[stored.site] = destinationsOf(site.Notify...)
		}
		for _, to := range destinations[stored.site] {
			if to.id == id && len(pending[id]) < to.format.maxPerSecond {
				stored.to = to
				pending[id] = append(pending[id], stored)
				break
			}
		}
	}
	return pending, rows.Err()
}

// deliver tries to send an alert if it is due. done reports that the alert was sent or given up, and so deleted.
func (s Sender) deliver(ctx context.Context, stored storedAlert) (done bool, _ error) {
	// Claim the alert by postponing it. Other senders then skip it, and will retry it if this process is killed.
	now := time.Now()
	err := s.DB.QueryRowContext(ctx, `UPDATE alerts SET next_at = $1, tries = tries + 1 WHERE id = $2 AND next_at <= $3 RETURNING alert, tries`,
		now.Add(2*receiver.Timeout).UnixMilli(), stored.id, now.UnixMilli()).Scan(&stored.payload, &stored.tries)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var pause time.Duration
	failure := stored.send(ctx)
	done = failure == nil
	if failure != nil {
		pause = retryPause(stored.tries, failure.RetryAfter)
		wouldExpire := now.Add(pause).Sub(time.UnixMilli(stored.raisedAt)) > maxAlertAge
		done = failure.IsFinal || wouldExpire
	}
	switch {
	case ctx.Err() != nil:
	case failure == nil:
		s.OnTry(stored.site, nil, false)
	default:
		s.OnTry(stored.site, failure, done)
	}
	// Store the outcome even during shutdown, or an alert that has just been sent would be sent again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if !done {
		_, err = s.DB.ExecContext(ctx, `UPDATE alerts SET next_at = $1 WHERE id = $2`, time.Now().Add(pause).UnixMilli(), stored.id)
		return false, err
	}
	err = migrate.Transact(ctx, s.DB, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM alerts WHERE id = $1`, stored.id); err != nil || failure != nil {
			return err
		}
		return markDelivered(ctx, tx, stored.id)
	})
	return err == nil, err
}

func (stored storedAlert) send(ctx context.Context) *receiver.Failure {
	var alert Alert
	if err := json.Unmarshal([]byte(stored.payload), &alert); err != nil {
		return &receiver.Failure{Public: "the stored alert cannot be read: " + err.Error()}
	}
	return stored.to.send(ctx, alert, fmt.Sprintf("%d-%d", stored.raisedAt, stored.id))
}

// retryPause returns the pause after a number of failed tries: a second at first and then doubling, or longer if the
// receiver asks for that. maxRetryPause caps Retry-After too, because all of the receiver's later alerts wait behind
// this one, and some services send milliseconds where seconds are meant.
func retryPause(tries int, retryAfter time.Duration) time.Duration {
	const maxDoublings = 20 // keeps the shift from overflowing
	backoff := time.Second << min(tries-1, maxDoublings)
	return min(max(backoff, retryAfter), maxRetryPause)
}

var errExpired = errors.New("it has waited for three days; its receiver is down, or no longer in the profile")

// Prune deletes the alerts that have waited for too long, and reports each to OnTry as given up.
func (s Sender) Prune(ctx context.Context) error {
	rows, err := s.DB.QueryContext(ctx, `DELETE FROM alerts WHERE raised_at <= $1 RETURNING site`, time.Now().Add(-maxAlertAge).UnixMilli())
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var site string
		if err := rows.Scan(&site); err != nil {
			return err
		}
		s.OnTry(site, errExpired, true)
	}
	return rows.Err()
}
