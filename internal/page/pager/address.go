package pager

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const pageWords = `(?:page|pagina|página|seite|sayfa|strona|strana|sida|side|sivu|oldal|halaman|trang|страница|сторінка|σελίδα)`

var (
	pageKey   = regexp.MustCompile(`(?i)^(?:p|pg|pn|pag|pno|pagen_\d+|.*(?:paged?|paging)|(?:cur|current)?[_-]?` + pageWords + `[_\[.-]?(?:n|no|nr|num|number|index|idx)?\]?)$`)
	sizeKey   = regexp.MustCompile(`(?i)per|size|limit|count|total|max|items|results`)
	offsetKey = regexp.MustCompile(`(?i)offset|^(skip|start|from|first|limitstart|start_?(index|row|at))$`)
	cursorKey = regexp.MustCompile(`(?i)cursor|after|before|continu|next|page_?token|updated-max|max_?id|until`)
	pagePath  = regexp.MustCompile(`(?i)[/_,;-](?:` + pageWords + `[/_=:-]?(\d{1,6})|pg?-?(\d{1,3}))(?:[/.,;]|$)`)
	datedPath = regexp.MustCompile(`/(19|20)\d\d[/-]\d\d?(\D|$)`)
	digits    = regexp.MustCompile(`\d+`)
)

// minRecordID is the size from which a number with no telling name, as in ?p=48213, is more likely
// to identify a record than a page.
const minRecordID = 1000

// A counter is a page number in an address, with the parts of the address before and after it.
type counter struct{ before, number, after string }

func (c counter) value() int {
	value, _ := strconv.Atoi(c.number) // the patterns allow only a few digits
	return value
}

var numericParameter = regexp.MustCompile(`[?&;]([^=&;]+)=(\d{1,6})\b`)

// counters returns the page numbers of an address by the names of their parameters.
// A page number in the path has the name "/".
func counters(u *url.URL) map[string]counter {
	found := map[string]counter{}
	address := u.String()
	cut := func(name string, from, to int) { found[name] = counter{address[:from], address[from:to], address[to:]} }
	whole, _, _ := strings.Cut(address, "#")
	path, _, _ := strings.Cut(whole, "?")
	start := len(path) - len(u.EscapedPath())
	if all := pagePath.FindAllStringSubmatchIndex(path[max(start, 0):], -1); all != nil {
		at := all[len(all)-1] // only one of its two groups has matched, and the other is at -1
		cut("/", start+max(at[2], at[4]), start+max(at[3], at[5]))
	}
	for _, at := range numericParameter.FindAllStringSubmatchIndex(whole, -1) {
		name, _ := url.QueryUnescape(whole[at[2]:at[3]])
		isWholeValue := at[5] == len(whole) || whole[at[5]] == '&' || whole[at[5]] == ';'
		if isWholeValue && pageKey.MatchString(name) && !sizeKey.MatchString(name) {
			cut(name, at[4], at[5])
		}
	}
	return found
}

// soleCounter returns the page number of an address, if the address has exactly one.
func soleCounter(u *url.URL) (counter, bool) {
	found := counters(u)
	if len(found) > 1 {
		delete(found, "p") // beside a parameter such as "page", "p" identifies a record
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
	if !ok || c.value() >= minRecordID && u.Query().Get("p") == c.number {
		return ""
	}
	if hasKey(u.Query(), cursorKey) || hasKey(u.Query(), offsetKey) {
		return "" // beside a cursor or an offset, the number may be only for show
	}
	next := strconv.Itoa(c.value() + 1)
	return c.before + strings.Repeat("0", max(0, len(c.number)-len(next))) + next + c.after
}

func hasKey(query url.Values, key *regexp.Regexp) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(query)), key.MatchString)
}
