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

// ErrNoColumn is the error of [Table.Select] for a name that is no known column and on no row.
var ErrNoColumn = errors.New("no such column")

// maxListedNames bounds an error's list of names: rows that are keyed by id may have millions.
const maxListedNames = 200

// Select returns t with only these columns, in this order; a row that lacks one gets null. A name given twice counts
// once, and no names leave t as it is. A dotted name such as seller.city or tags.0 picks a nested value, unless a known
// column or a key of that row has that very name. Select reads rows only until it has seen every name.
func (t Table) Select(names []string) (Table, error) {
	if len(names) == 0 {
		return t, nil
	}
	known := slices.Concat(t.Leading, t.Trailing)
	var columns []Column
	var unknown []string
	for _, name := range names {
		named := func(c Column) bool { return c.Name == name }
		if slices.ContainsFunc(columns, named) {
			continue
		}
		if i := slices.IndexFunc(known, named); i >= 0 {
			columns = append(columns, known[i])
		} else {
			columns = append(columns, Column{Name: name})
			unknown = append(unknown, name)
		}
	}
	if err := t.find(unknown); err != nil {
		return Table{}, err
	}
	return Table{Name: t.Name, Leading: columns, Rows: func(yield func(string, error) bool) {
		pick := picker(columns, unknown)
		for row, err := range t.objects() {
			if err != nil {
				yield("", err)
				return
			}
			if !yield(pick(row), nil) {
				return
			}
		}
	}}, nil
}

// find returns an error unless each name is on some row.
func (t Table) find(names []string) error {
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

// picker returns a function that cuts a row down to the columns. Only the unknown ones may be paths.
func picker(columns []Column, unknown []string) func(row string) string {
	places := map[string]int{}
	keys, values, isPath := make([]string, len(columns)), make([]string, len(columns)), make([]bool, len(columns))
	for i, column := range columns {
		places[column.Name] = i
		keys[i] = jsonpath.Quote(column.Name) + ":"
		isPath[i] = strings.Contains(column.Name, ".") && slices.Contains(unknown, column.Name)
	}
	var line []byte
	return func(row string) string {
		clear(values)
		object := gjson.Parse(row)
		for key, value := range object.ForEach {
			if i, ok := places[key.Str]; ok {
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
