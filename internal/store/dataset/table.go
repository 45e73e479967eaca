package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

// View selects what the rows of a table are.
type View int

// The views.
const (
	Records View = iota // a row for each record
	History             // a row for each event in a record's life
	Rejects             // a row for each rejected record
)

// Change is a kind of event in a record's life.
type Change string

// The changes that a [Query] can ask for. A record that was gone and is back counts as new.
const (
	New     Change = "new"
	Changed Change = "changed"
	Gone    Change = "gone"
)

// Changes lists the changes that a [Query] can ask for.
var Changes = []Change{New, Changed, Gone}

// Status selects records by whether their site still lists them.
type Status string

// The statuses. All but Listed add the column _gone_at.
const (
	Listed    Status = ""
	Unlisted  Status = "gone"
	AnyStatus Status = "all"
)

// Query says which rows a table has.
type Query struct {
	View View
	// Only keeps the rows with one of these changes. For Records, the change must have happened since Since or,
	// if that is zero, in the [Part]'s run, which defaults to the site's latest published run.
	Only  []Change
	Since time.Time
	// Status is for Records, if neither Only nor Since is set.
	Status Status
	// WithSite adds the column _site.
	WithSite bool
	// Limit, if set, selects one page of Records: at most Limit, sorted by key, with keys greater than After.
	Limit int
	After string
	// Public leaves the profile's secrets out of the lists' addresses.
	Public bool
}

// Part selects one site's share of a table: the records that Run published or, if Run is 0, all that are not gone.
// Of the [History], it selects the events of Run or, if Run is 0, all.
type Part struct {
	Site string
	Run  int64
	// FirstRun, if set, makes [Query.Only] cover all runs from this one up to Run.
	FirstRun int64

	stored  Site
	dialect dialect.Dialect
}

// Table returns the rows of one or more sites, in the order of their lists.
func Table(ctx context.Context, db *sql.DB, q Query, parts ...Part) (export.Table, error) {
	if q.View == Records && len(q.Only) == 0 && !q.Since.IsZero() {
		q.Only = []Change{New, Changed}
	}
	parts = slices.Clone(parts)
	table := export.Table{Name: parts[0].Site, Trailing: q.metadataColumns(), Kinds: map[string]export.Kind{}}
	for i := range parts {
		parts[i].dialect = dialect.Of(db)
		var err error
		if parts[i].stored, err = LoadSite(ctx, db, parts[i].Site); err != nil {
			return table, err
		}
		for _, c := range parts[i].stored.Added {
			table.Kinds[escapeName(c.Name)] = c.kind()
		}
		for _, c := range parts[i].stored.Columns {
			column := export.Column{Name: escapeName(c.Name), Kind: c.kind(), IsList: c.Array}
			isListed := slices.ContainsFunc(table.Leading, func(other export.Column) bool { return other.Name == column.Name })
			if q.View != History && !isListed {
				table.Leading = append(table.Leading, column)
			}
		}
	}
	table.Rows = prefetch(func(yield func(string, error) bool) {
		for _, part := range parts {
			for r, err := range q.rows(ctx, db, part) {
				if q.WithSite && err == nil {
					r.addString("_site", part.Site)
				}
				if !yield(r.String(), err) {
					return
				}
			}
		}
	}, func(row string) int { return len(row) })
	return table, nil
}

func (q Query) rows(ctx context.Context, db Reader, part Part) iter.Seq2[row, error] {
	switch {
	case q.View == History:
		return q.historyRows(ctx, db, part)
	case q.View == Rejects:
		return q.rejectRows(ctx, db, part)
	case len(q.Only) > 0:
		return q.changedRows(ctx, db, part)
	}
	return q.currentRows(ctx, db, part)
}

// metadataKinds has the kind of each of pagedrain's own columns that is not a text.
var metadataKinds = map[string]export.Kind{
	"_first_seen": export.DateTime, "_last_seen": export.DateTime, "_gone_at": export.DateTime, "_time": export.DateTime,
	"_run": export.Integer, "_previous": export.Mixed, "old": export.Mixed, "new": export.Mixed,
}

// metadataColumns returns the columns that pagedrain adds after a record's own.
func (q Query) metadataColumns() (columns []export.Column) {
	names := map[View][]string{
		Records: {"_key", "_url", "_first_seen", "_last_seen"},
		History: {"_key", "_time", "_run", "_change", "field", "old", "new"},
		Rejects: {"_key", "_url", "_time", "_run", "_reason", "_raw"},
	}[q.View]
	if q.View == Records && len(q.Only) > 0 {
		names = append(names, "_change", "_previous")
	}
	if q.Status != Listed {
		names = append(names, "_gone_at")
	}
	if q.WithSite {
		names = append(names, "_site")
	}
	for _, name := range names {
		columns = append(columns, export.Column{Name: name, Kind: cmp.Or(metadataKinds[name], export.Text)})
	}
	return columns
}
