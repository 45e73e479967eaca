package export

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A columnSet gathers a table's columns from its rows.
type columnSet struct {
	leading, trailing []Column // columns that are found on rows are appended to leading
	names             map[string]bool
	kinds             map[string]Kind // of the columns that are found on rows
}

func newColumnSet(t Table) *columnSet {
	s := &columnSet{names: map[string]bool{}, kinds: t.Kinds}
	for _, column := range t.Leading {
		s.add(&s.leading, column)
	}
	for _, column := range t.Trailing {
		s.add(&s.trailing, column)
	}
	return s
}

func (s *columnSet) addKeys(object gjson.Result) {
	for key := range object.ForEach {
		if !s.names[key.Str] {
			s.add(&s.leading, Column{Name: key.Str, Kind: s.kinds[key.Str]})
		}
	}
}

func (s *columnSet) add(list *[]Column, column Column) {
	if !s.names[column.Name] {
		column.Name = strings.Clone(column.Name) // a substring would keep its whole row in memory
		s.names[column.Name] = true
		*list = append(*list, column)
	}
}

func (s *columnSet) count() int { return len(s.names) }

func (s *columnSet) ordered() []Column { return slices.Concat(s.leading, s.trailing) }
