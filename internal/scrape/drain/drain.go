// Package drain reads one list to its end, and says whether it got every record. Start with [New] and [Loop.Run].
//
// Two things are decided here, each in one place. A pass, which is one reading of the list from its start, ends by a
// rule (rules.go, failures.go, stops.go), and an [Ending] names that rule. The list then gets its verdict from how
// it ended and what is missing (verdict.go).
//
// Sources only report facts. What those mean is decided in answers.go for replayed requests, and in page.go for a browser.
//
// The loop does no I/O of its own: batches come from a [Source], and steps are committed to a [Journal].
// It knows nothing of a site's other lists, of detail pages or of publishing.
package drain

import (
	"context"
	"iter"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// A Source brings a list's batches. Retrying and stopping are the loop's job.
type Source interface {
	Abilities() source.Abilities
	Next(context.Context, source.Position) (source.Batch, error)
	// Skip returns the position after one whose batch cannot be had, or [source.Nowhere] if only that batch can tell.
	Skip(source.Position) source.Position
	// Renew gets a fresh session. It reports false if the source uses none.
	Renew(context.Context) (renewed bool, err error)
	Close()
}

// A Planner finds the way to read a list.
type Planner interface {
	Plan(context.Context, Rung) (source.Plan, error)
	// Offers reports whether a rung is allowed, and might get past the failure that stopped the current plan.
	Offers(r Rung, current source.Plan, failure error) bool
	Open(source.Plan) Source
}

// A Journal is where a list's steps are committed.
type Journal interface {
	Commit(context.Context, queue.Result) error
}

// Options are what a loop works with. Only VerifyLogin and Divide may be nil.
type Options struct {
	Planner    Planner
	Journal    Journal
	Budget     *Budget
	Stops      Stops
	RetryPause time.Duration // before a batch's second try

	OnProgress func(Milestone)
	OnNote     func(line string)
	// VerifyLogin checks that the session has held, given the positions of the last batches that had records.
	// It is called before the list's end is committed, because a later process would have another session.
	VerifyLogin func(ctx context.Context, plan source.Plan, latest []source.Position) error
	// Divide looks for narrower lists that hold the records of one that the site cuts off. It returns nil if there are
	// none, and an error only if the run is interrupted.
	Divide func(context.Context, Cutoff) (*filter.Division, error)
}

// Saved is what a list's journal held at its last commit.
type Saved struct {
	Position         source.Position
	Plan, Checkpoint []byte // nil before the first commit
	Batches          iter.Seq2[[]byte, error]
	Mask             secret.Mask // under which all this was committed
}

// A Milestone is how far a list has come. Any stored checkpoint can be decoded as one.
type Milestone struct {
	Mode    source.Mode `json:"mode,omitempty"`
	Pages   int         `json:"pages"`
	Records int         `json:"records,omitempty"`
	Total   int         `json:"total,omitempty"` // as the site states it, or 0
	Story   []string    `json:"story,omitempty"`
	LedTo   []int       `json:"led_to,omitempty"` // the site's later lists that are pages of this one
	Midway  bool        `json:"midway,omitempty"` // the list was started after its first page

	// A run commits these for its detail pages and its files. The loop leaves them at 0.
	Details    int `json:"details,omitempty"`
	DetailsDue int `json:"details_due,omitempty"`
	Files      int `json:"files,omitempty"`
	FilesDue   int `json:"files_due,omitempty"`
}

// Result is how the reading of a list went.
type Result struct {
	Milestone
	verdict.Outcome
	Ended     Ending       // empty if the list ended under a version that did not store it
	Plan      *source.Plan // nil if none was found
	Passes    int
	Resumable bool // the list stopped for now, and the next run can go on with it
	// LoginFailure is set if the batches may be those that the site shows to a guest.
	LoginFailure *verdict.Outcome

	// These are for the parts of a split list.
	Halved           bool   // the part was left so that its halves can be read
	FirstBatchDigest string // equal for two parts that begin with the same records
	LargestBatch     int
	Division         *filter.Division // the parts that were found for a list that the site cuts off, or nil
	FacetSum         int              // see [recipe.Facet]
}
