package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

const inspectedRows = 5

func (a *app) showInspection(inspection discover.Inspection, explain bool) {
	rows := inspection.Rows
	a.showPlan(inspection, preview.ColumnNames(rows))
	a.showRows(preview.ColumnNames(rows), rows[:min(len(rows), inspectedRows)], len(rows))
	a.showLists(inspection)
	if explain {
		a.showClues(inspection)
	}
	for _, d := range inspection.Plan.Doubts {
		a.warn(doubtLine(d))
	}
	warned := map[string]bool{}
	for _, r := range inspection.Records {
		for _, flaw := range r.Flaws {
			if !warned[flaw.Kind()] {
				warned[flaw.Kind()] = true
				a.warn(flaw.String())
			}
		}
	}
}

func (a *app) showPlan(inspection discover.Inspection, fields []string) {
	plan := inspection.Plan
	key := strings.Join(plan.Scheme.Names(), ", ")
	if plan.Scheme.Hashed {
		key = "a hash of " + key
	}
	next := "none"
	if plan.Mode != source.HTTP {
		next = "by the plan above"
	}
	records := term.Number(len(inspection.Records)) + " in the first batch"
	if inspection.Total > 0 {
		records += ", of " + term.Number(inspection.Total)
	}
	for _, line := range [][2]string{
		{"mode", string(plan.Mode) + ": " + plan.Why}, {"card", cmp.Or(plan.Card(), "none; the records are JSON")},
		{"fields", strings.Join(fields, ", ")}, {"key", key}, {"records", records}, {"next", cmp.Or(inspection.Next, next)},
	} {
		a.stdout.Print(a.stdout.Paint(term.Bold, fmt.Sprintf("%-9s", line[0])) + term.Clean(line[1]) + "\n")
	}
}

// showLists shows all the page's lists, if it has more than the one that was shown.
func (a *app) showLists(inspection discover.Inspection) {
	if len(inspection.Survey) < 2 {
		return
	}
	var cells [][]string
	for _, list := range inspection.Survey {
		number := strconv.Itoa(list.Number)
		if list.Number == inspection.Choice.Number {
			number += " (taken)"
		}
		cells = append(cells, []string{number, term.Number(list.Count), cmp.Or(list.Card, string(list.Path()), "JSON in a script"), record.Label("", list.Sample())})
	}
	a.stdout.Print("\nThe page has " + term.Count(len(cells), "list") + "; --list N takes another.\n")
	a.stdout.Print(a.stdout.Table([]string{"list", "count", "card", "sample"}, cells))
}

func (a *app) showClues(inspection discover.Inspection) {
	for _, list := range preview.TakenFirst(inspection) {
		heading := "Why not list %d (score %.1f)"
		if list.Number == inspection.Choice.Number {
			heading = "Why list %d (score %.1f)"
		}
		a.showClueList(fmt.Sprintf(heading, list.Number, list.Score()), list.Clues)
	}
	a.showClueList("Why this key", inspection.KeyWhy())
	a.showClueList("Why this way on", inspection.WayOnWhy())
	a.showClueList("Why "+string(inspection.Plan.Mode)+" mode", inspection.ModeWhy)
}

func (a *app) showClueList(heading string, clues clue.List) {
	if len(clues) == 0 {
		return
	}
	a.stdout.Print("\n" + a.stdout.Paint(term.Bold, heading) + "\n")
	for _, c := range clues {
		weight := "·"
		if c.Weight != 0 {
			weight = fmt.Sprintf("%+.1f", c.Weight)
		}
		a.stdout.Print(fmt.Sprintf("%6s  %s\n", weight, term.Clean(c.Text)))
	}
}
