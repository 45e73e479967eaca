package pager

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A relation is how an address stands to the page's own. The higher, the more it looks like the next page.
type relation int

const (
	same      relation = iota - 3
	back               // the first page, or the one before
	leaps              // a page beyond the next
	unrelated          // another place altogether, such as an article
	below              // a path below the page's own
	near               // the same path with another query
	counts             // only a number differs, and it went up by one or is a new 2
	paged              // it names a page, an offset or a cursor
	follows            // it names the page after this one
)

func relate(here, there *url.URL) relation {
	if strings.TrimPrefix(here.Hostname(), "www.") != strings.TrimPrefix(there.Hostname(), "www.") {
		return unrelated
	}
	from, to := strings.TrimSuffix(here.Path, "/"), strings.TrimSuffix(there.Path, "/")
	if from == to && spelling(here) == spelling(there) {
		return same
	}
	if relation, ok := relateCounters(here, there); ok {
		return relation
	}
	if relation, ok := relateQueries(here.Query(), there.Query()); ok {
		return relation
	}
	old, text := from+"?"+spelling(here), to+"?"+spelling(there)
	rest, within := strings.CutPrefix(strings.TrimSuffix(to, ".html"), strings.TrimSuffix(from, ".html"))
	switch {
	case dated.MatchString(to) && from != to:
		return unrelated
	case countsUp(old, text), within && len(rest) <= len("/2") && addsTwo(old, text):
		return counts
	case counterOf(here) > 1 && counterOf(there) < 0 && strings.HasPrefix(from, to):
		return back
	case from == to:
		return near
	case from != "" && within:
		return below
	}
	return unrelated
}

// samePlace reports whether two addresses have the same path, page numbers apart.
func samePlace(a, b *url.URL) bool {
	place := func(u *url.URL) string {
		return strings.Trim(pagePath.ReplaceAllString(strings.TrimSuffix(u.Path, ".html"), "/"), "/")
	}
	return place(a) == place(b)
}

// spelling returns the query in a form that order and escaping do not change.
func spelling(u *url.URL) string {
	query, _ := url.QueryUnescape(u.RawQuery)
	if query == "" {
		query = u.RawQuery
	}
	return strings.Join(slices.Sorted(strings.SplitSeq(query, "&")), "&")
}

func relateCounters(here, there *url.URL) (relation, bool) {
	from, to := counters(here), counters(there)
	best := same
	for name, c := range to {
		old, ok := from[name]
		if !ok && len(to) == 1 {
			old, ok = soleCounter(here) // the same number may have two spellings
		}
		step := c.value() - old.value()
		switch {
		case !ok && c.value() == 2, ok && step == 1 && (c.value() < smallestID || name != "p"):
			best = max(best, follows)
		case ok && step == 0, name == "p" && c.value() >= smallestID:
		case !ok && c.value() <= 1: // the second page if they count from zero, else this one
			best = max(best, near)
		case !ok, step == -1 && c.value() > 1: // this address hides its number, or the list counts down
			best = max(best, paged)
		case step < 0:
			best = max(best, back)
		default:
			best = max(best, leaps)
		}
	}
	return best, best != same
}

func relateQueries(from, to url.Values) (relation, bool) {
	best := same
	for name := range to {
		if to.Get(name) == from.Get(name) {
			continue
		}
		old, _ := strconv.Atoi(from.Get(name))
		offset, err := strconv.Atoi(to.Get(name))
		switch isOffset := err == nil && offsetKey.MatchString(name); {
		case isOffset && offset <= old:
			best = max(best, back)
		case isOffset, cursorKey.MatchString(name) && !strings.Contains(to.Get(name), "://") && !strings.HasPrefix(to.Get(name), "/"):
			best = max(best, paged)
		}
	}
	return best, best != same
}

// addsTwo reports whether to has the numbers of from and one more, a 2.
func addsTwo(from, to string) bool {
	want := append(digits.FindAllString(from, -1), "2")
	return slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(digits.FindAllString(to, -1))))
}

// countsUp reports whether two texts differ only in one small number, which is one higher in the second.
func countsUp(from, to string) bool {
	if digits.ReplaceAllString(from, "0") != digits.ReplaceAllString(to, "0") {
		return false
	}
	changes, olds := 0, digits.FindAllString(from, -1)
	for i, text := range digits.FindAllString(to, -1) {
		if text == olds[i] {
			continue
		}
		old, _ := strconv.Atoi(olds[i])
		if value, _ := strconv.Atoi(text); value != old+1 || value >= smallestID {
			return false
		}
		changes++
	}
	return changes == 1
}
