package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A Range is a filter for a number or a date, such as a price or a year.
type Range struct {
	Name, Way  string // as in a [Facet]
	From, To   string // the ends that the list has now; "" for one that is open
	IsDate     bool
	IsConjunct bool // as in a [Facet]
	// UpTo and Onward each move one end, and leave the other as it is.
	UpTo, Onward func(end string) (message.Request, error)
}

const figure = `\d{4}-\d\d-\d\d|-?\d+(?:\.\d+)?`

var (
	isEnd  = regexp.MustCompile(`^(` + figure + `)?$`)
	isDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	// bothEnds matches a value with a whole range in it, such as 10-50, 10.. or price:[10 TO *].
	bothEnds = regexp.MustCompile(`^([^\d*]*?)(` + figure + `|\*|)( TO |\.\.|[-,:;~_])(` + figure + `|\*|)([\]})]?)$`)
	// rangeName matches the names of what a list is filtered by in ranges.
	rangeName = regexp.MustCompile(`(?i)price|cost|salary|year|date|range|amount`)
	dateName  = regexp.MustCompile(`(?i)date|after|since|posted|created|published`)
)

// endWords are the words by which the names of a range's two ends differ.
var endWords = [][2]string{
	{"min", "max"}, {"from", "to"}, {"gte", "lte"}, {"gte", "lt"}, {"gt", "lte"}, {"gt", "lt"},
	{"after", "before"}, {"since", "until"}, {"start", "end"}, {"low", "high"},
}

// ranges returns the ranges that the request sends, also with their ends left open.
func (q *request) ranges() (ranges []Range) {
	var addresses []string
	for _, l := range q.leaves {
		addresses = append(addresses, l.Address)
		if r, ok := q.rangeInLeaf(l.Address); ok {
			ranges = append(ranges, r)
		}
	}
	return append(q.pairedRanges(addresses, nil), ranges...)
}

// pairedRanges returns the ranges that have a leaf for each end, among leaves that the request has or may be given.
// dates are the leaves that are known to take a date.
func (q *request) pairedRanges(addresses []string, dates map[string]bool) (ranges []Range) {
	byLowerCase := map[string]string{}
	for _, address := range addresses {
		if isEnd.MatchString(q.index[address].Value) && !q.isReserved(address) {
			byLowerCase[strings.ToLower(address)] = address
		}
	}
	for _, low := range addresses {
		high, name := upperEndOf(strings.ToLower(low), byLowerCase)
		if high == "" || byLowerCase[strings.ToLower(low)] == "" || len(ranges) >= maxFacets {
			continue
		}
		mayBeDate := dates[low] || dateName.MatchString(low) && !strings.Contains(name, "year")
		ranges = append(ranges, q.rangeBetween(name, low, high, mayBeDate))
	}
	return ranges
}

// rangeBetween returns the range that has its ends in two leaves. mayBeDate counts only if both are empty.
func (q *request) rangeBetween(name, low, high string, mayBeDate bool) Range {
	from, to := q.index[low].Value, q.index[high].Value
	hasDates, unnamed := isDate.MatchString(cmp.Or(from, to)) || from+to == "" && mayBeDate, "range"
	if hasDates {
		unnamed = "date"
	}
	return Range{
		Name: cmp.Or(name, unnamed), Way: low + " and " + high, From: from, To: to, IsDate: hasDates,
		UpTo:   func(to string) (message.Request, error) { return q.set(high, to) },
		Onward: func(from string) (message.Request, error) { return q.set(low, from) },
	}
}

// upperEndOf returns the leaf that is named like a lower end but for one of the endWords, and the name of their range.
func upperEndOf(low string, byLowerCase map[string]string) (high, name string) {
	for _, words := range endWords {
		at := strings.LastIndex(low, words[0])
		if at < 0 {
			continue
		}
		before, after := low[:at], low[at+len(words[0]):]
		if high = byLowerCase[before+words[1]+after]; high != "" {
			const punctuation = ` ._-[]$\`
			name = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(before, "query."), "body.")+after, punctuation)
			return high, strings.Trim(name[strings.LastIndexByte(name, '.')+1:], punctuation)
		}
	}
	return "", ""
}

// rangeInLeaf returns the range that has both its ends in one leaf.
func (q *request) rangeInLeaf(address string) (Range, bool) {
	l := q.index[address]
	text, ok := parseRangeText(l.Value)
	// Two numbers with a comma between them may be anything, such as two ids or a place on a map.
	isPlainlyRange := slices.Contains([]string{" TO ", ".."}, text.separator)
	if !ok || !isPlainlyRange && (!rangeName.MatchString(l.Name+text.prefix) || text.from+text.to == "") {
		return Range{}, false
	}
	name := cmp.Or(strings.Trim(text.prefix, ":[{( "), l.Name)
	return q.rangeWrittenAs(name, address, text, dateName.MatchString(name)), true
}

// rangeWrittenAs returns the range that stands in one leaf. mayBeDate counts only if both ends are open.
func (q *request) rangeWrittenAs(name, address string, text rangeText, mayBeDate bool) Range {
	write := func(from, to string) (message.Request, error) {
		return q.set(address, rangeText{text.prefix, from, text.separator, to, text.suffix}.String())
	}
	r := Range{
		Name: cmp.Or(name, "range"), Way: address, From: strings.Trim(text.from, "*"), To: strings.Trim(text.to, "*"),
		UpTo:   func(to string) (message.Request, error) { return write(text.from, to) },
		Onward: func(from string) (message.Request, error) { return write(from, text.to) },
	}
	r.IsDate = isDate.MatchString(cmp.Or(r.From, r.To)) || r.From+r.To == "" && mayBeDate
	return r
}

// A rangeText is a value with both ends of a range in it; see [bothEnds].
type rangeText struct{ prefix, from, separator, to, suffix string }

func parseRangeText(value string) (_ rangeText, ok bool) {
	pieces := bothEnds.FindStringSubmatch(value)
	if pieces == nil || isDate.MatchString(value) {
		return rangeText{}, false
	}
	return rangeText{pieces[1], pieces[2], pieces[3], pieces[4], pieces[5]}, true
}

// opened returns the range with neither end set, which most syntaxes write as nothing.
func (t rangeText) opened() rangeText {
	switch t.separator {
	case " TO ":
		t.from, t.to = "*", "*"
	case "-": // up to 7 would read as minus 7
		t.from, t.to = "0", ""
	default:
		t.from, t.to = "", ""
	}
	return t
}

func (t rangeText) String() string { return t.prefix + t.from + t.separator + t.to + t.suffix }
