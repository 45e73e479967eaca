package drain

import (
	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A listState is all that is known about the reading of one list. It does no I/O: it is told of each batch and each
// failure, and answers with the position to read next. Once that is [source.Nowhere], the list has its verdict.
type listState struct {
	checkpoint

	// These are not stored. They are rebuilt from the staged batches when a list is resumed.
	keys  *Keys
	marks map[string]bool // the cursors and addresses that this pass has been given

	inBrowser bool // the plan's mode is browser; noted whenever its source is opened
}

// A checkpoint is the part of a list's state that is stored with each step. Its parts are embedded so that its JSON
// is flat. Interrupted runs hold that JSON, so the names in the tags must not change.
type checkpoint struct {
	Pass  int `json:"pass"`  // a pass is one reading of the list from its start
	Pages int `json:"pages"` // batches read, in all passes
	// RereadReason says what was amiss with a pass that reached an end. A list is read again for such a reason only once.
	RereadReason string `json:"reread,omitempty"`
	// MinRecords is how many records an abandoned pass has shown the list to have. A later pass must get as far.
	MinRecords int `json:"least,omitempty"`
	// CursorInDoubt is set if MinRecords is one more than a pass brought only because a cursor led on to empty batches.
	CursorInDoubt bool `json:"cursor_in_doubt,omitempty"`
	passState

	Unproved      bool `json:"unproved,omitempty"`       // see [source.Plan]
	GuessedOffset bool `json:"guessed_offset,omitempty"` // see [source.Plan.GuessesOffset]
	FromCards     bool `json:"from_cards,omitempty"`     // the plan makes its records of cards, and not of an API's objects
	AnswerRules        // for the current plan
	totalHistory
	// TotalCountsAdverts is set once a pass has fallen short of the total by just its advertisements.
	TotalCountsAdverts bool `json:"total_counts_adverts,omitempty"`

	// See [Result] for these.
	FirstBatchDigest string           `json:"opening,omitempty"`
	Halved           bool             `json:"halved,omitempty"`
	LoginFailure     *verdict.Outcome `json:"unvouched,omitempty"`
	LedTo            []int            `json:"led_to,omitempty"`
	Division         *filter.Division `json:"division,omitempty"`
	// SoughtDivisionAt is how many records the list had stopped at when a division was last looked for.
	SoughtDivisionAt int `json:"sought_division_at,omitempty"`

	Rung           Rung             `json:"rung,omitempty"`
	RecordsAtClimb int              `json:"climbed,omitempty"`       // how many records had come at the last climb of the ladder
	AskedBrowser   bool             `json:"asked_browser,omitempty"` // see [Loop.askBrowser]
	Story          []string         `json:"story,omitempty"`
	Outcome        *verdict.Outcome `json:"outcome,omitempty"` // nil until the list has its verdict
}

// passState is the part of a checkpoint that starts afresh with each pass.
type passState struct {
	progress
	KnownInARow int `json:"streak,omitempty"`  // see [Stops.AfterKnown]
	Adverts     int `json:"adverts,omitempty"` // that were left out
	repeats
	stated
	hinted
	holes
	PageShowsEnd bool `json:"shows_end,omitempty"` // see [source.Move]

	Failure *verdict.Outcome `json:"unfinished,omitempty"` // what kept the pass from reaching the list's end
	// Ended is only reported. No rule may depend on it, because older checkpoints lack it.
	Ended Ending `json:"ended,omitempty"`
}

func newListState() *listState {
	s := &listState{keys: NewKeys()}
	s.beginPass()
	return s
}

func (s *listState) beginPass() {
	s.Pass++
	s.passState, s.marks = passState{}, map[string]bool{}
	s.keys.beginPass(s.Pass)
}

// abandonPass begins a pass in place of one that cannot go on.
func (s *listState) abandonPass() {
	s.MinRecords = max(s.MinRecords, s.keys.inPass-s.repeats.RepeatsPerBatch, s.stated.Total)
	s.beginPass()
}

// minRecords is how far the pass must get. A cursor promises nothing where the page itself shows the list's end.
func (s *listState) minRecords() int {
	if s.CursorInDoubt && s.PageShowsEnd {
		return s.MinRecords - 1
	}
	return s.MinRecords
}

// records is how many distinct records all passes have brought.
func (s *listState) records() int { return s.keys.seen.Len() }

// measure notes what a batch says about the length of the list and about its order.
func (s *listState) measure(batch source.Batch, n novelty) {
	s.repeats.trackRepeats(n, s.progress)
	if s.Batches == 0 && batch.Extent.Page > 1 {
		s.stated.Midway = true
	}
	s.Linked = s.Linked || batch.Claim == recipe.Linked
	s.PageShowsEnd = batch.ShowsEnd
	s.noteHints(batch.Hints)
	s.Batches++
	s.Pages++
	s.noteLength(s.stated.credible(batch, n, s.progress))
	if !s.holes.retrying() { // a hole was counted as a page when it failed
		s.progress.advance(batch, n)
	}
}

func (s *listState) noteLength(extent pager.Extent) {
	if shrank := s.stated.update(extent, s.Linked); shrank {
		s.repeats.Shifted = true
	}
	s.totalHistory.update(extent.Records)
}

// matchesTotal reports whether the pass has exactly what the site says there is, in records or else in pages.
// A total that the pass has gone past is wrong, and so is no evidence of an end.
func (s *listState) matchesTotal() bool {
	if total := s.stated.Total; total > 0 {
		// A sponsored record that heads every batch may not be counted in the total.
		return s.keys.inPass >= total && s.keys.inPass <= total+s.repeats.RepeatsPerBatch
	}
	return s.stated.StatedPages > 0 && s.LastListPage == s.stated.StatedPages
}

// shortOfTotal reports whether the site says that there are more records, or else more pages, than the pass has.
func (s *listState) shortOfTotal() bool {
	if s.stated.Total > 0 {
		return s.keys.inPass < s.stated.Total
	}
	return s.LastListPage < s.stated.minPages()
}

// seemsToGoOn reports whether there is a sign of records beyond those of the pass.
func (s *listState) seemsToGoOn() bool {
	return s.shortOfTotal() || !s.matchesTotal() && (s.Claim >= recipe.Cursor || s.lastBatchFull())
}
