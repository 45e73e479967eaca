package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/queue"
)

// SelectColumns is [export.Table.Select] for a table of one site's records. It also takes the names that an earlier
// release gave to found columns, and reads their values from the cards that the latest published run has staged.
func SelectColumns(ctx context.Context, db dataset.Reader, q *queue.Queue, table export.Table, names []string) (export.Table, error) {
	selected, unknownName := table.Select(names)
	if !errors.Is(unknownName, export.ErrNoColumn) {
		return selected, unknownName
	}
	site, err := dataset.LoadSite(ctx, db, table.Name)
	if err != nil {
		return selected, err
	}
	if hasFoundColumns := site.PublishedRun != 0 && len(site.Columns) == 0; !hasFoundColumns {
		return selected, unknownName
	}
	columns, err := readFormerColumns(ctx, q, site.PublishedRun, names)
	if err != nil {
		return selected, fmt.Errorf("reading the staged cards: %w", err)
	}
	for _, column := range columns {
		table = column.addTo(table)
	}
	return table.Select(names)
}

// A formerColumn is a column that only an earlier release would have given.
type formerColumn struct {
	name   string
	values map[string]string // as JSON, by the record's key; "" where the card has none
	// equals are today's columns that have the same value on every staged card.
	equals    []string
	hasValue  bool
	isCurrent bool // the records have a column of this name, so the name is no former one after all
}

// readFormerColumns returns the columns for those of the names that only an earlier release gives to a run's cards.
func readFormerColumns(ctx context.Context, q *queue.Queue, run int64, names []string) (columns []*formerColumn, _ error) {
	ended, err := q.Find(ctx, run)
	if err != nil {
		return nil, err
	}
	var stored report.Stored
	if err := json.Unmarshal(ended.Report, &stored); err != nil {
		return nil, err
	}
	for _, name := range names {
		name, _, _ = strings.Cut(name, ".") // tags.0 is a value in the column tags
		columns = append(columns, &formerColumn{name: name, values: map[string]string{}})
	}
	for _, list := range stored.BeforeGate {
		for _, part := range list.Parts {
			if err := fillFormerColumns(ctx, q.Staged(run), part, columns); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(columns, func(c *formerColumn) bool { return c.isCurrent || !c.hasValue }), nil
}

// fillFormerColumns adds the cards of one part of a list to the columns.
func fillFormerColumns(ctx context.Context, staged queue.Staged, part int, columns []*formerColumn) error {
	plan, err := StagedPlan(ctx, staged, part)
	if plan == nil || !plan.ReadsCards() {
		return err
	}
	layout := plan.CardLayout()
	if len(layout.Former.Fields) == 0 {
		return nil
	}
	for batch, err := range drain.DecodeBatches(staged.Batches(ctx, part)) {
		if err != nil {
			return err
		}
		for _, r := range batch.Records {
			current, former := gjson.Parse(r.Fields).Map(), gjson.Parse(transform.FormerFields(&layout, r.Raw)).Map()
			for _, column := range columns {
				column.add(r.Key, former[column.name].Raw, current)
			}
		}
	}
	return nil
}

func (c *formerColumn) add(key, value string, current map[string]gjson.Result) {
	if value != "" && !c.hasValue {
		c.equals, c.hasValue = slices.Sorted(maps.Keys(current)), true
	}
	c.equals = slices.DeleteFunc(c.equals, func(name string) bool { return current[name].Raw != value })
	c.isCurrent = c.isCurrent || current[c.name].Exists()
	c.values[key] = strings.Clone(value) // so that the rest of the card can be freed
}

// addTo returns the table with the column added to each row.
func (c *formerColumn) addTo(table export.Table) export.Table {
	rows := table.Rows
	table.Leading = append(slices.Clip(table.Leading), export.Column{Name: c.name})
	table.Rows = func(yield func(string, error) bool) {
		for row, err := range rows {
			var value string
			if err == nil {
				value, err = c.valueFor(row)
			}
			if !yield(strings.TrimSuffix(row, "}")+","+jsonpath.Quote(c.name)+":"+cmp.Or(value, "null")+"}", err) {
				return
			}
		}
	}
	return table
}

// valueFor returns the column's value for a row. A record that the latest run did not read, such as one that is gone,
// has no staged card, and takes the value of an equal column.
func (c *formerColumn) valueFor(row string) (string, error) {
	key := gjson.Get(row, "_key").Str
	if value, isStaged := c.values[key]; isStaged {
		return value, nil
	}
	if len(c.equals) > 0 {
		return gjson.Get(row, gjson.Escape(c.equals[0])).Raw, nil
	}
	return "", hint.Wrap(fmt.Errorf("%q is a column of an earlier release, and cannot be had for the record %q, which the latest run did not read", c.name, key),
		"use "+hint.ExportedNames+", or name the column in the profile's track, which has it stored")
}
