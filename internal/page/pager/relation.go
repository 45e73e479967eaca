package pager

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A relation is how an address relates to the page's own. The higher it is, the more the address looks like
// that of the next page.
type relation int

const (
	samePage      relation = iota
	earlierPage            // the first page, or the one before
	laterPage              // a page beyond the next
	unrelated              // another place altogether, such as an article
	subpath                // a path below the page's own
	samePath               // the same path with another query
	numberGoesUp           // only a number differs, and it went up by one or is a new 2
	somePage               // it names a page, an offset or a cursor
	followingPage          // it names the page after this one
)

func relate(here, there *url.URL) relation {
	if strings.TrimPrefix(here.Hostname(), "www.") != strings.TrimPrefix(there.Hostname(), "www.") {
		return unrelated
	}
	from, to := strings.TrimSuffix(here.Path, "/"), strings.TrimSuffix(there.Path, "/")
	if from == to && canonicalQuery(here) == canonicalQuery(there) {
		return samePage
	}
	if relation, ok := relateCounters(here, there); ok {
		return relation
	}
	if relation, ok := relateQueries(here.Query(), there.Query()); ok {
		return relation
	}
	wholeFrom, wholeTo := from+"?"+canonicalQuery(here), to+"?"+canonicalQuery(there)
	rest, within := strings.CutPrefix(strings.TrimSuffix(to, ".html"), strings.TrimSuffix(from, ".html"))
	switch {
	case datedPath.MatchString(to) && from != to:
		return unrelated
	case countsUp(wholeFrom, wholeTo), within && len(rest) <= len("/2") && addsTwo(wholeFrom, wholeTo):
		return numberGoesUp
	case counterOf(here) > 1 && counterOf(there) < 0 && strings.HasPrefix(from, to):
		return earlierPage
	case from == to:
		return samePath
	case from != "" && within:
		return subpath
	}
	return unrelated
}

// sameListPath reports whether two addresses have the same path, apart from page numbers in it.
func sameListPath(a, b *url.URL) bool { return listPath(a) == listPath(b) }

func listPath(u *url.URL) string {
	return strings.Trim(pagePath.ReplaceAllString(strings.TrimSuffix(u.Path, ".html"), "/"), "/")
}

// seriesOf returns an address without its page numbers and the values of its parameters.
func seriesOf(u *url.URL) string {
	return listPath(u) + "?" + strings.Join(slices.Sorted(maps.Keys(u.Query())), "&")
}

// canonicalQuery returns the query in a form that order and escaping do not change.
func canonicalQuery(u *url.URL) string {
	query, _ := url.QueryUnescape(u.RawQuery)
	if query == "" {
		query = u.RawQuery
	}
	return strings.Join(slices.Sorted(strings.SplitSeq(query, "&")), "&")
}

// relateCounters compares the page numbers in two addresses. It reports false if they tell nothing.
func relateCounters(here, there *url.URL) (relation, bool) {
	from, to := counters(here), counters(there)
	best := samePage
	for name, c := range to {
		old, ok := from[name]
		if !ok && len(to) == 1 {
			old, ok = soleCounter(here) // a site may accept both /page/2 and ?page=3
		}
		step := c.value() - old.value()
		isRecordID := name == "p" && c.value() >= minRecordID
		switch {
		case !ok && c.value() == 2, ok && step == 1 && !isRecordID:
			best = max(best, followingPage)
		case ok && step == 0, isRecordID:
		case !ok && c.value() <= 1: // the second page if the site counts from zero, else this one
			best = max(best, samePath)
		case !ok, step == -1 && c.value() > 1: // the page's own address has no number, or the list counts down
			best = max(best, somePage)
		case step < 0:
			best = max(best, earlierPage)
		default:
			best = max(best, laterPage)
		}
	}
	return best, best != samePage
}

// relateQueries compares the offsets and cursors in two queries. It reports false if they tell nothing.
func relateQueries(from, to url.Values) (relation, bool) {
	best := samePage
	for name := range to {
		if to.Get(name) == from.Get(name) {
			continue
		}
		old, _ := strconv.Atoi(from.Get(name))
		offset, err := strconv.Atoi(to.Get(name))
		isOffset := err == nil && offsetKey.MatchString(name)
		// In a login link such as ?next=/account, "next" holds an address and no cursor.
		isAddress := strings.Contains(to.Get(name), "://") || strings.HasPrefix(to.Get(name), "/")
		switch {
		case isOffset && offset <= old:
			best = max(best, earlierPage)
		case isOffset, cursorKey.MatchString(name) && !isAddress:
			best = max(best, somePage)
		}
	}
	return best, best != samePage
}

// addsTwo reports whether to has the numbers of from and one more, a 2, as /hats/2 has after /hats.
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
		if value, _ := strconv.Atoi(text); value != old+1 || value >= minRecordID {
			return false
		}
		changes++
	}
	return changes == 1
}
