package export

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// ErrNoColumn is wrapped by [Table.Select] for a name that is neither a known column nor a key of any row.
var ErrNoColumn = errors.New("no such column")

// maxListedNames bounds an error's list of names: rows that are keyed by id may have millions.
const maxListedNames = 200

// Select returns t with only the named columns, in that order. A row that lacks a column gets null. Duplicate names are
// ignored, and with no names t is returned unchanged.
//
// A dotted name such as seller.city or tags.0 picks a nested value, unless a known column or a key of the row has
// exactly that name. To check the names, Select reads rows until it has seen each of them.
func (t Table) Select(names []string) (Table, error) {
	if len(names) == 0 {
		return t, nil
	}
	_, unknown := t.columnsNamed(names)
	if err := t.checkColumnsExist(unknown); err != nil {
		return Table{}, err
	}
	return t.Project(names), nil
}

// columnsNamed returns a column for each distinct name, and the names that only the rows can confirm.
func (t Table) columnsNamed(names []string) (columns []Column, unknown []string) {
	known := slices.Concat(t.Leading, t.Trailing)
	for _, name := range names {
		named := func(c Column) bool { return c.Name == name }
		if slices.ContainsFunc(columns, named) {
			continue
		}
		if i := slices.IndexFunc(known, named); i >= 0 {
			columns = append(columns, known[i])
		} else {
			columns = append(columns, Column{Name: name, Kind: t.Kinds[name]})
			unknown = append(unknown, name)
		}
	}
	return columns, unknown
}

// Project is [Table.Select] for one or more names that need no check.
func (t Table) Project(names []string) Table {
	columns, unknown := t.columnsNamed(names)
	return Table{Name: t.Name, Leading: columns, Rows: func(yield func(string, error) bool) {
		project := newProjection(columns, unknown)
		for row, err := range t.objects() {
			if err != nil {
				yield("", err)
				return
			}
			if !yield(project(row), nil) {
				return
			}
		}
	}}
}

// ProjectRow returns one of the table's rows as [Table.Project] would give it.
func (t Table) ProjectRow(row string, names []string) string {
	return newProjection(t.columnsNamed(names))(row)
}

// CheckColumns returns the error that [Table.Select] has for the names, but takes any name for a table with no rows.
// Such a table has no columns to show that a name is wrong.
func (t Table) CheckColumns(names []string) error {
	for _, err := range t.objects() {
		if err == nil {
			_, err = t.Select(names)
		}
		return err
	}
	return nil
}

// checkColumnsExist returns an error unless each name occurs in at least one row.
func (t Table) checkColumnsExist(names []string) error {
	if len(names) == 0 {
		return nil
	}
	missing, seen := slices.Clone(names), newColumnSet(t)
	for row, err := range t.objects() {
		if err != nil {
			return err
		}
		object := gjson.Parse(row)
		missing = slices.DeleteFunc(missing, func(name string) bool { return valueAt(object, name) != "" })
		if len(missing) == 0 {
			return nil
		}
		if seen.count() <= maxListedNames {
			seen.addKeys(object)
		}
	}
	var present []string
	for _, column := range seen.ordered() {
		present = append(present, column.Name)
	}
	if len(present) == 0 {
		return fmt.Errorf("%w: %s; there are no columns", ErrNoColumn, listNames(missing))
	}
	return fmt.Errorf("%w: %s; the columns are %s", ErrNoColumn, listNames(missing), listNames(present))
}

// listNames quotes the names, as they come from a site and go to a terminal.
func listNames(names []string) string {
	var listed []string
	for _, name := range names[:min(len(names), maxListedNames)] {
		listed = append(listed, strconv.Quote(name))
	}
	if len(names) > maxListedNames {
		listed = append(listed, "and more")
	}
	return strings.Join(listed, ", ")
}

// newProjection returns a function that reduces a row to the given columns. Only a name in unknown can be a dotted
// path.
func newProjection(columns []Column, unknown []string) func(row string) string {
	columnIndex := map[string]int{}
	keys, values, isPath := make([]string, len(columns)), make([]string, len(columns)), make([]bool, len(columns))
	for i, column := range columns {
		columnIndex[column.Name] = i
		keys[i] = jsonpath.Quote(column.Name) + ":"
		isPath[i] = strings.Contains(column.Name, ".") && slices.Contains(unknown, column.Name)
	}
	var line []byte
	return func(row string) string {
		clear(values)
		object := gjson.Parse(row)
		for key, value := range object.ForEach {
			if i, ok := columnIndex[key.Str]; ok {
				values[i] = value.Raw
			}
		}
		line = append(line[:0], '{')
		for i, value := range values {
			if value == "" && isPath[i] {
				value = valueAt(object, columns[i].Name)
			}
			if value == "" {
				value = "null"
			}
			line = append(append(append(line, keys[i]...), value...), ',')
		}
		line[len(line)-1] = '}'
		return string(line)
	}
}

// valueAt returns the JSON at a dotted path, or "". Keys may hold dots themselves, and unlike in a gjson path,
// no other character is special.
func valueAt(parent gjson.Result, path string) (found string) {
	if parent.Type != gjson.JSON {
		return ""
	}
	for key, value := range parent.ForEach {
		rest, ok := strings.CutPrefix(path, key.String()) // an array's keys are its indexes
		if ok && rest == "" {
			return value.Raw
		}
		if ok && rest[0] == '.' && found == "" {
			found = valueAt(value, rest[1:])
		}
	}
	return found
}
