package drain

import (
	"fmt"
	"maps"
	"slices"
)

// An oracle knows what a complete run must hold: every record that stayed in the list throughout, and none
// that never was in it. It also keeps what the site has shown, to tell a fault that left no trace.
type oracle struct {
	stayed  map[int]bool
	moved   map[int][]int // by id: the readings during which its place changed
	reading int
	answers []reply // of the latest reading
	browsed bool    // that was made in the browser
}

// shown is what the answers of a reading have told the client.
type shown struct {
	siteStyle
	ids           map[int]bool
	totals, pages []int // distinct
	repeats       bool  // one of the list's records came in two batches
	largestBatch  int
	last          reply   // the furthest with a new record
	after         []reply // those for what follows it
}

func (s *modelSite) shown(answers []reply) shown {
	w := shown{siteStyle: s.siteStyle, ids: map[int]bool{}}
	if s.browsed {
		w.paging = byBrowser
	}
	var withoutNew []reply
	for _, r := range answers {
		if r.total > 0 && !slices.Contains(w.totals, r.total) {
			w.totals = append(w.totals, r.total)
		}
		if r.pages > 0 && !slices.Contains(w.pages, r.pages) {
			w.pages = append(w.pages, r.pages)
		}
		fresh, known := false, false
		for _, slot := range r.slots {
			fresh, known = fresh || !w.ids[slot.id], known || w.ids[slot.id] && slot.id != sponsored
			w.ids[slot.id] = true
		}
		w.repeats = w.repeats || fresh && known && !s.browsed // a page's cards are counted once each
		if w.largestBatch = max(w.largestBatch, len(r.slots)); !fresh {
			withoutNew = append(withoutNew, r)
		} else if r.from >= w.last.from {
			w.last = r
		}
	}
	w.after = slices.DeleteFunc(withoutNew, func(r reply) bool { return r.from <= w.last.from })
	return w
}

// The faults that leave no trace, as docs/reference/verdicts.md names them.
const (
	quietEnd       = "a false end that nothing contradicts"
	quietMove      = "a record that moved unseen"
	quietGap       = "a page that stays empty"
	quietOtherList = "another list that goes on unmarked"
)

// judge returns an error unless the records are the list's. If they differ only by a fault that left no trace,
// it names that.
func (s *modelSite) judge(held map[int]bool) (undetectable string, err error) {
	w := s.shown(s.answers)
	// The length of another list, which the site gives past the end of this one, is no sign that a record has moved.
	own := s.shown(slices.DeleteFunc(slices.Clone(s.answers), func(r reply) bool {
		return len(r.slots) > 0 && !slices.ContainsFunc(r.slots, func(each slot) bool { return each.id <= s.lastID }) && r.from >= len(s.slots)
	}))
	for _, id := range slices.Sorted(maps.Keys(s.stayed)) {
		at := slices.IndexFunc(s.slots, func(s slot) bool { return s.id == id })
		switch {
		case held[id]:
		case len(s.moved[id]) > 1, len(s.moved[id]) == 1 && own.addsUp() && !own.repeats:
			undetectable = quietMove // in each of two readings, or in one that shows nothing of it
		case at >= w.last.from && w.addsUp() && w.endsAsIfHealthy():
			undetectable = quietEnd
		case len(w.totals) == 0 && s.stayedEmpty(at):
			undetectable = quietGap
		default:
			return "", fmt.Errorf("record %d is missing", id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(held)) {
		switch {
		case id <= s.lastID || id == sponsored:
		case len(w.totals)+len(w.pages) == 0, s.lengthTold == totalOnce && len(w.ids) <= w.totals[0]*11/10+5:
			undetectable = quietOtherList // no total, or one that is no lower than a stale one may be
		default:
			return "", fmt.Errorf("record %d is of another list", id)
		}
	}
	return undetectable, nil
}

// stayedEmpty reports whether the batch that holds a place was empty, and when asked for again was empty once more and
// led on. So is a batch whose records the site has all filtered out.
func (s *modelSite) stayedEmpty(at int) bool {
	answers := slices.DeleteFunc(slices.Clone(s.replies), func(r reply) bool { return at < r.from || at >= r.from+s.size })
	if len(answers) < 2 {
		return false
	}
	first, again := answers[len(answers)-2], answers[len(answers)-1]
	return len(first.slots)+len(again.slots) == 0 && !again.failed() && again.more
}

// addsUp reports whether the site kept to one length, and showed no less than that.
func (w shown) addsUp() bool {
	pages := w.last.from/w.size + 1
	for _, r := range w.after {
		if !r.failed() && len(r.slots) == 0 && (w.hasMoreFlag || w.paging == byLink) {
			pages = max(pages, r.from/w.size+1) // sent as a page of the list, with nothing on it
		}
	}
	return len(w.totals)+len(w.pages) <= 1 && slices.Max(append(w.totals, 0)) <= len(w.ids) && slices.Max(append(w.pages, 0)) <= pages
}

// endsAsIfHealthy reports whether the site answered from its last batch on as a healthy one may at its end.
func (w shown) endsAsIfHealthy() bool {
	says := w.hasMoreFlag || w.paging.handsOutPosition() || w.paging == byBrowser
	if len(w.after) == 0 {
		return says && !w.last.more
	}
	final, short := w.after[len(w.after)-1], len(w.last.slots) < w.largestBatch
	switch {
	case says && !final.failed() && !final.more:
		return true
	case final.drop:
		return false
	case len(w.pages) > 0, len(w.totals) > 0 && (len(w.ids)-w.totals[0] <= 1 || short):
		return true // a false total that agrees with what came, and nothing new after it
	case w.hasMoreFlag:
		return false
	case w.paging == byBrowser:
		return !final.failed()
	case w.paging.handsOutPosition() && final.failed():
		return w.paging == byLink && short && final.status == 404
	case w.paging.handsOutPosition():
		// Many sites give a way on for ever. After a short or empty batch it may lead nowhere, and links may at any time.
		return short || len(final.slots) == 0 || w.paging == byLink && final.next > final.from
	case w.paging == byLastID:
		return len(w.after) > 1 && !final.failed() || final.status == 404
	}
	// With nothing said, two batches in a row that bring nothing are all that an end can be.
	two := slices.ContainsFunc(w.after, func(r reply) bool { return r.from != final.from })
	answered := slices.ContainsFunc(w.after, func(r reply) bool { return !r.failed() })
	return two && (!final.failed() || final.status == 404 || final.status == 400 && answered)
}
