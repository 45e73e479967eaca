package drain

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A hole is a batch that failed every try, and that the pass went on without.
type hole struct {
	Position source.Position `json:"position"`
	Until    source.Position `json:"until"` // where the pass went on
	Failure  verdict.Outcome `json:"outcome"`
	// MayBeEnd is set while the failure may only be how the site answers past its last batch.
	MayBeEnd bool `json:"past_end,omitempty"`
	IsLast   bool `json:"last,omitempty"` // no new record has come after the hole
}

// holes are the holes of a pass. When the pass has gone as far as it can, each is tried once more, in order.
type holes struct {
	Holes       []hole `json:"holes,omitempty"`
	HolesInARow int    `json:"in_a_row,omitempty"` // since the latest batch that came
	Retrying    int    `json:"filling,omitempty"`  // the hole that is being tried again, counted from 1
}

func (h *holes) add(added hole) {
	h.Holes = append(h.Holes, added)
	h.HolesInARow++
}

// justSawPossibleEnd reports whether the step before this one failed as a batch past the end may.
func (h *holes) justSawPossibleEnd() bool {
	return h.HolesInARow > 0 && h.Holes[len(h.Holes)-1].MayBeEnd
}

// confirm notes that the list goes on past every hole, so that none of them was its end.
func (h *holes) confirm() {
	for i := range h.Holes {
		h.Holes[i].MayBeEnd = false
	}
}

// noteNewRecords notes that records have come after every hole.
func (h *holes) noteNewRecords() {
	for i := range h.Holes {
		h.Holes[i].MayBeEnd, h.Holes[i].IsLast = false, false
	}
}

// confirmed returns the holes that are known to lie within the list.
func (h *holes) confirmed() []hole {
	return slices.DeleteFunc(slices.Clone(h.Holes), func(h hole) bool { return h.MayBeEnd })
}

// dropLatest forgets the holes that have only just failed, which another try would not fill.
func (h *holes) dropLatest() {
	h.Holes = h.Holes[:max(len(h.Holes)-h.HolesInARow, 0)]
}

func (h *holes) retrying() bool { return h.Retrying > 0 }

// retryNext moves on to the next hole to try again, and returns nil after the last.
func (h *holes) retryNext() *hole {
	h.Holes = slices.DeleteFunc(h.Holes, func(h hole) bool { return h.MayBeEnd })
	if h.Retrying >= len(h.Holes) {
		return nil
	}
	h.Retrying++
	return h.current()
}

func (h *holes) current() *hole { return &h.Holes[h.Retrying-1] }

// markFilled removes the hole that is being tried again.
func (h *holes) markFilled() {
	h.Holes = slices.Delete(h.Holes, h.Retrying-1, h.Retrying)
	h.Retrying--
}
