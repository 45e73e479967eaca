package drain

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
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

// A sighting is small, as there is one for every record.
type sighting struct {
	witness       uint32
	details, pass uint16
}

// A checkpoint is the part of a tally that is stored with each step.
type checkpoint struct {
	Pass   int    `json:"pass"`
	Pages  int    `json:"pages"`            // batches, in all passes
	Reread string `json:"reread,omitempty"` // why the list is read once more
	Least  int    `json:"least,omitempty"`  // the records that a pass which was left has shown the list to have
	passState

	Unproved bool `json:"unproved,omitempty"` // see [source.Plan]

	// What the site's total has done, in all passes.
	LastTotal int  `json:"last_total,omitempty"`
	MaxTotal  int  `json:"max_total,omitempty"`
	Rose      bool `json:"rose,omitempty"`
	Fell      bool `json:"fell,omitempty"`

	Opening string `json:"opening,omitempty"` // stands for the records of the first batch
	Halved  bool   `json:"halved,omitempty"`  // it is a part that was left for its halves

	Unvouched *verdict.Outcome `json:"unvouched,omitempty"` // why the batches may be a guest's
	LedTo     []int            `json:"led_to,omitempty"`    // the site's later lists that are pages of this one

	Rung    Rung             `json:"rung,omitempty"`
	Climbed int              `json:"climbed,omitempty"` // records at the last climb
	Story   []string         `json:"story,omitempty"`
	Outcome *verdict.Outcome `json:"outcome,omitempty"`
}

// passState starts afresh with each pass.
type passState struct {
	Batches int          `json:"batches,omitempty"`
	Claim   recipe.Claim `json:"claim,omitempty"`  // of the last batch
	Linked  bool         `json:"linked,omitempty"` // the list is a chain of pages
	Barren  int          `json:"barren,omitempty"` // batches in a row with no new record
	Full    int          `json:"full,omitempty"`   // the size of every batch but the last; -1 if they differ
	Last    int          `json:"last,omitempty"`   // the size of the last that had a new record
	Widest  int          `json:"widest,omitempty"` // the size of the largest
	Served  int          `json:"served,omitempty"` // records with their repeats, and those of holes

	Streak int `json:"streak,omitempty"` // known records in a row, up to the last that came

	Echo      int  `json:"echo,omitempty"`     // records that each batch repeats
	Echoes    int  `json:"echoes,omitempty"`   // batches that Echo was taken from
	Replayed  bool `json:"replayed,omitempty"` // a whole batch has come twice
	Clashes   int  `json:"clashes,omitempty"`  // records that came under the key of another
	Shifted   bool `json:"shifted,omitempty"`
	Recovered bool `json:"recovered,omitempty"` // past its first batch, the pass found records that no earlier one had

	Total        int  `json:"total,omitempty"`
	TotalChanged bool `json:"total_changed,omitempty"`
	Count        int  `json:"count,omitempty"`   // the first batch's total, if that may count only the batch
	Page         int  `json:"page,omitempty"`    // the number of the last page asked for
	Reached      int  `json:"reached,omitempty"` // and of the last that was one of the list
	StatedPages  int  `json:"stated_pages,omitempty"`
	ShownPages   int  `json:"shown_pages,omitempty"` // at least so many, by the latest pager
	Midway       bool `json:"midway,omitempty"`      // the list was started after its first page, so no total is about it

	Holes      []hole           `json:"holes,omitempty"`
	InARow     int              `json:"in_a_row,omitempty"`
	Filling    int              `json:"filling,omitempty"`    // the hole that is being tried again, from 1
	Unfinished *verdict.Outcome `json:"unfinished,omitempty"` // why the pass stopped before the list's end
}

// A hole is a batch that failed every try, and that the pass went on without.
type hole struct {
	Position source.Position `json:"position"`
	Until    source.Position `json:"until"` // where the pass went on
	Outcome  verdict.Outcome `json:"outcome"`
	PastEnd  bool            `json:"past_end,omitempty"` // its failure may be the end, as nothing has followed it yet
	Last     bool            `json:"last,omitempty"`     // no new record has come after it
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

// leavePass begins a pass in place of one that cannot go on. The new one must get as far.
func (t *tally) leavePass() {
	t.Least = max(t.Least, t.inPass-t.Echo, t.Total)
	t.beginPass()
}

// records is how many distinct records all passes have brought.
func (t *tally) records() int { return len(t.keys) }

// identify returns the record's key in the tally. A record whose key another has is given a longer one.
func (t *tally) identify(r *record.Record) (uint64, sighting) {
	id := maphash.String(t.seed, r.Key)
	seen := t.keys[id]
	if seen.witness != 0 && r.TieBreaker != 0 && seen.witness != r.TieBreaker {
		r.Key = fmt.Sprintf("%s~%08x", r.Key, r.TieBreaker)
		id = maphash.String(t.seed, r.Key)
		seen = t.keys[id]
	}
	return id, seen
}

// novelty is what a batch adds to the pass.
type novelty struct {
	fresh, stale int  // records that the pass has not had, and has had
	unseen       int  // those that no pass has had
	repeated     bool // the very same records came as one batch before
	print        uint64
}

// weigh tells what a batch would add, without adding it.
func (t *tally) weigh(records []record.Record) (n novelty) {
	var stale []uint64
	for _, r := range records {
		id, seen := t.identify(&r)
		n.print += id
		switch int(seen.pass) {
		case t.Pass:
			stale = append(stale, id)
		case 0:
			n.unseen++
			fallthrough
		default:
			n.fresh++
		}
	}
	slices.Sort(stale)
	n.stale = len(slices.Compact(stale))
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
			room--
			if room < 0 {
				return records[:i]
			}
		}
		if pass == t.Pass && int(seen.pass) != pass {
			t.inPass++
		} else if pass == t.Pass && seen.details != 0 && records[i].Details != 0 && seen.details != uint16(records[i].Details) {
			t.Clashes++
		}
		t.keys[id] = sighting{max(seen.witness, records[i].TieBreaker), uint16(records[i].Details), uint16(pass)}
		batchPrint += id
	}
	if pass == t.Pass {
		t.prints[batchPrint] = true
	}
	return records
}
