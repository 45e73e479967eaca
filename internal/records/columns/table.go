package columns

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
)

// maxColumns bounds the work for records that use data, such as ids, as the names of their fields.
const maxColumns = 300

// A column holds the values that one field has in some rows.
type column struct {
	name   string
	values []gjson.Result // by row
	prints []string       // the fingerprint of each value
	kind   kind
}

// tableOf returns the columns of JSON objects, in the order of their first appearance.
func tableOf(rows []string) (table []*column) {
	byName := map[string]*column{}
	for i, row := range rows {
		for name, v := range gjson.Parse(row).ForEach {
			c := byName[name.Str]
			if c == nil && len(table) < maxColumns {
				c = &column{name: name.Str, values: make([]gjson.Result, len(rows)), prints: make([]string, len(rows))}
				table, byName[c.name] = append(table, c), c
			}
			if c != nil {
				c.values[i], c.prints[i] = v, fingerprint(v)
			}
		}
	}
	for _, c := range table {
		c.kind = kindOfMost(c.values)
	}
	return table
}

// fingerprint returns a text that two values share if they differ at most in the names and the order of their members,
// or in the signature of a link. It is "" for a blank value.
func fingerprint(v gjson.Result) string {
	switch {
	case isBlank(v):
		return ""
	case v.Type == gjson.String:
		return record.Unsigned(v.Str)
	case v.Type != gjson.JSON:
		return v.Raw
	}
	var members []string
	for _, member := range v.ForEach {
		members = append(members, fingerprint(member))
	}
	if v.IsObject() {
		slices.Sort(members)
	}
	return "(" + strings.Join(members, "\x00") + ")"
}

func isBlank(v gjson.Result) bool { return v.Type == gjson.Null || v.Raw == `""` || v.Raw == "[]" }

// An agreement says how alike two columns are, row by row.
type agreement struct {
	equal  int // rows in which both have the same value
	filled int // rows in which either has a value
}

func (c *column) agreementWith(other *column) (a agreement) {
	bothAge := c.kind == relativeTime && other.kind == relativeTime // their texts differ from run to run
	for i, own := range c.prints {
		if own != "" && (own == other.prints[i] || bothAge && other.prints[i] != "") {
			a.equal++
		}
		if own != "" || other.prints[i] != "" {
			a.filled++
		}
	}
	return a
}

// chanceAgreementWith returns the share of rows in which two unrelated columns would have the same flag or number: if
// in_stock and discontinued are both true throughout, it is 1. Texts are not counted, since they are never equal by chance.
func (c *column) chanceAgreementWith(other *column) float64 {
	counts, filled, equalPairs := map[string]int{}, 0, 0
	for i, v := range c.values {
		if v.IsBool() || v.Type == gjson.Number {
			counts[c.prints[i]]++
		}
		if c.prints[i] != "" || other.prints[i] != "" {
			filled++
		}
	}
	for _, otherPrint := range other.prints {
		equalPairs += counts[otherPrint]
	}
	if filled < minEqualValues { // so few rows say nothing of which values are common
		return 0
	}
	return float64(equalPairs) / float64(filled*filled)
}

func (a agreement) share() float64 { return float64(a.equal) / float64(max(a.filled, 1)) }

// A kind is what a column holds, as far as its values tell.
type kind int

const (
	blank kind = iota
	text
	figure // a number, a price or a date
	relativeTime
	link
	truth
	nested
)

// kindOfMost returns the commonest kind of a column's first values.
func kindOfMost(values []gjson.Result) (commonest kind) {
	const enough = 9 // to outvote an odd value; reading a text's kind is slow
	counts, counted := map[kind]int{}, 0
	for _, v := range values {
		if isBlank(v) {
			continue
		}
		k := kindOf(v)
		if counts[k]++; counts[k] > counts[commonest] {
			commonest = k
		}
		if counted++; counted == enough {
			break
		}
	}
	return commonest
}

func kindOf(v gjson.Result) kind {
	_, isNumber := value.LoneNumber(v.Str)
	switch {
	case v.IsBool():
		return truth
	case v.Type == gjson.JSON:
		return nested
	case strings.HasPrefix(v.Str, "/") || strings.HasPrefix(v.Str, "http"):
		return link
	case value.IsRelativeTime(v.Str) && !strings.Contains(v.Str, ":"): // a time of day, such as 10:30, does not age
		return relativeTime
	case v.Type == gjson.Number || isNumber || value.IsPrice(v.Str) || value.IsDate(v.Str):
		return figure
	}
	return text
}
