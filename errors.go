package pagedrain

import (
	"errors"

	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/queue"
)

// Test for these errors with [errors.Is]. An error's message says what failed, and then what to try.
var (
	// ErrMissingRecords means that a run has come to a verdict, and that records may be missing. The [Report] says why.
	ErrMissingRecords = errors.New("records may be missing")

	// ErrBusy means that the site has a run in progress, in this process or in another.
	ErrBusy = queue.ErrBusy

	// ErrUnknownSite means that the database has no records under a name, because no run of such a site was published.
	ErrUnknownSite = runner.ErrUnknownSite

	// ErrClosed means that the client was closed before or during the call.
	ErrClosed = runner.ErrClosed
)
