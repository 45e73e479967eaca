package siteform

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// A Column is a field of the list, or of a record's own page.
type Column struct {
	// Key stays the same while the column is renamed. It is the name in the profile, or the first name of an added column.
	Key      string
	Added    *transform.Field // nil if the profile has the field
	IsDetail bool
	Source   string // where its text is, for telling whether two columns read the same

	Name    string
	Type    transform.Type
	Dropped bool
}

// Control is the id of the column's name field. It is a hash, because an id cannot hold every character that a key can.
func (c Column) Control() string { return fmt.Sprintf("column-%.6x", sha256.Sum256([]byte(c.Key))) }

func columnOf(field transform.Field, isDetail bool) Column {
	column := Column{Key: field.Name, IsDetail: isDetail, Name: field.Name, Type: field.Type}
	column.Source = fmt.Sprintf("%q", []string{field.CSS, field.Place, field.Above, field.Attr, string(field.JSON)})
	switch {
	case field.Type != "":
	case cards.IsAddress(field.Place) && field.Regex == "": // such a place gives links without being told to
		column.Type = transform.URL
	default:
		column.Type = transform.Text
	}
	return column
}

func readColumns(site profile.Profile) (columns []Column) {
	for _, field := range site.Fields {
		columns = append(columns, columnOf(field, false))
	}
	if site.Detail != nil {
		for _, field := range site.Detail.Fields {
			columns = append(columns, columnOf(field, true))
		}
	}
	return columns
}

// Column returns the column with a key, or nil.
func (f Form) Column(key string) *Column {
	if i := slices.IndexFunc(f.Columns, func(c Column) bool { return c.Key == key }); i >= 0 {
		return &f.Columns[i]
	}
	return nil
}

// Section returns the columns of the list, or those of a record's own page.
func (f Form) Section(isDetail bool) []Column {
	return slices.DeleteFunc(slices.Clone(f.Columns), func(c Column) bool { return c.IsDetail != isDetail })
}

// Keeps reports whether the rows will have a column.
func (f Form) Keeps(c Column) bool { return !c.Dropped && (f.Details || !c.IsDetail) }

// Add adds a column for a field, under a name that no other has or had.
func (f *Form) Add(field transform.Field, isDetail bool) Column {
	field.Name = profile.FreeFieldName(field.Name, func(name string) bool {
		return slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Key == name || c.Name == name })
	})
	column := columnOf(field, isDetail)
	column.Added = &field
	f.Columns = append(f.Columns, column)
	return column
}

// AddDetail adds the columns of a detail section that names its link column by that column's key.
func (f *Form) AddDetail(detail profile.Detail) {
	f.Follow = detail.Follow
	for _, field := range detail.Fields {
		f.Add(field, true)
	}
}

// Move lets a column change places with the next kept one of its section: step is -1 for the one before, and 1 for the
// one after. It reports whether there was one.
func (f *Form) Move(key string, step int) bool {
	from := slices.IndexFunc(f.Columns, func(c Column) bool { return c.Key == key })
	for to := from + step; from >= 0 && to >= 0 && to < len(f.Columns); to += step {
		if other := f.Columns[to]; other.IsDetail == f.Columns[from].IsDetail && !other.Dropped {
			f.Columns[from], f.Columns[to] = other, f.Columns[from]
			return true
		}
	}
	return false
}

// WhyNeeded returns why a column cannot be dropped from the profile that the form was read from, or nil if it can.
func (f Form) WhyNeeded(column Column, site profile.Profile) error {
	follow := f.Follow
	if site.Detail != nil {
		follow = site.Detail.Follow
	}
	hasSibling := slices.ContainsFunc(f.Section(column.IsDetail), func(c Column) bool { return c.Key != column.Key && !c.Dropped })
	switch {
	case slices.Contains(site.Key, column.Key):
		return fmt.Errorf("“%s” tells one record from another, so it has to stay; to drop it, first change key in the YAML", column.Name)
	case f.Details && follow == column.Key:
		return fmt.Errorf("“%s” leads to each record's own page; to drop it, first switch those pages off", column.Name)
	case f.watches(column.Key):
		return fmt.Errorf("an alert watches “%s”; to drop it, first change that alert", column.Name)
	case !hasSibling && column.IsDetail:
		return fmt.Errorf("“%s” is the last column from a record's own page; switch those pages off instead", column.Name)
	case !hasSibling:
		return fmt.Errorf("“%s” is the last column, and a table needs one", column.Name)
	}
	return nil
}

// StartsDownloads reports whether a column is to be downloaded that is not so in the profile that the form was read from.
func (f Form) StartsDownloads(site profile.Profile) bool {
	original := Form{Columns: readColumns(site)}
	return slices.ContainsFunc(f.Columns, func(c Column) bool {
		before := original.Column(c.Key)
		return f.Keeps(c) && c.Type == transform.File && (before == nil || before.Type != transform.File)
	})
}

// WithAllColumns returns the profile that the form was read from with the list's added fields too. Each field is
// named by its column's key, and dropped ones are there.
func (f Form) WithAllColumns(site profile.Profile) profile.Profile {
	site.Fields = slices.Clone(site.Fields)
	for _, column := range f.Section(false) {
		if column.Added != nil {
			site.Fields = append(site.Fields, *column.Added)
		}
	}
	return site
}
