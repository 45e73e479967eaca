package report

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Stored is a report as the database holds it, with what it takes to judge the run again.
type Stored struct {
	Report
	BeforeGate []ListBeforeGate `json:"read,omitempty"` // one for each list; nil if the login failed
	// SeenAt is the time that the run gives its records, which is before its end. Older releases did not store it.
	SeenAt time.Time `json:"seen_at,omitzero"`
	// Public is the report without its secrets, if it has any. It is made at once, because the profile may change,
	// and then no longer tell what the secrets were.
	Public *Report `json:"public,omitempty"`
}

// ListBeforeGate is how the reading of a list had ended, before the gate could withhold it.
type ListBeforeGate struct {
	Outcome verdict.Outcome `json:"outcome"`
	Parts   []int           `json:"parts"` // the queue's lists that hold its batches
}

// Encode returns the text to store.
func (s Stored) Encode(scrubber *secret.Scrubber) ([]byte, error) {
	if public := s.Scrubbed(scrubber); !reflect.DeepEqual(public, s.Report) {
		s.Public = &public
	}
	return json.Marshal(s)
}
