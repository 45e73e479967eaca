package drain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// paging is how a model site is asked for its next batch.
type paging string

const (
	byPage    paging = "page number"
	byOffset  paging = "offset"
	byCursor  paging = "cursor"
	byLastID  paging = "last id"
	byAddress paging = "next address"
	byLink    paging = "next link"
	byBrowser paging = "browser"
)

// byPlace reports whether a position is a place in the list, which shifts when the list changes, and not a record's rank.
func (p paging) byPlace() bool { return p != byCursor && p != byLastID }

// handsOutPosition reports whether the site makes up the position, and so can let it expire.
func (p paging) handsOutPosition() bool { return p == byCursor || p == byAddress || p == byLink }

// lengthTold is what a model site says about the length of its list.
type lengthTold string

const (
	noTotal    lengthTold = "no total"
	totalEach  lengthTold = "a total in each batch"
	totalOnce  lengthTold = "a total in the first batch"
	totalPages lengthTold = "a number of pages"
)

// pastEnd is how a model site answers past its last batch.
type pastEnd string

const (
	endsEmpty       pastEnd = "empty"
	endsNotFound    pastEnd = "404"
	endsRefused     pastEnd = "400"
	endsRepeated    pastEnd = "the last batch again"
	endsInOtherList pastEnd = "another list"
)

// siteStyle is how a healthy site pages.
type siteStyle struct {
	paging      paging
	lengthTold  lengthTold
	pastEnd     pastEnd
	hasMoreFlag bool // each answer says whether there is more
	moreIfFull  bool // the site says "more" after any full batch, even its last
	size        int
	records     int
}

// A slot is a place in the list. Ranks rise, and are what a cursor names.
type slot struct{ rank, id int }

func (s slot) String() string { return fmt.Sprint(s.id) }

// The ids that are not those of the list's own records.
const (
	filtered         = 0    // takes up a slot, and is never sent
	sponsored        = 5000 // heads every batch
	firstOfOtherList = 6000 // and those above it are of another list
)

// A modelSite is a list whose records are known, and whatever is wrong with it.
type modelSite struct {
	siteStyle
	slots  []slot
	lastID int // the highest id so far

	// What faults have set.
	sponsor      bool
	window       int // slots that can be reached; 0 for all
	pastWindow   pastEnd
	stuckAt      int // the slot from which the position stops moving; 0 for none
	otherRecords int // how many more records the list has without its filter
	misstate     func(total int) int
	dead         map[int]reply          // by slot: the answer to any batch that holds it
	events       map[int][]func(*reply) // by request
	sessionLife  int                    // requests; 0 for no end
	expired      func() reply           // the answer to a position of an earlier process

	// What disguises have set.
	buttonFrom  int // the slot from which pages have a button in place of their next link; 0 for none
	frame       source.Frame
	redraws     bool // the page's cards are read, and keep changing after the last has come
	stalls      bool // the page stops calling after its first batch, although that gave a cursor
	changesFeed bool // after its first batch, the page gets its cards by a call that is not read
	answersLate bool // an earlier batch's answer comes after the last one

	requests, session, process int
	replies                    []reply // all of them, for a failure's message
	oracle
}

// A modelRequest is a request as the site reads it.
type modelRequest struct {
	at      int // a slot's index, or else the rank before it
	process int // that the position was given to
}

// A reply is an answer before it is put into the site's format.
type reply struct {
	status int    // 0 for 200
	wall   string // a body in place of the list
	isHTML bool   // that body is sent as a page
	drop   bool   // no answer at all
	glitch bool   // the batch is wrong this once

	slots        []slot
	more         bool
	next         int
	total, pages int
	from         int // the index of the slot that was asked for
}

func (r reply) failed() bool { return r.status != 0 || r.wall != "" || r.drop }

func (r reply) String() string {
	if r.failed() {
		return fmt.Sprintf("\n%d: status %d %.30s", r.from, r.status, r.wall)
	}
	return fmt.Sprintf("\n%d: %v more %t, total %d, pages %d", r.from, r.slots, r.more, r.total, r.pages)
}

func newModelSite(m siteStyle) *modelSite {
	s := &modelSite{siteStyle: m, dead: map[int]reply{}, events: map[int][]func(*reply){}}
	s.oracle = oracle{stayed: map[int]bool{}, moved: map[int][]int{}}
	for i := range m.records {
		s.slots = append(s.slots, s.newSlot(1000+i))
		s.stayed[s.lastID] = true
	}
	return s
}

func (s *modelSite) newSlot(rank int) slot {
	s.lastID++
	return slot{rank, s.lastID}
}

func (s *modelSite) serve(a modelRequest) reply {
	if a.at == 0 {
		s.reading, s.answers = s.reading+1, nil
	}
	s.requests++
	s.session++
	from := a.at
	if !s.paging.byPlace() {
		from, _ = slices.BinarySearchFunc(s.slots, a.at+1, func(s slot, rank int) int { return s.rank - rank })
	}
	r := s.batch(a, from)
	for _, event := range s.events[s.requests] {
		event(&r)
	}
	r.from = from
	s.answers, s.replies = append(s.answers, r), append(s.replies, r)
	return r
}

func (s *modelSite) batch(a modelRequest, from int) reply {
	reach := min(cmp.Or(s.window, len(s.slots)), len(s.slots))
	switch {
	case s.sessionLife > 0 && s.session > s.sessionLife:
		return reply{status: 401}
	case s.expired != nil && a.at != 0 && a.process != s.process:
		return s.expired()
	case s.stuckAt > 0 && from >= s.stuckAt && s.stuckAt < reach:
		return s.cut(max(s.stuckAt-s.size, 0), reach)
	case from >= reach && reach < len(s.slots):
		return s.beyond(s.pastWindow, from, reach, a)
	case from >= reach:
		return s.beyond(s.pastEnd, from, reach, a)
	}
	for i := from; i < min(from+s.size, reach); i++ {
		if r, dead := s.dead[i]; dead {
			return r
		}
	}
	return s.cut(from, reach)
}

// cut is the batch from a slot on, of a list that reaches so far.
func (s *modelSite) cut(from, reach int) reply {
	r, to := s.envelope(from), from
	for ; to < reach && to-from < s.size; to++ {
		if s.slots[to].id != filtered {
			r.slots = append(r.slots, s.slots[to])
		}
	}
	if s.sponsor && len(r.slots) > 0 {
		r.slots = slices.Insert(r.slots, 0, slot{0, sponsored})
	}
	r.more, r.next = to < reach || s.moreIfFull && to-from == s.size, from+s.size
	if s.pastWindow != endsEmpty && reach < len(s.slots) {
		r.more = true // only a window that ends quietly is known to the code that pages
	}
	if !s.paging.byPlace() {
		r.next = s.slots[to-1].rank
	}
	return r
}

func (s *modelSite) envelope(from int) reply {
	total := 0
	for _, slot := range s.slots {
		total += min(slot.id, 1)
	}
	pages := (len(s.slots) + s.size - 1) / s.size
	if s.misstate != nil {
		total = s.misstate(total)
		pages = (total + s.size - 1) / s.size
	}
	switch {
	case s.lengthTold == totalEach, s.lengthTold == totalOnce && from == 0:
		return reply{from: from, total: total}
	case s.lengthTold == totalPages:
		return reply{from: from, pages: pages}
	}
	return reply{from: from}
}

// beyond is the answer for a batch past the last that can be reached.
func (s *modelSite) beyond(how pastEnd, from, reach int, a modelRequest) reply {
	switch how {
	case endsNotFound:
		return reply{status: 404}
	case endsRefused:
		return reply{status: 400}
	case endsRepeated:
		r := s.cut((reach-1)/s.size*s.size, reach)
		r.from, r.next = from, a.at+s.size
		return r
	case endsInOtherList:
		r := s.envelope(from)
		for i := from; i < min(from+s.size, reach+s.otherRecords); i++ {
			r.slots = append(r.slots, slot{2000 + i, firstOfOtherList + i})
		}
		r.more, r.next = from+s.size < reach+s.otherRecords, a.at+s.size
		if r.total > 0 {
			r.total += s.otherRecords
		}
		if r.pages > 0 {
			r.pages = (reach + s.otherRecords + s.size - 1) / s.size
		}
		return r
	}
	return s.envelope(from)
}

// change edits the list in mid-run, and tells the oracle which records have left or moved.
func (s *modelSite) change(edit func()) {
	before := s.places()
	edit()
	after := s.places()
	for id, place := range before {
		if now, stays := after[id]; !stays {
			delete(s.stayed, id)
		} else if now != place && !slices.Contains(s.moved[id], s.reading) {
			s.moved[id] = append(s.moved[id], s.reading)
		}
	}
}

func (s *modelSite) places() map[int]int {
	places := map[int]int{}
	for i, slot := range s.slots {
		if places[slot.id] = slot.rank; s.paging.byPlace() {
			places[slot.id] = i
		}
	}
	return places
}
