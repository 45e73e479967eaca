package browse

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
)

// matching yields the rows that have every word of the search, and any error.
func (s Selection) matching(rows iter.Seq2[string, error]) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		m := s.newMatcher()
		for row, err := range rows {
			if (err != nil || m.matches(row)) && !yield(row, err) {
				return
			}
		}
	}
}

// A matcher tests one row after another against a search.
type matcher struct {
	words      []word
	key        string   // a record is found by its whole key; a part of a hash would match by chance
	unsearched []string // the columns whose values are not the site's
	folder     value.Folder

	// The values of the current row.
	text    []byte // all of them, folded, each on a line; a number's line starts with numberMark
	numbers []float64
}

// A word is a part of a search. It matches wherever it stands in a value. If it is a number, it also matches the same
// number in any other spelling.
type word struct {
	text   []byte
	number numeral
}

// numberMark keeps the JSON number 1.299 from being read as a text, in which that might mean 1299.
const numberMark = '\t'

func (s Selection) newMatcher() *matcher {
	m := &matcher{key: strings.TrimSpace(s.Search), unsearched: []string{"_url", "_first_seen", "_last_seen", "_gone_at", "_time", "_run"}}
	for _, column := range s.Columns {
		if transform.Type(column.Type) == transform.File {
			m.unsearched = append(m.unsearched, column.Name)
		}
	}
	for _, text := range bytes.Fields(m.folder.Append(nil, s.Search)) {
		m.words = append(m.words, word{text, parseNumeral(string(text))})
	}
	return m
}

func (m *matcher) matches(row string) bool {
	if len(m.words) == 0 {
		return true
	}
	m.text, m.numbers = m.text[:0], m.numbers[:0]
	for name, field := range gjson.Parse(row).ForEach {
		switch {
		case name.Str == "_key" && field.Str == m.key:
			return true
		case name.Str != "_key" && !slices.Contains(m.unsearched, name.Str):
			m.add(field)
		}
	}
	return !slices.ContainsFunc(m.words, m.lacks)
}

func (m *matcher) add(field gjson.Result) {
	switch field.Type {
	case gjson.JSON:
		field.ForEach(func(_, part gjson.Result) bool {
			m.add(part)
			return true
		})
		return
	case gjson.Number:
		m.numbers = append(m.numbers, field.Num)
		m.text = append(append(m.text, numberMark), field.Raw...)
	default:
		m.text = m.folder.Append(m.text, field.String())
	}
	m.text = append(m.text, '\n')
}

func (m *matcher) lacks(w word) bool {
	if bytes.Contains(m.text, w.text) {
		return false
	} else if len(w.number.readings) == 0 {
		return true
	}
	for line := range bytes.Lines(m.text) {
		if line[0] != numberMark && w.number.isIn(line) {
			return false
		}
	}
	return !slices.ContainsFunc(m.numbers, w.number.mayMean)
}
