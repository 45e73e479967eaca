package capture

import (
	"io"

	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// SaveSnapshot writes a snapshot with placeholders for its secrets: those in its calls, and those that the scrubber knows.
func SaveSnapshot(w io.Writer, snapshot *survey.Snapshot, known *secret.Scrubber) error {
	c := &Capture{Calls: snapshot.Calls}
	if watched := snapshot.Watched(); watched != nil {
		c.feed = watched.Feed
	}
	r := newRedactor(c, *known)
	redacted := *snapshot
	redacted.Calls = nil
	for _, call := range snapshot.Calls {
		redacted.Calls = append(redacted.Calls, r.call(call, true))
	}
	return redacted.Save(w, r.text)
}
