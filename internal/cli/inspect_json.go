package cli

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// inspectionJSON is what inspect --json writes. Its form is promised to users.
type inspectionJSON struct {
	Mode    source.Mode       `json:"mode"`
	Why     string            `json:"why"`
	Card    *string           `json:"card"`
	Fields  []string          `json:"fields"`
	Key     []string          `json:"key"`
	Records []json.RawMessage `json:"records"`
	Next    *string           `json:"next"`
	Total   *int              `json:"total"`
	Lists   []listJSON        `json:"lists"` // the one that is taken first
	Doubts  []doubt.Doubt     `json:"doubts,omitempty"`
	Clues   *cluesJSON        `json:"clues,omitempty"` // with --explain
}

type listJSON struct {
	Number int             `json:"number"` // for --list
	Card   *string         `json:"card"`
	Count  int             `json:"count"`
	Sample json.RawMessage `json:"sample"`
	Clues  clue.List       `json:"clues,omitempty"` // with --explain
}

type cluesJSON struct {
	List  clue.List `json:"list"`
	Key   clue.List `json:"key"`
	WayOn clue.List `json:"way_on"`
	Mode  clue.List `json:"mode"`
}

func inspectionJSONOf(inspection discover.Inspection, explain bool) inspectionJSON {
	plan, rows := inspection.Plan, inspection.Rows
	out := inspectionJSON{
		Mode: plan.Mode, Why: plan.Why, Card: orNull(plan.Card()), Next: orNull(inspection.Next), Total: orNull(inspection.Total),
		Fields: append([]string{}, fieldsOf(rows)...), Key: append([]string{}, plan.Scheme.Names()...),
		Records: []json.RawMessage{}, Lists: []listJSON{}, Doubts: plan.Doubts,
	}
	for _, fields := range rows {
		out.Records = append(out.Records, json.RawMessage(fields))
	}
	for _, list := range takenFirst(inspection) {
		entry := listJSON{Number: list.Number, Card: orNull(list.Card), Count: list.Count, Sample: json.RawMessage(list.Sample())}
		if explain {
			entry.Clues = roundWeights(list.Clues)
		}
		out.Lists = append(out.Lists, entry)
	}
	if explain && plan.Mode != "" {
		out.Clues = &cluesJSON{roundWeights(inspection.Choice.Clues), roundWeights(inspection.KeyWhy()), roundWeights(inspection.WayOnWhy()), roundWeights(inspection.ModeWhy)}
	}
	return out
}

func takenFirst(inspection discover.Inspection) survey.Survey {
	lists := slices.Clone(inspection.Survey)
	if taken := inspection.Choice.Number - 1; taken > 0 {
		lists = slices.Concat(lists[taken:taken+1], lists[:taken], lists[taken+1:])
	}
	return lists
}

// roundWeights returns clues with two decimals to their weights, and never nil.
func roundWeights(clues clue.List) clue.List {
	clues = append(clue.List{}, clues...)
	for i := range clues {
		clues[i].Weight = math.Round(clues[i].Weight*100) / 100
	}
	return clues
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
