package web

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
	"github.com/pagedrain/pagedrain/internal/value"
)

const (
	previewRows    = 6  // few enough to be on one screen with the columns below them
	maxSampleRunes = 80 // of a value that stands for its column or its list
)

// foundView is what a look has found, as the form's profile reads it.
type foundView struct {
	*preview.Look
	Table   preview.Table
	Rows    [][]cell
	Failure *failure // there are no rows
	Picks   []pickView
	// Controls has the id of each column's name field, by the column's name in Table.
	Controls map[string]string
}

type pickView struct {
	preview.Pick
	IsTaken bool // a column shows it
}

func (f *siteForm) foundView(ctx context.Context, site profile.Profile, result siteform.Result) *foundView {
	v := &foundView{Look: f.look, Controls: map[string]string{}}
	for _, column := range f.Columns {
		v.Controls[result.Names[column.Key]] = column.Control()
	}
	for _, pick := range f.picks() {
		column := f.Column(pick.Column)
		pick.Text = value.Shorten(withoutHost(pick.Text), maxSampleRunes)
		v.Picks = append(v.Picks, pickView{pick, column != nil && !column.Dropped})
	}
	var err error
	if v.Table, err = f.look.Rows(ctx, site); err != nil {
		v.Failure = failureOf(err)
	}
	shown := min(len(v.Table.Rows), previewRows)
	if v.Table.Detailed > 0 { // the later rows would seem to lack values
		shown = min(shown, v.Table.Detailed)
	}
	for _, row := range v.Table.Rows[:shown] {
		fields := gjson.Parse(row).Map()
		cells := make([]cell, len(v.Table.Columns))
		for i, column := range v.Table.Columns {
			cells[i] = previewCell(fields[column.Name], column.Type)
		}
		v.Rows = append(v.Rows, cells)
	}
	return v
}

// previewCell returns the cell for a narrow column.
func previewCell(field gjson.Result, columnType transform.Type) cell {
	if columnType == transform.Money {
		return moneyCell(field, "")
	}
	c := cellOf(field)
	var texts []string
	for _, item := range field.Array() { // a single value counts as an array of one
		texts = append(texts, withoutHost(cellOf(item).Text))
	}
	c.Text = strings.Join(texts, " · ")
	return c
}

// withoutHost leaves out a link's host, which would make all links look the same where there is little room.
func withoutHost(text string) string {
	if link, err := url.Parse(text); err == nil && record.IsLink(text) && len(link.Path) > 1 {
		return "…" + link.RequestURI()
	}
	return text
}

// describe returns a column's first value, and what is wrong with its values.
func (v *foundView) describe(name string) (sample, misfit string) {
	i := slices.IndexFunc(v.Table.Columns, func(c preview.Column) bool { return c.Name == name })
	if i < 0 {
		return "", ""
	}
	column := v.Table.Columns[i]
	for _, row := range v.Table.Rows { // a rare value may be in none of the rows that are shown
		if sample = previewCell(gjson.Get(row, gjson.Escape(name)), column.Type).Text; sample != "" {
			break
		}
	}
	return value.Shorten(sample, maxSampleRunes), column.Problem
}

// Offers returns the picks that are no column yet.
func (v *foundView) Offers() []pickView {
	return slices.DeleteFunc(slices.Clone(v.Picks), func(pick pickView) bool { return pick.Column != "" })
}

// HasFreeSpots reports whether the picture has something to click that is not in the table.
func (v *foundView) HasFreeSpots() bool {
	return slices.ContainsFunc(v.Picks, func(pick pickView) bool { return !pick.IsTaken && len(pick.Spots) > 0 })
}

// Around returns a list's box with a margin, so that the outline covers none of its text.
func (v *foundView) Around(box preview.Box) preview.Box {
	const margin = 6
	return preview.Box{X: box.X - margin, Y: box.Y - margin, Width: box.Width + 2*margin, Height: box.Height + 2*margin}
}

// IsNumeric reports whether a column's values are numbers, which are set flush right.
func (v *foundView) IsNumeric(column int) bool {
	return slices.ContainsFunc(v.Rows, func(row []cell) bool { return row[column].IsNumber })
}
