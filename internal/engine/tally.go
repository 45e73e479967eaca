package engine

import (
	"fmt"
	"hash/maphash"

	"github.com/pagedrain/pagedrain/internal/recipe"
	"github.com/pagedrain/pagedrain/internal/record"
	"github.com/pagedrain/pagedrain/internal/source"
)

// A tally is all that is known about the reading of one list. It does no I/O: it is told of each batch and each
// failure, and says what to do next; see rules.go.
type tally struct {
	checkpoint

	// These are rebuilt from the staged batches on resuming.
	seed   maphash.Seed
	keys   map[uint64]sighting
	marks  map[string]bool // cursors and addresses of this pass
	prints map[uint64]bool // batches of this pass
	inPass int             // distinct records
}

type sighting struct {
	witness uint32
	pass    int32
}

// A checkpoint is the part of a tally that is stored with each step.
type checkpoint struct {
	Pass     int  `json:"pass"`
	Pages    int  `json:"pages"` // batches, in all passes
	Reread   bool `json:"reread,omitempty"`
	MaxTotal int  `json:"max_total,omitempty"`
	passState

	Rung    rung     `json:"rung,omitempty"`
	Climbed int      `json:"climbed,omitempty"` // records at the last climb
	Story   []string `json:"story,omitempty"`
	Outcome *Outcome `json:"outcome,omitempty"`
}

// passState starts afresh with each pass.
type passState struct {
	Batches int          `json:"batches,omitempty"`
	Claim   recipe.Claim `json:"claim,omitempty"`  // of the last batch
	Barren  int          `json:"barren,omitempty"` // batches in a row with no new record
	Full    int          `json:"full,omitempty"`   // the size of every batch but the last; -1 if they differ
	Last    int          `json:"last,omitempty"`   // the size of the last

	Total        int  `json:"total,omitempty"`
	TotalChanged bool `json:"total_changed,omitempty"`
	Page         int  `json:"page,omitempty"` // the number of the last page read
	StatedPages  int  `json:"stated_pages,omitempty"`
	Midway       bool `json:"midway,omitempty"` // the list was started after its first page, so no total is about it

	Holes      []hole   `json:"holes,omitempty"`
	InARow     int      `json:"in_a_row,omitempty"`
	Filling    int      `json:"filling,omitempty"`    // the hole that is being tried again, from 1
	Unfinished *Outcome `json:"unfinished,omitempty"` // why the pass stopped before the list's end
}

// A hole is a batch that failed every try, and that the pass went on without.
type hole struct {
	Position source.Position `json:"position"`
	Outcome  Outcome         `json:"outcome"`
	PastEnd  bool            `json:"past_end,omitempty"` // a 404 that nothing has followed yet
}

func newTally() *tally {
	t := &tally{seed: maphash.MakeSeed(), keys: map[uint64]sighting{}}
	t.beginPass()
	return t
}

func (t *tally) beginPass() {
	t.Pass++
	t.passState, t.inPass = passState{}, 0
	t.marks, t.prints = map[string]bool{}, map[uint64]bool{}
}

// records is how many distinct records all passes have brought.
func (t *tally) records() int { return len(t.keys) }

// identify returns the record's key in the tally. A record whose key another has is given a longer one.
func (t *tally) identify(r *record.Record) (uint64, sighting) {
	id := maphash.String(t.seed, r.Key)
	seen := t.keys[id]
	if seen.witness != 0 && r.Witness != 0 && seen.witness != r.Witness {
		r.Key = fmt.Sprintf("%s~%08x", r.Key, r.Witness)
		id = maphash.String(t.seed, r.Key)
		seen = t.keys[id]
	}
	return id, seen
}

// novelty is what a batch adds to the pass.
type novelty struct {
	fresh    int  // records
	repeated bool // the very same records came as one batch before
	print    uint64
}

// weigh tells what a batch would add, without adding it.
func (t *tally) weigh(records []record.Record) (n novelty) {
	for _, r := range records {
		id, seen := t.identify(&r)
		if n.print += id; int(seen.pass) != t.Pass {
			n.fresh++
		}
	}
	n.repeated = len(records) > 0 && t.prints[n.print]
	return n
}

// add counts records as seen in a pass, and returns them as they are to be staged: with their final keys,
// and no more of them than room allows that are new to the list.
func (t *tally) add(records []record.Record, pass, room int) []record.Record {
	var batchPrint uint64
	for i := range records {
		id, seen := t.identify(&records[i])
		if seen.pass == 0 {
			if room--; room < 0 {
				return records[:i]
			}
		}
		if pass == t.Pass && int(seen.pass) != pass {
			t.inPass++
		}
		t.keys[id] = sighting{max(seen.witness, records[i].Witness), int32(pass)}
		batchPrint += id
	}
	if pass == t.Pass {
		t.prints[batchPrint] = true
	}
	return records
}

// measure notes what a batch says about the size of the list.
func (t *tally) measure(batch source.Batch) {
	if size := len(batch.Records); size > 0 {
		switch {
		case t.Full == 0:
			t.Full = t.Last
		case t.Last != t.Full:
			t.Full = -1
		}
		t.Last = size
		t.Page = max(t.Page+1, batch.Extent.Page)
	} else if batch.Claim != recipe.Unsaid {
		t.Page++
	}
	t.Midway = t.Midway || t.Batches == 0 && len(t.Holes) == 0 && batch.Extent.Page > 1
	t.Batches++
	t.Pages++
	if batch.Extent.Pages > 0 {
		t.StatedPages = batch.Extent.Pages
	}
	// A count of the batch's own records is no total.
	total := batch.Extent.Records
	if total == 0 || t.Midway || total <= len(batch.Records) && total != t.Total && (batch.Next != source.Nowhere || t.Batches > 1) {
		return
	}
	t.TotalChanged = t.TotalChanged || t.Total != 0 && t.Total != total
	t.Total, t.MaxTotal = total, max(t.MaxTotal, total)
}

// met reports whether the pass has all that the site says there is.
func (t *tally) met() bool {
	if t.Total > 0 {
		return t.inPass >= t.Total
	}
	return t.StatedPages > 0 && t.Page >= t.StatedPages
}

// unmet reports whether the site says that there is more than the pass has.
func (t *tally) unmet() bool { return t.Total+t.StatedPages > 0 && !t.met() }

// tailed reports whether the last batch was the first to be short, as a list's last is.
func (t *tally) tailed() bool { return t.Full > 0 && t.Last < t.Full }
