package drain

import (
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// hinted is what the answers of a pass have let slip about records that they did not list. See [recipe.Hints].
type hinted struct {
	LeftOut       int    `json:"left_out,omitempty"`
	FailedRecords int    `json:"failed_records,omitempty"`
	FacetSum      int    `json:"facet_sum,omitempty"` // of the first batch, since later ones may count only what is left
	Unfollowed    string `json:"unfollowed,omitempty"`
}

func (s *listState) noteHints(hints recipe.Hints) {
	s.LeftOut += hints.LeftOut
	s.FailedRecords += hints.Failed
	if s.Batches == 0 {
		s.FacetSum, s.Unfollowed = hints.FacetSum, hints.Unfollowed
	}
}

// roundNumber is what a site's cap on its results is a multiple of.
const roundNumber = 100

// hintedShortfall returns the reason that the hints give not to trust the end of a pass, or nil.
// A second pass would not cure it.
func (s *listState) hintedShortfall() error {
	records, counted := s.keys.inPass, s.FacetSum
	// Facets that ignore the list's filter count more too, so it takes a second sign: the list ends at a round number.
	endsAtCap := records > 0 && records%roundNumber == 0
	switch {
	case s.FailedRecords > 0 && !s.matchesTotal():
		return hint.Wrap(cause.Server.Errorf("the API sent an error in place of %d of its records", s.FailedRecords),
			"the fault is the site's; run again later")
	case endsAtCap && counted > records && !s.stated.Midway:
		return hint.Wrap(cause.Total.Errorf("the list ends at %d records, and the site's facets count %d", records, counted), SplitHint)
	case s.Unfollowed != "":
		return hint.Wrap(cause.Stuck.Errorf("the API may have more records (%s), and no way to them was found", s.Unfollowed),
			"put the API's parameter for the page or the offset into the address, or describe its paging in the api section of a profile; "+
				"if this is the whole list, give that section only url and records")
	case s.LeftOut > 0 && !s.matchesTotal():
		return hint.Wrap(cause.Shape.Errorf("the API has put objects that may be records into a second array (%d of them)", s.LeftOut),
			"read the cards: give card and fields in a profile, and add "+hint.ModeBrowser)
	}
	return nil
}
