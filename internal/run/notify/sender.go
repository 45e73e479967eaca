package notify

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/system/version"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const (
	sendTimeout         = 10 * time.Second
	maxRetryPause       = 10 * time.Minute
	maxAlertAge         = 24 * time.Hour // an alert that could not be sent by then is dropped
	maxParallelWebhooks = 16
)

// Sender delivers the stored alerts. Several senders may share a database.
type Sender struct {
	DB *sql.DB
	// OnTry is called after each attempt, possibly from several goroutines at once.
	// failure never contains the webhook's full address, which is a secret.
	OnTry func(site string, failure error, givenUp bool)
}

// A storedAlert is a row of the table alerts, with its webhook.
type storedAlert struct {
	id, raisedAt, nextTryAt int64
	tries                   int
	site, payload           string
	hook                    profile.Webhook
}

// SendDue sends the alerts that are due, up to one second's worth for each webhook. sites looks up a site's profile.
// SendDue returns the time at which the next alert is due, or zero if none is left.
func (s Sender) SendDue(ctx context.Context, sites func(name string) (profile.Profile, bool)) (next time.Time, _ error) {
	pending, err := s.loadPending(ctx, sites)
	if err != nil || len(pending) == 0 {
		return next, err
	}
	started := time.Now()
	var sending errgroup.Group
	sending.SetLimit(maxParallelWebhooks)
	for _, alerts := range pending {
		sending.Go(func() error {
			for i, stored := range alerts {
				if i > 0 && time.Since(started) > time.Second { // a slow webhook must not delay the next call for the others
					return nil
				}
				// Stop at the first failure. That keeps the alerts in order, and tries a webhook that is down only once.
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

// loadPending returns the oldest alerts of each webhook, by its id. It skips alerts for unknown sites and webhooks,
// which another process may know.
func (s Sender) loadPending(ctx context.Context, sites func(string) (profile.Profile, bool)) (map[string][]storedAlert, error) {
	rows, err := s.DB.QueryContext(ctx, `SELECT id, site, webhook, raised_at, tries, next_at FROM alerts WHERE raised_at > $1 ORDER BY id`,
		time.Now().Add(-maxAlertAge).UnixMilli())
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	pending := map[string][]storedAlert{}
	for rows.Next() {
		var stored storedAlert
		var webhook string
		if err := rows.Scan(&stored.id, &stored.site, &webhook, &stored.raisedAt, &stored.tries, &stored.nextTryAt); err != nil {
			return nil, err
		}
		site, _ := sites(stored.site)
		for _, hook := range site.Notify {
			if webhookID(hook) == webhook && len(pending[webhook]) < formatOf(hook).maxPerSecond {
				stored.hook = hook
				pending[webhook] = append(pending[webhook], stored)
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
		now.Add(2*sendTimeout).UnixMilli(), stored.id, now.UnixMilli()).Scan(&stored.payload, &stored.tries)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	result, failure := postStored(ctx, stored)
	pause := retryPause(stored.tries, result.RetryAfter(now))
	wouldExpire := now.Add(pause).Sub(time.UnixMilli(stored.raisedAt)) > maxAlertAge
	done = failure == nil || isRefusal(result.Status) || wouldExpire
	if ctx.Err() == nil {
		s.OnTry(stored.site, failure, done && failure != nil)
	}
	// Store the outcome even during shutdown, or an alert that has just been sent would be sent again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if done {
		_, err = s.DB.ExecContext(ctx, `DELETE FROM alerts WHERE id = $1`, stored.id)
	} else {
		_, err = s.DB.ExecContext(ctx, `UPDATE alerts SET next_at = $1 WHERE id = $2`, time.Now().Add(pause).UnixMilli(), stored.id)
	}
	return done && err == nil, err
}

// retryPause returns the pause after a number of failed tries: a second at first and then doubling, or longer if the
// webhook asks for that. maxRetryPause caps Retry-After too, because all of the webhook's later alerts wait behind
// this one, and some services send milliseconds where seconds are meant.
func retryPause(tries int, retryAfter time.Duration) time.Duration {
	const maxDoublings = 20 // keeps the shift from overflowing
	backoff := time.Second << min(tries-1, maxDoublings)
	return min(max(backoff, retryAfter), maxRetryPause)
}

// isRefusal reports whether a status means that a retry would fail too.
func isRefusal(status int) bool {
	isTemporary := status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
	return status >= 300 && status < 500 && !isTemporary
}

// client follows no redirect: that would turn the POST into a GET, which may get a 200 and deliver nothing.
var client = &http.Client{Timeout: sendTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func postStored(ctx context.Context, stored storedAlert) (message.Response, error) {
	var alert Alert
	if err := json.Unmarshal([]byte(stored.payload), &alert); err != nil {
		return message.Response{}, err
	}
	return post(ctx, stored.hook, alert, fmt.Sprintf("%d-%d", stored.raisedAt, stored.id))
}

func post(ctx context.Context, hook profile.Webhook, alert Alert, idempotencyKey string) (message.Response, error) {
	body, err := formatOf(hook).encode(alert)
	if err != nil {
		return message.Response{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return message.Response{}, errors.New("the webhook's address cannot be read")
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", version.UserAgent())
	request.Header.Set("Idempotency-Key", idempotencyKey)
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return message.Response{}, fmt.Errorf("the webhook at %s cannot be reached: %w", request.URL.Host, failure.Err)
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10)
	result := message.Response{Status: response.StatusCode, Header: response.Header}
	if result.Status >= 300 {
		return result, fmt.Errorf("the webhook at %s answered %d %s", request.URL.Host, result.Status, http.StatusText(result.Status))
	}
	return result, nil
}

var errExpired = errors.New("it has waited for a day; its webhook is down, or no longer in the profile")

// Prune deletes the alerts that could not be sent within a day, and reports each to OnTry as given up.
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
