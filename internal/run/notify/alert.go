// Package notify sends alerts about a site to the receivers in its profile. Start with [Raise] and [Sender.SendDue].
//
// The table alerts is a transactional outbox: Raise stores an alert in the same transaction as the event, and a
// [Sender] delivers it later. So a receiver can neither delay a run nor fail it, and a crash loses no alert. The package
// starts no background work; the caller decides when to send.
package notify

import (
	"encoding/json"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/profile"
)

// These events follow from a trigger on a field. A profile does not name them.
const (
	changedEvent profile.Event = "changed"
	belowEvent   profile.Event = "below"
	aboveEvent   profile.Event = "above"
)

// Alert is what a receiver is told. Its JSON form is stored, and is part of the public API.
type Alert struct {
	Site   string   `json:"site"`
	Events []string `json:"events"` // broken, recovered, missed, doubt, below, above, new, changed, gone; or test
	Text   string   `json:"text"`   // the alert as a message for people; filled in when it is sent

	Run     int64     `json:"run,omitempty"`
	Verdict string    `json:"verdict,omitempty"`
	Cause   string    `json:"cause,omitempty"`
	Reason  string    `json:"reason,omitempty"`
	Hint    string    `json:"hint,omitempty"`
	Due     time.Time `json:"due,omitzero"`

	Doubts []doubt.Doubt `json:"doubts,omitempty"`

	New     Findings `json:"new,omitzero"`
	Changed Findings `json:"changed,omitzero"`
	Gone    Findings `json:"gone,omitzero"`
	Below   Findings `json:"below,omitzero"`
	Above   Findings `json:"above,omitzero"`
}

// Findings holds the total number of findings, and the first few of them.
type Findings struct {
	Count   int       `json:"count"`
	Records []Finding `json:"records"`
}

// Finding is a record that is new or gone, or a field of one that has changed or is past a bound.
type Finding struct {
	Key    string          `json:"key"`
	Label  string          `json:"label"`
	Link   string          `json:"link,omitempty"`
	Field  string          `json:"field,omitempty"`
	Old    json.RawMessage `json:"old,omitempty"`
	New    json.RawMessage `json:"new,omitempty"`
	Bound  json.Number     `json:"bound,omitempty"`
	Fields json.RawMessage `json:"fields,omitempty"`
}

func (a *Alert) addEvent(event profile.Event) { a.Events = append(a.Events, string(event)) }
