package source

import (
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Position is a place in a list, as it is stored.
type Position string

// The positions that every source has.
const (
	Start   Position = "{}"
	Nowhere Position = ""
)

// Batch is what one step brings: records, and the facts from which the drain loop decides how to go on.
type Batch struct {
	Records []record.Record
	Adverts []record.Record // that stood among the records, and are left out of them
	Fetched time.Time
	Next    Position
	Mark    string // the cursor or address in Next; meeting one again means a loop
	Claim   recipe.Claim
	Extent  pager.Extent
	Final   bool // see [recipe.Batch]
	Hints   recipe.Hints

	// KeyClashes counts the records that a source has left out because a different one had their key.
	KeyClashes int

	ShowsEmpty bool   // the list's page is there, and has nothing in the list
	ShowsEnd   bool   // see [Move]
	Answer     Answer // zero unless the batch comes from [Replay]
}

// IsLast reports whether the batch gives no way on, or says that nothing follows it. Whether the list really ends
// there is for the drain loop to decide.
func (b Batch) IsLast() bool { return b.Next == Nowhere || b.Claim == recipe.NoMore }

// Answer is what [Replay] has seen in a response besides its records.
type Answer struct {
	URL string
	// Keyless is set if there are records and none has its key. It is the error to give if that is a fault.
	Keyless error
	// LacksProfileKey is set if the profile names the key, and no record has it.
	LacksProfileKey bool
	// FragmentHasButton is set if the HTML that a call has brought shows "load more" after its cards.
	FragmentHasButton bool

	// These are set only for a page in a chain of next links.
	Closed        bool // it has a closing body or html tag
	Unclosed      bool // it opens its body, and has neither closing tag
	PageHasButton bool // it shows "load more" after its cards
	// OtherLinks are the [pager.Candidate.Series] of links that offer more and are not followed: on the first page
	// those that the next link has outranked, and on the last page those that tie.
	OtherLinks []string
}

// Move is what one move of a [Live] page brings.
type Move struct {
	Records    []record.Record // new ones, and updates of earlier ones
	Adverts    []record.Record // see [Batch]
	KeyClashes int             // see [Batch]
	NewRecords int
	NewCards   int
	Exhausted  bool // no way of moving the list on brings anything more
	OffersMore bool // and yet the page says that there is more
	// ShowsEnd is set if the page is exhausted and shows that its list has ended. It is looked for only where the feed
	// has handed on a cursor.
	ShowsEnd bool
}

// FeedAnswer is what one of a [Live] page's own calls says about the list.
type FeedAnswer struct {
	Claim recipe.Claim
	Total int  // 0 if it states none
	Full  bool // it has as many records as a batch holds
	Hints recipe.Hints

	// What the recipe knows how to read.
	PagingKnown bool // if not, Claim means nothing
	TotalKnown  bool
}

// Abilities say how a source may be used.
type Abilities struct {
	// Seeks is set if the source can begin at any position, such as one that an earlier process has stored.
	// Otherwise it can only go forward from [Start].
	Seeks bool
	// Forgets is set if a source that seeks can do so only to positions that it has given out itself.
	Forgets bool
	// Retries is set if the source can be asked for the same batch again.
	Retries bool
	// SendsUpdates is set if the source sends a record a second time only to update it.
	SendsUpdates bool
}
