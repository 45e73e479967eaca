package dataset

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/value"
)

// Column describes one of a profile's fields, or a column that pagedrain adds. Its JSON form is stored in the database.
type Column struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Array bool   `json:"array,omitempty"`
	Added bool   `json:"added,omitempty"` // see [Publication.AddColumn]
	// OfDetail is set for an added column whose values are from the records' own pages.
	OfDetail bool `json:"of_detail,omitempty"`
	// CompanionOf names the column whose value this one repeats in a typed form, as price_amount repeats price.
	CompanionOf string `json:"companion_of,omitempty"`
}

// AddColumn declares a column that pagedrain has put beside the site's own fields, such as a value from the record's
// detail page. That such a column comes or goes is pagedrain's doing, and so is no change of a record.
func (p *Publication) AddColumn(column Column) {
	if !p.HasColumn(column.Name) {
		column.Name, column.Added = strings.Clone(column.Name), true // a substring would keep its whole batch in memory
		p.added = append(p.added, column)
	}
}

// HasColumn reports whether [Publication.AddColumn] has declared a column.
func (p *Publication) HasColumn(name string) bool {
	_, declared := columnNamed(p.added, name)
	return declared
}

func columnNamed(columns []Column, name string) (_ Column, found bool) {
	if at := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name }); at >= 0 {
		return columns[at], true
	}
	return Column{}, false
}

func (p *Publication) withoutCompanions(fields string) string {
	var names []string
	for _, column := range slices.Concat(p.previous.Added, p.added) {
		if column.CompanionOf != "" {
			names = append(names, column.Name)
		}
	}
	if len(names) == 0 || fields == "" {
		return fields
	}
	return record.Record{Fields: fields}.Without(names).Fields
}

// hasOnlyAged reports whether a field's text, such as "3 days ago", differs only because time has passed: its
// companion has the same date as before.
func (p *Publication) hasOnlyAged(name string, old, current fieldsByName) bool {
	hasSameDate := slices.ContainsFunc(p.added, func(c Column) bool {
		isDateCompanion := c.CompanionOf == name && c.kind().IsTime()
		return isDateCompanion && old.get(c.Name).Str != "" && old.get(c.Name).Str == current.get(c.Name).Str
	})
	return hasSameDate && (value.DependsOnToday(old.get(name).Str) || value.DependsOnToday(current.get(name).Str))
}

// kindsByType has the kind of each type of field that is not a text.
var kindsByType = map[string]export.Kind{
	"": export.Any, "int": export.Integer, "number": export.Number, "money": export.Money, "bool": export.Boolean,
	"date": export.Date, "datetime": export.DateTime,
}

// kind returns how a format with types of its own is to write the column's values or, for an array, their elements.
func (c Column) kind() export.Kind {
	if kind, ok := kindsByType[c.Type]; ok {
		return kind
	}
	return export.Text
}

// tracks reports whether it counts as a change that a record's field differs from its stored value, old. It does not
// if the profile's track leaves the field out, or if the column itself was added, dropped or retyped.
func (p *Publication) tracks(key, name string, old, current gjson.Result) bool {
	isNamedInTrack := slices.Contains(p.Track, name)
	if len(p.Track) > 0 && !isNamedInTrack {
		return false
	}
	if len(p.Columns) > 0 || len(p.previous.Columns) > 0 { // the profile declares the fields
		column, declared := columnNamed(p.Columns, name)
		return declared && slices.Contains(p.previous.Columns, column)
	}
	column, isAdded := columnNamed(p.added, name)
	previous, wasAdded := columnNamed(p.previous.Added, name)
	isCompanion := column.CompanionOf != "" || previous.CompanionOf != ""
	switch {
	case isCompanion && !isNamedInTrack: // the column that it repeats reports the change
		return false
	case isAdded && !old.Exists():
		// A record that the previous run did not reach may have been stored before there was such a column.
		return wasAdded && p.index.find(key) != nil
	case wasAdded && !current.Exists():
		return isAdded
	}
	return true
}
