package pager

import (
	"maps"
	"net/url"
	"regexp"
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
	near               // the same path, or one below it
	counts             // only a number differs, and it went up by one
	paged              // it names a page, an offset or a cursor
	follows            // it names the page after this one
)

const pageWords = `(?:page|pagina|página|seite|sayfa|strona|strana|sida|side|sivu|oldal|halaman|trang|страница|сторінка|σελίδα)`

var (
	pageKey   = regexp.MustCompile(`(?i)^(?:p|pg|pn|pag|pno|pagen_\d+|.*(?:paged?|paging)|(?:cur|current)?[_-]?` + pageWords + `[_\[.-]?(?:n|no|nr|num|number|index|idx)?\]?)$`)
	sizeKey   = regexp.MustCompile(`(?i)per|size|limit|count|total|max|items|results`)
	offsetKey = regexp.MustCompile(`(?i)offset|^(skip|start|from|first|limitstart|start_?(index|row|at))$`)
	cursorKey = regexp.MustCompile(`(?i)cursor|after|before|continu|next|page_?token|updated-max|max_?id|until`)
	pagePath  = regexp.MustCompile(`(?i)(?:[/_,;-]` + pageWords + `[/_=:-]?|[/_-]pg?-?)(\d{1,6})(?:[/.,;]|$)`)
	dated     = regexp.MustCompile(`/(19|20)\d\d[/-]\d\d?(\D|$)`)
	digits    = regexp.MustCompile(`\d+`)
)

// A counter is a page number in an address, with the text around it.
type counter struct{ before, number, after string }

func (c counter) value() int {
	value, _ := strconv.Atoi(c.number) // a few digits, or none
	return value
}

var numericParameter = regexp.MustCompile(`[?&;]([^=&;]+)=(\d{1,6})\b`)

// counters returns the page numbers of an address by name. The one in the path is named "/".
func counters(u *url.URL) map[string]counter {
	found := map[string]counter{}
	address := u.String()
	cut := func(name string, from, to int) { found[name] = counter{address[:from], address[from:to], address[to:]} }
	whole, _, _ := strings.Cut(address, "#")
	path, _, _ := strings.Cut(whole, "?")
	start := len(path) - len(u.EscapedPath())
	if all := pagePath.FindAllStringSubmatchIndex(path[max(start, 0):], -1); all != nil {
		at := all[len(all)-1]
		cut("/", start+at[2], start+at[3])
	}
	for _, at := range numericParameter.FindAllStringSubmatchIndex(whole, -1) {
		name, _ := url.QueryUnescape(whole[at[2]:at[3]])
		if ends := at[5] == len(whole) || whole[at[5]] == '&' || whole[at[5]] == ';'; ends && pageKey.MatchString(name) && !sizeKey.MatchString(name) {
			cut(name, at[4], at[5])
		}
	}
	return found
}

// soleCounter returns the page number of an address, if there is no doubt which it is.
func soleCounter(u *url.URL) (counter, bool) {
	found := counters(u)
	if len(found) > 1 {
		delete(found, "p") // beside a better name, it is an id
	}
	if len(found) != 1 {
		return counter{}, false
	}
	return slices.Collect(maps.Values(found))[0], true
}

// counterOf returns the page number of an address, or -1.
func counterOf(u *url.URL) int {
	if c, ok := soleCounter(u); ok {
		return c.value()
	}
	return -1
}

// Skip returns the address after that of a page that could not be fetched,
// if a page number in it is evident: page=7 gives page=8, /page/7/ gives /page/8/. Otherwise it returns "".
func Skip(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	c, ok := soleCounter(u)
	if !ok || hasKey(u.Query(), cursorKey) || hasKey(u.Query(), offsetKey) {
		return "" // beside a cursor or an offset, the number may be only for show
	}
	next := strconv.Itoa(c.value() + 1)
	return c.before + strings.Repeat("0", max(0, len(c.number)-len(next))) + next + c.after
}

func hasKey(query url.Values, key *regexp.Regexp) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(query)), key.MatchString)
}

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
	switch {
	case dated.MatchString(to) && from != to:
		return unrelated
	case countsUp(from+"?"+spelling(here), to+"?"+spelling(there)):
		return counts
	case counterOf(here) > 1 && counterOf(there) < 0 && strings.HasPrefix(from, to):
		return back
	case from == to, from != "" && strings.HasPrefix(to, strings.TrimSuffix(from, ".html")):
		return near
	}
	return unrelated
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
		case !ok && c.value() == 2, ok && step == 1 && (c.value() < 1000 || len(name) > 1 || name == "/"):
			best = max(best, follows)
		case ok && step == 0, name == "p" && c.value() >= 1000: // an id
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
		if value, _ := strconv.Atoi(text); value != old+1 || value > 1000 {
			return false
		}
		changes++
	}
	return changes == 1
}
