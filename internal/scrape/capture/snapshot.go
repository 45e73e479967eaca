package capture

import (
	"io"

	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// SaveSnapshot writes a snapshot with placeholders for its secrets: those in its calls, the cookies that its pages
// came with, and those that the scrubbers know.
func SaveSnapshot(w io.Writer, snapshot *survey.Snapshot, known ...*secret.Scrubber) error {
	c := &Capture{Calls: snapshot.Calls}
	if watched := snapshot.Watched(); watched != nil {
		c.feed = watched.Feed
	}
	var scrubber secret.Scrubber
	for _, other := range known {
		scrubber.LearnAllOf(other)
	}
	for _, page := range []*survey.Page{snapshot.Served, snapshot.NextPage} {
		if page != nil {
			scrubber.LearnCookies(page.Header)
		}
	}
	r := newRedactor(c, scrubber)
	redacted := *snapshot
	redacted.Calls = nil
	for _, call := range snapshot.Calls {
		redacted.Calls = append(redacted.Calls, r.call(call, true))
	}
	return redacted.Save(w, r.text)
}
