// Package notify sends alerts about a site to its profile's webhooks. Start with [Raise] and [Sender.SendDue].
//
// The table alerts is a transactional outbox: Raise stores an alert in the same transaction as the event, and a
// [Sender] delivers it later. So a webhook can neither delay a run nor fail it, and a crash loses no alert. The package
// starts no background work; the caller decides when to send.
package notify

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// Alert is what a webhook receives. Its JSON form is stored, and is part of the public API.
type Alert struct {
	Site   string   `json:"site"`
	Events []string `json:"events"` // broken, missed, new, changed; or test
	Text   string   `json:"text"`   // the alert as a message for people; filled in when it is sent

	Run     int64     `json:"run,omitempty"`
	Verdict string    `json:"verdict,omitempty"`
	Cause   string    `json:"cause,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Hint    string    `json:"hint,omitempty"`
	Due     time.Time `json:"due,omitzero"`

	New     Findings `json:"new,omitzero"`
	Changed Findings `json:"changed,omitzero"`
}

// Findings holds the total number of findings, and the first few of them.
type Findings struct {
	Count   int       `json:"count"`
	Records []Finding `json:"records"`
}

// Finding is a record that is new, or a field of one that has changed.
type Finding struct {
	Key    string          `json:"key"`
	Label  string          `json:"label"`
	Link   string          `json:"link,omitempty"`
	Field  string          `json:"field,omitempty"`
	Old    json.RawMessage `json:"old,omitempty"`
	New    json.RawMessage `json:"new,omitempty"`
	Fields json.RawMessage `json:"fields,omitempty"`
}

// News is what has happened to a site. Each webhook gets the part that it has subscribed to.
type News struct {
	Alert
	Event profile.Event // broken, missed or none
	// Changes makes [Raise] look for new and changed records in the alert's run.
	Changes bool
}

// Raise stores one alert for each of the site's webhooks that wants any of the news.
func Raise(ctx context.Context, tx *sql.Tx, site profile.Profile, news News) error {
	for i, hook := range site.Notify {
		alert := news.Alert
		alert.Site = site.Name
		if news.Event != "" && hook.Wants(news.Event) {
			alert.Events = []string{string(news.Event)}
		}
		if news.Changes {
			if err := alert.addFindings(ctx, tx, site, hook); err != nil {
				return fmt.Errorf("looking for what notify entry %d wants: %w", i+1, err)
			}
		}
		if len(alert.Events) == 0 {
			continue
		}
		text, err := json.Marshal(alert)
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO alerts (site, webhook, alert, raised_at, next_at) VALUES ($1, $2, $3, $4, 0)`,
				site.Name, webhookID(hook), string(text), time.Now().UnixMilli())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// webhookID identifies a webhook in the database. It is a hash, because the address is a secret.
func webhookID(hook profile.Webhook) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(hook.URL)))
}
