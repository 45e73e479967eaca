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
	sendTimeout  = 10 * time.Second
	longestPause = 10 * time.Minute
	lifetime     = 24 * time.Hour
)

// Sender sends the alerts that have been raised. Several may share a database.
type Sender struct {
	DB *sql.DB
	// OnTry is told of each try, perhaps by several goroutines at once. Its error never holds the webhook's address.
	OnTry func(site string, failure error, givenUp bool)
}

// A parcel is a stored alert.
type parcel struct {
	id, raised, next int64
	tries            int
	site, alert      string
	hook             profile.Webhook
}

// SendDue sends those of the sites' alerts that are due, as many as their webhooks take in a second.
// It returns when the next is due, or zero if none is left.
func (c Sender) SendDue(ctx context.Context, sites func(name string) (profile.Profile, bool)) (next time.Time, _ error) {
	waiting, err := c.waiting(ctx, sites)
	if err != nil || len(waiting) == 0 {
		return next, err
	}
	started := time.Now()
	var sending errgroup.Group
	sending.SetLimit(16)
	for _, parcels := range waiting {
		sending.Go(func() error {
			for i, p := range parcels {
				if i > 0 && time.Since(started) > time.Second { // or a slow webhook would hold up the next round for all
					return nil
				}
				// The later ones wait, so that a webhook hears things in order, and one that is down is asked once.
				if gone, err := c.deliver(ctx, p); !gone {
					return err
				}
			}
			return nil
		})
	}
	if err := sending.Wait(); err != nil {
		return next, err
	}
	waiting, err = c.waiting(ctx, sites)
	for _, parcels := range waiting {
		if due := time.UnixMilli(parcels[0].next); next.IsZero() || due.Before(next) {
			next = due
		}
	}
	return next, err
}

// waiting returns the first parcels for each webhook. Those for a site or a webhook that is not known are another's to send.
func (c Sender) waiting(ctx context.Context, sites func(string) (profile.Profile, bool)) (map[string][]parcel, error) {
	rows, err := c.DB.QueryContext(ctx, `SELECT id, site, webhook, raised_at, tries, next_at FROM alerts WHERE raised_at > $1 ORDER BY id`,
		time.Now().Add(-lifetime).UnixMilli())
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	waiting := map[string][]parcel{}
	for rows.Next() {
		var p parcel
		var webhook string
		if err := rows.Scan(&p.id, &p.site, &webhook, &p.raised, &p.tries, &p.next); err != nil {
			return nil, err
		}
		site, _ := sites(p.site)
		for _, hook := range site.Notify {
			if idOf(hook) == webhook && len(waiting[webhook]) < formatOf(hook).burst {
				p.hook = hook
				waiting[webhook] = append(waiting[webhook], p)
				break
			}
		}
	}
	return waiting, rows.Err()
}

// deliver tries to send a parcel if it is due, and reports whether that is the last of it.
func (c Sender) deliver(ctx context.Context, p parcel) (gone bool, _ error) {
	// Putting it off keeps other couriers away, and has it sent again if this one is killed.
	now := time.Now()
	err := c.DB.QueryRowContext(ctx, `UPDATE alerts SET next_at = $1, tries = tries + 1 WHERE id = $2 AND next_at <= $3 RETURNING alert, tries`,
		now.Add(2*sendTimeout).UnixMilli(), p.id, now.UnixMilli()).Scan(&p.alert, &p.tries)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	answer, failure := post(ctx, p)
	pause := max(min(time.Second<<min(p.tries-1, 20), longestPause), answer.RetryAfter(now))
	refused := answer.Status >= 300 && answer.Status < 500 && answer.Status != http.StatusRequestTimeout && answer.Status != http.StatusTooManyRequests
	gone = failure == nil || refused || now.Add(pause).Sub(time.UnixMilli(p.raised)) > lifetime
	if ctx.Err() == nil {
		c.OnTry(p.site, failure, gone && failure != nil)
	}
	// Also when we are being stopped, or an alert that has just gone out would go again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if gone {
		_, err = c.DB.ExecContext(ctx, `DELETE FROM alerts WHERE id = $1`, p.id)
	} else {
		_, err = c.DB.ExecContext(ctx, `UPDATE alerts SET next_at = $1 WHERE id = $2`, time.Now().Add(pause).UnixMilli(), p.id)
	}
	return gone && err == nil, err
}

// A redirect would turn the POST into a GET, which answers 200 and tells nobody.
var client = &http.Client{Timeout: sendTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func post(ctx context.Context, p parcel) (message.Response, error) {
	var alert Alert
	if err := json.Unmarshal([]byte(p.alert), &alert); err != nil {
		return message.Response{}, err
	}
	body, err := formatOf(p.hook).encode(alert)
	if err != nil {
		return message.Response{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.hook.URL, bytes.NewReader(body))
	if err != nil {
		return message.Response{}, errors.New("the webhook's address cannot be read")
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", version.UserAgent())
	request.Header.Set("Idempotency-Key", fmt.Sprintf("%d-%d", p.raised, p.id))
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return message.Response{}, fmt.Errorf("the webhook at %s cannot be reached: %w", request.URL.Host, failure.Err)
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10)
	answer := message.Response{Status: response.StatusCode, Header: response.Header}
	if answer.Status >= 300 {
		return answer, fmt.Errorf("the webhook at %s answered %d %s", request.URL.Host, answer.Status, http.StatusText(answer.Status))
	}
	return answer, nil
}

var errExpired = errors.New("it has waited for a day; its webhook is down, or no longer in the profile")

// Prune gives up the alerts that nobody has sent in their time.
func (c Sender) Prune(ctx context.Context) error {
	rows, err := c.DB.QueryContext(ctx, `DELETE FROM alerts WHERE raised_at <= $1 RETURNING site`, time.Now().Add(-lifetime).UnixMilli())
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var site string
		if err := rows.Scan(&site); err != nil {
			return err
		}
		c.OnTry(site, errExpired, true)
	}
	return rows.Err()
}
