package dataset

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/export"
)

// View is a kind of table.
type View int

// The views.
const (
	Records View = iota
	History      // a row for each thing that has happened to a record
	Rejects
)

// Change is what has become of a record.
type Change string

// The changes. A record that is back counts as new.
const (
	New     Change = "new"
	Changed Change = "changed"
	Gone    Change = "gone"
)

// Changes lists them all.
var Changes = []Change{New, Changed, Gone}

// Query says which rows a table has.
type Query struct {
	View View
	// Of Records, Only keeps those that have changed in these ways: in the part's run, or else since Since,
	// or else in the site's latest run that was published.
	Only  []Change
	Since time.Time
	// WithSite has each row say which site it is from.
	WithSite bool
	// Limit, if it is set, makes the Records a page: so many of them, in the order of their keys, from after a key.
	Limit int
	After string
	// Public leaves the profile's secrets out of the lists' addresses.
	Public bool
}

// Part is a site's share of a table: the records that a run has published, or with no run all that are not gone.
type Part struct {
	Site string
	Run  int64

	state Site
}

// Table returns the rows of one or more sites, in the order of their lists.
func Table(ctx context.Context, db Reader, q Query, parts ...Part) (export.Table, error) {
	if q.View == Records && len(q.Only) == 0 && !q.Since.IsZero() {
		q.Only = []Change{New, Changed}
	}
	parts = slices.Clone(parts)
	table := export.Table{Name: parts[0].Site, Trailing: q.ownColumns()}
	for i := range parts {
		var err error
		if parts[i].state, err = LoadSite(ctx, db, parts[i].Site); err != nil {
			return table, err
		}
		for _, c := range parts[i].state.Columns {
			column := export.Column{Name: ownName(c.Name)}
			if kind := export.Kind(c.Type); !c.Array && (kind == export.Date || kind == export.DateTime) {
				column.Kind = kind
			}
			if q.View != History && !slices.ContainsFunc(table.Leading, func(other export.Column) bool { return other.Name == column.Name }) {
				table.Leading = append(table.Leading, column)
			}
		}
	}
	table.Rows = ahead(func(yield func(string, error) bool) {
		for _, part := range parts {
			for r, err := range q.rows(ctx, db, part) {
				if q.WithSite && err == nil {
					r.text("_site", part.Site)
				}
				if !yield(r.String(), err) {
					return
				}
			}
		}
	})
	return table, nil
}

func (q Query) rows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	switch {
	case q.View == History:
		return q.history(ctx, db, part)
	case q.View == Rejects:
		return q.rejects(ctx, db, part)
	case len(q.Only) > 0:
		return q.changed(ctx, db, part)
	}
	return q.current(ctx, db, part)
}

// ownColumns returns the columns that pagedrain adds.
func (q Query) ownColumns() (columns []export.Column) {
	names := map[View][]string{
		Records: {"_key", "_url", "_first_seen", "_last_seen"},
		History: {"_key", "_time", "_run", "_change", "field", "old", "new"},
		Rejects: {"_key", "_url", "_time", "_run", "_reason", "_raw"},
	}[q.View]
	if q.View == Records && len(q.Only) > 0 {
		names = append(names, "_change", "_previous")
	}
	if q.WithSite {
		names = append(names, "_site")
	}
	for _, name := range names {
		column := export.Column{Name: name}
		if name == "_first_seen" || name == "_last_seen" || name == "_time" {
			column.Kind = export.DateTime
		}
		columns = append(columns, column)
	}
	return columns
}
