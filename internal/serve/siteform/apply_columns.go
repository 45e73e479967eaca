package siteform

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// typedName returns the name that a column is to have. An untouched name stays as the profile spells it.
func (c Column) typedName() string {
	if c.Name == c.Key {
		return c.Name
	}
	return strings.Join(strings.Fields(c.Name), " ")
}

// checkName returns what is wrong with a column's name. Of two with one name, the one that was renamed is to blame.
func (a *application) checkName(column Column) error {
	name := column.typedName()
	hasSameName := func(other Column) bool { return other.Key != column.Key && a.Keeps(other) && other.typedName() == name }
	switch {
	case name == "":
		return errors.New("give this column a name, or drop it")
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("the name holds an invisible character; type it again")
	case name != column.Key && slices.ContainsFunc(a.Columns, hasSameName):
		return fmt.Errorf("another column is called “%s”; give each a name of its own", name)
	}
	return nil
}

// chooseNames returns a different name for every column, by key. One that is dropped or has a mistake in its name
// keeps its key, unless another column wants that.
func (a *application) chooseNames() map[string]string {
	names := map[string]string{}
	for _, column := range a.Columns {
		if a.Keeps(column) && !a.Mistakes.note(column.Control(), a.checkName(column)) {
			names[column.Key] = column.typedName()
		}
	}
	for _, column := range a.Columns {
		if names[column.Key] == "" {
			names[column.Key] = profile.FreeFieldName(column.Key, func(name string) bool { return slices.Contains(slices.Collect(maps.Values(names)), name) })
		}
	}
	return names
}

// nameColumns renames the profile's fields, and fills in Names.
func (a *application) nameColumns() {
	wanted := a.chooseNames()
	holders := map[string]Column{} // by the name that each has in the text now
	for _, column := range a.Columns {
		if column.Added == nil {
			a.Names[column.Key], holders[column.Key] = column.Key, column
		} else {
			a.Names[column.Key] = wanted[column.Key]
		}
	}
	rename := func(column Column, to string) {
		from := a.Names[column.Key]
		if !a.Mistakes.note(column.Control(), a.editor.RenameField(from, to)) {
			delete(holders, from)
			a.Names[column.Key], holders[to] = to, column
		}
	}
	for _, column := range untilDone(a.ctx, a.Columns) {
		name := wanted[column.Key]
		if a.Names[column.Key] == name {
			continue
		}
		if holder, isHeld := holders[name]; isHeld { // as when two columns swap names; the holder's turn is still to come
			rename(holder, holder.Control())
		}
		rename(column, name)
	}
}

// addedFields returns the fields of a section that the profile is to gain.
func (a *application) addedFields(isDetail bool) (fields profile.Fields) {
	for _, column := range a.Section(isDetail) {
		if column.Added != nil && a.Keeps(column) {
			field := *column.Added
			field.Name = a.Names[column.Key]
			fields = append(fields, field)
		}
	}
	return fields
}

func (a *application) addColumns() {
	for _, field := range untilDone(a.ctx, a.addedFields(false)) {
		a.Mistakes.note(ColumnsControl, a.editor.AddField(field, false))
	}
	if a.Details && !a.original.Details {
		a.Mistakes.note(DetailsControl, a.editor.SetDetail(&profile.Detail{Follow: a.nameOf(a.Follow), Fields: a.addedFields(true)}))
	}
}

// nameOf returns what the profile now calls the column with a key. A column that pagedrain finds is known by its name.
func (a *application) nameOf(key string) string {
	if name, isColumn := a.Names[key]; isColumn {
		return name
	}
	return key
}

// holdsAmounts reports whether an alert can watch a column for a drop or a rise.
func holdsAmounts(c Column) bool {
	return slices.Contains([]transform.Type{transform.Text, transform.Int, transform.Number, transform.Money}, c.Type)
}

func (a *application) retypeColumns(isDue func(Column) bool) {
	for _, column := range untilDone(a.ctx, a.Columns) {
		before := a.original.Column(column.Key)
		if column.Added != nil {
			before = new(columnOf(*column.Added, column.IsDetail))
		}
		if before != nil && before.Type != column.Type && a.Keeps(column) && isDue(column) {
			a.Mistakes.note(column.Control(), a.editor.SetFieldType(a.Names[column.Key], column.Type))
		}
	}
}

func (a *application) removeColumns() {
	if !a.Details && a.original.Details {
		a.Mistakes.note(DetailsControl, a.editor.SetDetail(nil))
	}
	for _, column := range untilDone(a.ctx, a.Columns) {
		isInProfile := column.Added == nil && (a.Details || !column.IsDetail)
		if column.Dropped && isInProfile {
			a.Mistakes.note(column.Control(), a.editor.RemoveField(a.Names[column.Key]))
		}
	}
}

func (a *application) orderColumns() {
	now := Form{Columns: readColumns(a.editor.AsWritten())}
	for _, isDetail := range []bool{false, true} {
		var names []string
		for _, column := range a.Section(isDetail) {
			if name := a.Names[column.Key]; now.Column(name) != nil {
				names = append(names, name)
			}
		}
		if !slices.Equal(names, keysOf(now.Section(isDetail))) {
			a.Mistakes.note(ColumnsControl, a.editor.OrderFields(names, isDetail))
		}
	}
}

func keysOf(columns []Column) (keys []string) {
	for _, column := range columns {
		keys = append(keys, column.Key)
	}
	return keys
}
