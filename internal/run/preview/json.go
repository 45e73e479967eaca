package preview

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// InspectionJSON is what inspect --json writes, and what the API answers. Its form is promised to users.
type InspectionJSON struct {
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

// JSONOf returns an inspection in its promised form. explain adds the clues.
func JSONOf(inspection discover.Inspection, explain bool) InspectionJSON {
	plan, rows := inspection.Plan, inspection.Rows
	out := InspectionJSON{
		Mode: plan.Mode, Why: plan.Why, Card: orNull(plan.Card()), Next: orNull(inspection.Next), Total: orNull(inspection.Total),
		Fields: append([]string{}, ColumnNames(rows)...), Key: append([]string{}, plan.Scheme.Names()...),
		Records: []json.RawMessage{}, Lists: []listJSON{}, Doubts: plan.Doubts,
	}
	for _, fields := range rows {
		out.Records = append(out.Records, json.RawMessage(fields))
	}
	for _, list := range TakenFirst(inspection) {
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

// TakenFirst returns the page's lists, with the one that is taken in front.
func TakenFirst(inspection discover.Inspection) survey.Survey {
	lists := slices.Clone(inspection.Survey)
	if taken := inspection.Choice.Number - 1; taken > 0 {
		lists = slices.Concat(lists[taken:taken+1], lists[:taken], lists[taken+1:])
	}
	return lists
}

// ColumnNames returns the names of the fields in some records. Nested values make poor cells, so they go last.
func ColumnNames(records []string) []string {
	var plain, nested []string
	for _, fields := range records {
		gjson.Parse(fields).ForEach(func(key, value gjson.Result) bool {
			switch {
			case slices.Contains(plain, key.Str) || slices.Contains(nested, key.Str):
			case value.Type == gjson.JSON:
				nested = append(nested, key.Str)
			default:
				plain = append(plain, key.Str)
			}
			return true
		})
	}
	return append(plain, nested...)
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
