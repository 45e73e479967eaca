package drain

import (
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// progress is how far a pass has come.
type progress struct {
	Batches           int          `json:"batches,omitempty"`
	Claim             recipe.Claim `json:"claim,omitempty"`    // what the latest batch said about what follows it
	Linked            bool         `json:"linked,omitempty"`   // the list is a chain of pages with next links
	BatchesWithoutNew int          `json:"barren,omitempty"`   // in a row
	CursorLedBack     bool         `json:"led_back,omitempty"` // the latest batch of an API gave a cursor that had been read

	// These sizes are those of batches that had a new record.
	PageSize     int  `json:"full,omitempty"` // of every batch before the latest; 0 if there is none, or unevenSizes
	LatestBatch  int  `json:"last,omitempty"`
	LargestBatch int  `json:"widest,omitempty"`
	LatestFinal  bool `json:"last_final,omitempty"` // see [source.Batch]

	// ButtonDrawn is set if the latest batch with a new record came with a "load more" button.
	ButtonDrawn bool `json:"button_drawn,omitempty"`
	// ButtonWent is set if that batch was the first to come without it, and no answer has had it since.
	ButtonWent bool `json:"button_went,omitempty"`

	// Places counts the places in the list that the pass has gone over: records, repeats and those of holes.
	Places       int `json:"served,omitempty"`
	Page         int `json:"page,omitempty"`    // the number of the last page that was asked for
	LastListPage int `json:"reached,omitempty"` // the number of the last page that belonged to the list
}

// unevenSizes is the PageSize of a list whose batches differ in size.
const unevenSizes = -1

func (p *progress) advance(batch source.Batch, n novelty) {
	size := len(batch.Records)
	p.Page++
	if !n.sameBatchAgain {
		p.Places += size
	}
	if n.newToPass > 0 {
		switch {
		case p.PageSize == 0:
			p.PageSize = p.LatestBatch
		case p.PageSize != p.LatestBatch:
			p.PageSize = unevenSizes
		}
		p.LatestBatch, p.LargestBatch = size, max(p.LargestBatch, size)
		p.LatestFinal = batch.Final
		p.Page = max(p.Page, batch.Extent.Page)
	}
	p.trackButton(batch.Answer.FragmentHasButton, n)
	// An empty page counts as one of the list only if it has a pager, and says what follows it.
	hasPager := batch.Claim != recipe.Unsaid && batch.Extent.Pages+batch.Extent.Shown > 0
	if n.newToPass > 0 || size == 0 && hasPager {
		p.LastListPage = p.Page
	}
}

// trackButton notes whether an answer draws the "load more" button. A list's last records come without it. A button
// that goes only with a repeated or an empty batch says nothing, since a site that is stuck may drop it too.
func (p *progress) trackButton(isDrawn bool, n novelty) {
	if n.newToPass > 0 {
		p.ButtonWent = p.ButtonDrawn && !isDrawn
		p.ButtonDrawn = isDrawn
	} else if isDrawn {
		p.ButtonWent = false
	}
}

// skip goes past a batch that failed, which is taken to be a full one.
func (p *progress) skip() {
	p.Page++
	p.Places += p.LargestBatch
	p.Claim = recipe.Unsaid // the latest claim was about the batch that failed
}

// lastBatchShort reports whether the latest batch was the first to be short, as the last batch of a list is.
func (p *progress) lastBatchShort() bool { return p.PageSize > 0 && p.LatestBatch < p.PageSize }

func (p *progress) lastBatchFull() bool { return p.PageSize > 0 && p.LatestBatch == p.PageSize }
