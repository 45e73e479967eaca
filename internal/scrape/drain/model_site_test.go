package drain

import (
	"cmp"
	"fmt"
	"slices"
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

// counts reports whether the site goes by places, which shift when the list changes, and not by what came last.
func (p paging) counts() bool { return p != byCursor && p != byLastID }

// carries reports whether the site hands out the position, and so can take it back.
func (p paging) carries() bool { return p == byCursor || p == byAddress || p == byLink }

// telling is what a model site says about the length of its list.
type telling string

const (
	noTotal    telling = "no total"
	totalEach  telling = "a total in each batch"
	totalOnce  telling = "a total in the first batch"
	totalPages telling = "a number of pages"
)

// ending is how a model site answers past its last batch.
type ending string

const (
	endsEmpty    ending = "empty"
	endsNotFound ending = "404"
	endsRefused  ending = "400"
	endsRepeated ending = "the last batch again"
	endsStray    ending = "another list"
)

// manner is how a healthy site pages.
type manner struct {
	paging  paging
	telling telling
	ending  ending
	flag    bool // it says whether there is more
	eager   bool // it takes any full batch for a sign of more
	size    int
	records int
}

// A slot is a place in the list. Ranks rise, and are what a cursor names.
type slot struct{ rank, id int }

func (s slot) String() string { return fmt.Sprint(s.id) }

// The ids that are not those of the list's own records.
const (
	filtered   = 0    // takes up a slot, and is never sent
	sponsored  = 5000 // heads every batch
	firstAlien = 6000 // and those above it are of another list
)

// A modelSite is a list whose records are known, and whatever is wrong with it.
type modelSite struct {
	manner
	slots []slot
	born  int // the highest id so far

	// What faults have set.
	sponsor     bool
	window      int // slots that can be reached; 0 for all
	windowEnds  ending
	stuckAt     int // the slot from which the position stops moving; 0 for none
	aliens      int // how many more records the list has without its filter
	misstate    func(total int) int
	dead        map[int]reply          // by slot: the answer to any batch that holds it
	events      map[int][]func(*reply) // by request
	sessionLife int                    // requests; 0 for no end
	lapsed      func() reply           // the answer to a position of an earlier process

	requests, session, process int
	replies                    []reply // all of them, for a failure's message
	oracle
}

// An ask is a request as the site reads it.
type ask struct {
	at      int // a slot's index, or else the rank before it
	process int // that the position was given to
}

// A reply is an answer before it is put into the site's format.
type reply struct {
	status int    // 0 for 200
	wall   string // a body in place of the list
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

func newModelSite(m manner) *modelSite {
	s := &modelSite{manner: m, dead: map[int]reply{}, events: map[int][]func(*reply){}}
	s.oracle = oracle{stayed: map[int]bool{}, moved: map[int][]int{}}
	for i := range m.records {
		s.slots = append(s.slots, s.newSlot(1000+i))
		s.stayed[s.born] = true
	}
	return s
}

func (s *modelSite) newSlot(rank int) slot {
	s.born++
	return slot{rank, s.born}
}

func (s *modelSite) serve(a ask) reply {
	if a.at == 0 {
		s.reading, s.answers = s.reading+1, nil
	}
	s.requests++
	s.session++
	from := a.at
	if !s.paging.counts() {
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

func (s *modelSite) batch(a ask, from int) reply {
	reach := min(cmp.Or(s.window, len(s.slots)), len(s.slots))
	switch {
	case s.sessionLife > 0 && s.session > s.sessionLife:
		return reply{status: 401}
	case s.lapsed != nil && a.at != 0 && a.process != s.process:
		return s.lapsed()
	case s.stuckAt > 0 && from >= s.stuckAt && s.stuckAt < reach:
		return s.cut(max(s.stuckAt-s.size, 0), reach)
	case from >= reach && reach < len(s.slots):
		return s.beyond(s.windowEnds, from, reach, a)
	case from >= reach:
		return s.beyond(s.ending, from, reach, a)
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
	r.more, r.next = to < reach || s.eager && to-from == s.size, from+s.size
	if s.windowEnds != endsEmpty && reach < len(s.slots) {
		r.more = true // only a window that ends quietly is known to the code that pages
	}
	if !s.paging.counts() {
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
	case s.telling == totalEach, s.telling == totalOnce && from == 0:
		return reply{from: from, total: total}
	case s.telling == totalPages:
		return reply{from: from, pages: pages}
	}
	return reply{from: from}
}

// beyond is the answer for a batch past the last that can be reached.
func (s *modelSite) beyond(how ending, from, reach int, a ask) reply {
	switch how {
	case endsNotFound:
		return reply{status: 404}
	case endsRefused:
		return reply{status: 400}
	case endsRepeated:
		r := s.cut((reach-1)/s.size*s.size, reach)
		r.from, r.next = from, a.at+s.size
		return r
	case endsStray:
		r := s.envelope(from)
		for i := from; i < min(from+s.size, reach+s.aliens); i++ {
			r.slots = append(r.slots, slot{2000 + i, firstAlien + i})
		}
		r.more, r.next = from+s.size < reach+s.aliens, a.at+s.size
		if r.total > 0 {
			r.total += s.aliens
		}
		if r.pages > 0 {
			r.pages = (reach + s.aliens + s.size - 1) / s.size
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
		if places[slot.id] = slot.rank; s.paging.counts() {
			places[slot.id] = i
		}
	}
	return places
}
