// Package notify tells a profile's webhooks what has happened to its site.
//
// [Raise] stores an alert in the transaction that makes it true, and a [Courier] sends it afterwards. So a webhook
// can neither hold up a run nor fail it, and a kill loses no alert.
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

// Alert is what a webhook is told. Its JSON form is promised to users.
type Alert struct {
	Site   string   `json:"site"`
	Events []string `json:"events"` // broken, missed, new, changed
	Text   string   `json:"text"`   // all of it in words; filled in when it is sent

	Run     int64     `json:"run,omitempty"`
	Verdict string    `json:"verdict,omitempty"`
	Cause   string    `json:"cause,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Hint    string    `json:"hint,omitempty"`
	Due     time.Time `json:"due,omitzero"`

	New     Findings `json:"new,omitzero"`
	Changed Findings `json:"changed,omitzero"`
}

// Findings are the first of so many.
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

// News is what has happened to a site. Each webhook hears the part of it that it wants.
type News struct {
	Alert
	Event profile.Event // broken, missed or none
	// Changes has the run's new and changed records looked at.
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
			if err := alert.digest(ctx, tx, site, hook); err != nil {
				return fmt.Errorf("looking for what notify entry %d wants: %w", i+1, err)
			}
		}
		if len(alert.Events) == 0 {
			continue
		}
		text, err := json.Marshal(alert)
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO alerts (site, webhook, alert, raised_at, next_at) VALUES ($1, $2, $3, $4, 0)`,
				site.Name, idOf(hook), string(text), time.Now().UnixMilli())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func idOf(hook profile.Webhook) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(hook.URL))) }
