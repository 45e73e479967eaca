package preview

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// Table is the first rows that a run would store.
type Table struct {
	Columns  []Column
	Rows     []string // JSON objects
	Rejected int      // how many records a run would leave out
	Detailed int      // how many of the rows have the columns of their own pages, which are read for the first few
	How      string   // the way in which a run of the profile reads the list, in plain words; "" if that was not tried
	Notes    []string // what else to know about a run of the profile
}

// Column is one column of a [Table].
type Column struct {
	Name     string
	Type     transform.Type
	IsDetail bool
	Problem  string // what is wrong with its values, in plain words, or ""
}

// Rows returns the list's first rows as a run of a profile would store them. It sends nothing. If the profile has a
// detail section, it waits until [Look.ReadOwnPages] is done; if ctx ends first, the rows lack those columns' values.
func (l *Look) Rows(ctx context.Context, site profile.Profile) (table Table, _ error) {
	rules, err := transform.Compile(transform.Spec{Locale: site.Locale, Fields: site.Fields, Key: site.Key, Detail: detailFieldsOf(site)})
	if err != nil {
		return table, err
	}
	table.How = l.how
	records, err := l.read(rules, site, rawsOf(l.records))
	if cause.Of(err) == cause.Field && len(l.cards) > 0 { // a run would turn to the cards too
		table.How = readInBrowser
		table.Notes = append(table.Notes, term.Sentence(l.page.secrets.inMessage(err.Error()))+" So the list will be read in a browser, which is slower.")
		records, err = l.read(rules, site, l.cards)
	}
	if err != nil {
		return table, l.page.secrets.inError(err)
	}
	if l.Draft != nil && site.Card != l.Draft.Card {
		table.Notes = append(table.Notes, "The profile's card has changed since the page was looked at. These rows are of the earlier one.")
	}
	completed := l.complete(ctx, records, rules, site, &table)
	kept := discover.Inspection{Result: discover.Result{Plan: l.plan}, Records: slices.DeleteFunc(slices.Clone(completed), record.Record.Rejected)}
	kept.MakeRows(rules)
	for _, row := range kept.Rows {
		table.Rows = append(table.Rows, l.page.secrets.inJSON(gjson.Parse(row)))
	}
	table.Rejected = len(completed) - len(kept.Records)
	table.Columns = columnsOf(site, kept.Rows)
	for i, column := range table.Columns {
		table.Columns[i].Problem = l.page.secrets.inData(problemOf(column, completed))
	}
	return table, nil
}

func detailFieldsOf(site profile.Profile) profile.Fields {
	if site.Detail == nil {
		return nil
	}
	return site.Detail.Fields
}

// read makes records of raw ones. As in a run, a record that comes again is left out.
func (l *Look) read(rules *transform.Rules, site profile.Profile, raws []record.Raw) ([]record.Record, error) {
	scheme := l.plan.Scheme
	if rules.HasKey() {
		scheme = record.ByRow(site.Key)
	} else if scheme.Form == record.Row && slices.ContainsFunc(scheme.Names(), func(name string) bool { return !hasField(site.Fields, name) }) {
		scheme = record.Scheme{Form: record.Row} // the key's column is gone, and a run would choose another
	}
	records, _, err := rules.Reader(l.plan.Address, scheme, l.plan.Samples).Read(raws, l.seen)
	isSeen := map[record.Identity]bool{}
	return slices.DeleteFunc(records, func(r record.Record) bool {
		isRepeat := isSeen[r.Identity()]
		isSeen[r.Identity()] = true
		return isRepeat
	}), err
}

// complete gives the records the fields that the list does not show, as far as those are known.
func (l *Look) complete(ctx context.Context, records []record.Record, rules *transform.Rules, site profile.Profile, table *Table) (completed []record.Record) {
	withPage := func(r record.Record) (record.Record, bool) { return r, false }
	if site.Detail != nil {
		pages, err := l.own.await(ctx)
		if err != nil {
			table.Notes = append(table.Notes, term.Sentence(err.Error()))
		} else if site.Detail.FindsFields() {
			rules = rules.WithDetail(pages.Detail.Fields)
		}
		follow := cmp.Or(site.Detail.Follow, l.linkTo(pages, records))
		withPage = func(r record.Record) (record.Record, bool) { return pages.Complete(r, rules, l.plan.Address, follow) }
	}
	listRules := rules.WithDetail(nil) // a page that was not read must not count as one that lacks a required field
	for _, r := range records {
		r, hasPage := withPage(r)
		if hasPage && !r.Rejected() {
			table.Detailed++
		}
		completed = append(completed, listRules.Merge(r, record.Record{}, ""))
	}
	return completed
}

// columnsOf returns a profile's fields, and the columns that were found besides.
func columnsOf(site profile.Profile, rows []string) (columns []Column) {
	for _, field := range site.Fields {
		columns = append(columns, Column{Name: field.Name, Type: field.Type})
	}
	for _, name := range ColumnNames(rows) {
		if !hasField(site.Fields, name) && !hasField(detailFieldsOf(site), name) {
			columns = append(columns, Column{Name: name, IsDetail: len(site.Fields) > 0})
		}
	}
	for _, field := range detailFieldsOf(site) {
		columns = append(columns, Column{Name: field.Name, Type: field.Type, IsDetail: true})
	}
	return columns
}

// problemOf says what is wrong with a column on the records that have it.
func problemOf(column Column, records []record.Record) string {
	var flaws []record.Flaw
	var count, filled int
	for _, r := range records {
		if v := gjson.Get(r.Fields, gjson.Escape(column.Name)); v.Exists() {
			count++
			filled += min(len(textOf(v)), 1)
		}
		if at := slices.IndexFunc(r.Flaws, func(flaw record.Flaw) bool { return flaw.Field == column.Name }); at >= 0 {
			flaws = append(flaws, r.Flaws[at])
		}
	}
	rejecting := slices.DeleteFunc(slices.Clone(flaws), func(flaw record.Flaw) bool { return !flaw.Rejects })
	switch {
	case len(rejecting) > 0:
		return fmt.Sprintf("%d of %d records would be left out: %s.", len(rejecting), count, flawText(rejecting[0]))
	case len(flaws) > 0:
		return fmt.Sprintf("%d of %d values would be empty: %s.", len(flaws), count, flawText(flaws[0]))
	case count > 0 && filled == 0:
		return "None of the first records has a value for it."
	}
	return ""
}

func flawText(flaw record.Flaw) string {
	if flaw.Text == "" {
		return flaw.Problem
	}
	return "for “" + flaw.Text + "”, " + flaw.Problem
}

// cardsOf returns the first cards that an inspection has seen. They are what a run reads if it must turn to the browser.
func cardsOf(inspection discover.Inspection) []record.Raw {
	raws := rawsOf(inspection.Records)
	if !slices.ContainsFunc(raws, func(raw record.Raw) bool { return raw.HTML == "" }) {
		return firstOf(raws, maxRecords)
	}
	var pairs []record.Raw
	if inspection.Plan.Samples != nil {
		pairs = inspection.Plan.Samples.Pairs
	}
	if inspection.Choice.Watched == nil {
		return firstOf(pairs, maxRecords)
	}
	shown := firstOf(inspection.Choice.Watched.Cards, maxRecords)
	for i, card := range shown {
		if at := slices.IndexFunc(pairs, func(pair record.Raw) bool { return pair.Card == card.Card }); at >= 0 {
			shown[i].JSON = pairs[at].JSON
		}
	}
	return shown
}
