// Package columns follows a list's columns from run to run. [Match] finds the fields that a site has renamed, by
// their values, so that they keep their columns. A [Fill] counts the values in each column, to notice one that has
// gone blank.
//
// The package is given rows as JSON objects, and neither reads nor stores any.
package columns

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Renames says which column a field belongs in, by the name that the field has on the site today. A field that is
// not listed keeps its name. The JSON form is stored.
type Renames map[string]Rename

// A Rename is how one field gets the names under which it is stored.
type Rename struct {
	To    string  `json:"to,omitempty"`    // "" if the field keeps its name
	Inner Renames `json:"inner,omitempty"` // for the members of its object, or of the objects in its array
}

// Apply returns a JSON value with its fields renamed. No field is lost: if its column is taken by a field that has
// that name on the site, it keeps a name of its own.
func (rs Renames) Apply(text string) string {
	if len(rs) == 0 {
		return text
	}
	switch v := gjson.Parse(text); {
	case v.IsArray():
		var elements []string
		for _, element := range v.Array() {
			elements = append(elements, rs.Apply(element.Raw))
		}
		return "[" + strings.Join(elements, ",") + "]"
	case v.IsObject():
		var names, values []string
		for name, member := range v.ForEach {
			names, values = append(names, name.Str), append(values, rs[name.Str].Inner.Apply(member.Raw))
		}
		object := append(make([]byte, 0, 2*len(text)), '{')
		for i, column := range rs.columnsOf(names) {
			if i > 0 {
				object = append(object, ',')
			}
			object = append(append(jsonpath.AppendQuoted(object, column), ':'), values[i]...)
		}
		return string(append(object, '}'))
	}
	return text
}

// Column returns the column of a top-level field.
func (rs Renames) Column(field string) string { return cmp.Or(rs[field].To, field) }

// Columns returns the column of each top-level field that has been renamed.
func (rs Renames) Columns() map[string]string {
	columns := map[string]string{}
	for field := range rs {
		columns[field] = rs.Column(field)
	}
	return columns
}

// columnsOf returns a different column for each of an object's fields.
func (rs Renames) columnsOf(fields []string) []string {
	columns, taken := make([]string, len(fields)), make(map[string]bool, len(fields))
	for i, field := range fields {
		if rs[field].To == "" {
			columns[i], taken[field] = field, true
		}
	}
	for i, field := range fields {
		column := rs[field].To
		if column == "" {
			continue
		}
		if taken[column] {
			column = freeName(field, taken)
		}
		columns[i], taken[column] = column, true
	}
	return columns
}

// freeName returns the name, or if that is taken, the first of name_2, name_3 and so on that is not.
func freeName(name string, taken map[string]bool) string {
	free := name
	for number := 2; taken[free]; number++ {
		free = name + "_" + strconv.Itoa(number)
	}
	return free
}
