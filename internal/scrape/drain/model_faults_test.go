package drain

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A fault is one thing that can be wrong with a model site.
type fault struct {
	name  string
	fits  func(siteStyle) bool
	apply func(*modelSite, dice)
	// harmless reports whether a run must end complete if this is the site's only fault.
	harmless func(siteStyle) bool
}

type dice struct{ *rand.Rand }

func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

func oneOf[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func always(siteStyle) bool { return true }
func never(siteStyle) bool  { return false }

// asksPastEnd reports whether only a request past the last batch shows that it was the last.
func (m siteStyle) asksPastEnd() bool {
	return !m.hasMoreFlag && (m.paging == byPage || m.paging == byOffset)
}

func drawStyle(d dice) siteStyle {
	m := siteStyle{
		paging:     oneOf(d, byPage, byPage, byOffset, byOffset, byCursor, byCursor, byLastID, byAddress, byLink, byBrowser),
		lengthTold: oneOf(d, noTotal, noTotal, totalEach, totalEach, totalOnce, totalPages),
		pastEnd:    endsEmpty, hasMoreFlag: d.IntN(3) == 0, moreIfFull: d.IntN(3) == 0, size: d.between(2, 5),
	}
	m.records = d.between(1, 7*m.size)
	if m.lengthTold == totalPages && m.paging != byPage && m.paging != byLink {
		m.lengthTold = totalEach
	}
	switch {
	case m.paging == byLink:
		m.hasMoreFlag = false
	case m.paging == byBrowser:
		m.moreIfFull = false
	case m.asksPastEnd() && m.lengthTold != noTotal && m.records > m.size:
		m.pastEnd = oneOf(d, endsEmpty, endsNotFound, endsRepeated, endsRefused)
	case m.asksPastEnd():
		m.pastEnd = oneOf(d, endsEmpty, endsNotFound, endsRepeated)
	}
	return m
}

var walls = []reply{
	{wall: `<html><body><form><input type="password"></form></body></html>`},
	{wall: `<html><head><title>Just a moment...</title></head><body></body></html>`},
	{wall: `<html><body>Down for maintenance</body></html>`},
	{wall: `{"error": "try later", "items": []}`},
}

var accidents = slices.Concat(walls, []reply{{status: 500}, {status: 503}, {status: 429}, {status: 404}, {drop: true}, {wall: `{"items": [{"ti`}})

// during has something happen at one of the requests of the first reading or, less often, of the second.
func (s *modelSite) during(d dice, event func(*reply)) {
	batches := s.records/s.size + 1
	at := d.between(1, oneOf(d, batches, batches, 2*batches+2))
	s.events[at] = append(s.events[at], event)
}

func (s *modelSite) churn(d dice, edit func()) {
	for range oneOf(d, 1, 1, 2, 3) {
		s.during(d, func(*reply) { s.change(edit) })
	}
}

func (s *modelSite) filter(from, count int) {
	for i := from; i < min(from+count, len(s.slots)-1); i++ {
		delete(s.stayed, s.slots[i].id)
		s.slots[i].id = filtered
	}
}

func long(m siteStyle) bool { return m.records > 2*m.size }

// filters reports whether the site can leave out records after it has cut a batch.
func filters(m siteStyle) bool { return long(m) && m.paging != byLastID }

var faults = []fault{
	{"short batch", filters, func(s *modelSite, d dice) { s.filter(d.between(1, s.records-2), 1) }, always},
	{"empty batch", filters, func(s *modelSite, d dice) { s.filter(s.size*d.between(1, (s.records-1)/s.size-1), s.size) }, always},
	{"empty batches", filters, func(s *modelSite, d dice) { s.filter(d.between(1, s.records-2), d.between(2, 4)*s.size) }, never},
	{"sponsored record", always, func(s *modelSite, _ dice) { s.sponsor = true }, func(m siteStyle) bool { return m.pastEnd != endsRefused }},
	{"empty once", always, func(s *modelSite, d dice) {
		s.during(d, func(r *reply) { r.slots, r.glitch = nil, true })
	}, always},
	{"first batch once more", long, func(s *modelSite, d dice) {
		s.during(d, func(r *reply) {
			if r.from > 0 && !r.failed() && len(s.answers) > 0 {
				r.slots, r.glitch = s.answers[0].slots, true
			}
		})
	}, always},
	{"arrivals", always, func(s *modelSite, d dice) {
		s.churn(d, func() {
			for range oneOf(d, 1, 2, s.size) {
				s.slots = slices.Insert(s.slots, 0, s.newSlot(s.slots[0].rank-1))
			}
		})
	}, never},
	{"arrival at the end", always, func(s *modelSite, d dice) {
		s.during(d, func(*reply) { s.slots = append(s.slots, s.newSlot(s.slots[len(s.slots)-1].rank+1)) })
	}, never},
	{"departures", long, func(s *modelSite, d dice) {
		s.churn(d, func() { at := d.IntN(len(s.slots)); s.slots = slices.Delete(s.slots, at, at+1) })
	}, never},
	{"swaps", long, func(s *modelSite, d dice) {
		s.churn(d, func() {
			a, b := &s.slots[d.IntN(len(s.slots))], &s.slots[d.IntN(len(s.slots))]
			a.id, b.id = b.id, a.id
		})
	}, never},
	{"false total", func(m siteStyle) bool { return m.lengthTold != noTotal }, func(s *modelSite, d dice) {
		off := oneOf(d, -2*s.size, -s.size, -1, 1, s.size, 100)
		s.misstate = func(total int) int { return max(total+off, min(total, s.size+2)) } // less than a batch is no total
	}, never},
	{"capped total", func(m siteStyle) bool { return m.lengthTold != noTotal && long(m) }, func(s *modelSite, d dice) {
		limit := s.size * d.between(2, s.records/s.size)
		s.misstate = func(total int) int { return min(total, limit) }
	}, never},
	{"result window", long, func(s *modelSite, d dice) {
		s.window, s.pastWindow = s.size*d.between(1, (s.records-1)/s.size), oneOf(d, endsEmpty, endsNotFound, endsRefused)
		if s.paging.byPlace() && d.IntN(4) == 0 {
			s.pastWindow = endsRepeated
		}
	}, never},
	{"stuck cursor", func(m siteStyle) bool { return long(m) && m.paging.handsOutPosition() }, func(s *modelSite, d dice) {
		s.stuckAt = s.size * d.between(1, (s.records-1)/s.size)
	}, never},
	{"filter lost", siteStyle.asksPastEnd, func(s *modelSite, d dice) {
		s.pastEnd, s.otherRecords = endsInOtherList, d.between(2*s.size, 8*s.size)
	}, never},
	{"dead batch", always, func(s *modelSite, d dice) { s.dead[d.IntN(s.records)] = oneOf(d, accidents...) }, never},
	{"flaky", always, func(s *modelSite, d dice) {
		accident := oneOf(d, accidents...)
		s.during(d, func(r *reply) { *r = accident })
	}, always},
	{"outage", always, func(s *modelSite, d dice) {
		accident, from := oneOf(d, accidents...), d.between(2, s.records/s.size+2)
		for at := range d.between(2, 7) {
			s.events[from+at] = append(s.events[from+at], func(r *reply) { *r = accident })
		}
	}, never},
	{"wall", long, func(s *modelSite, d dice) {
		wall := oneOf(d, walls...)
		for at := d.between(s.size, s.records-1); at < s.records; at++ {
			s.dead[at] = wall
		}
	}, never},
	{"expired session", func(m siteStyle) bool { return m.paging != byBrowser }, func(s *modelSite, d dice) { s.sessionLife = d.between(3, 6) }, always},
	{"position no longer taken", func(m siteStyle) bool { return m.paging.handsOutPosition() }, func(s *modelSite, d dice) {
		s.expired = oneOf(d,
			func() reply { return reply{status: oneOf(d, 400, 404, 500)} },
			func() reply { return s.cut(0, len(s.slots)) },
			func() reply { return s.envelope(1) })
	}, always},
}

func linked(m siteStyle) bool     { return long(m) && m.paging == byLink }
func browsed(m siteStyle) bool    { return long(m) && m.paging == byBrowser }
func servesJSON(m siteStyle) bool { return m.paging != byLink }

// disguises are faults in the form of an answer or a page, which make a list seem to end, or seem never to.
var disguises = []fault{
	{"cut page", linked, func(s *modelSite, d dice) {
		s.during(d, func(r *reply) {
			if r.from > 0 && len(r.slots) > 0 { // only an earlier page can show that the site writes closing tags
				*r = reply{wall: fmt.Sprintf("<html><body><ul><li><h3>r%d</h3></li>", r.slots[0].id), isHTML: true}
			}
		})
	}, always},
	{"frame without cards", linked, func(s *modelSite, d dice) {
		s.frame.Holder = "ul"
		s.during(d, func(r *reply) { *r = reply{wall: "<html><body><ul></ul></body></html>", isHTML: true} })
	}, always},
	{"links that turn to a button", linked, func(s *modelSite, d dice) {
		s.buttonFrom = s.size * d.between(1, (s.records-1)/s.size-1)
	}, never},
	{"records without a key", servesJSON, func(s *modelSite, d dice) {
		s.during(d, func(r *reply) { *r = reply{wall: `{"items": [{"notice": "try later"}], "more": false}`} })
	}, always},
	{"endless redrawing", browsed, func(s *modelSite, _ dice) { s.redraws = true }, always},
	{"late answer", browsed, func(s *modelSite, _ dice) { s.answersLate = true }, always},
	{"stalled page", browsed, func(s *modelSite, _ dice) { s.stalls = true }, never},
	{"changed feed", browsed, func(s *modelSite, _ dice) { s.changesFeed = true }, never},
}
