package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// previewDetails adds the fields of their own pages to the first records of an inspection.
// It returns the profile's detail section with what was found, or nil if the records have no links.
func previewDetails(ctx context.Context, finder *discover.Finder, detail profile.Detail, inspection *discover.Inspection) (*profile.Detail, error) {
	reader := detailpage.NewReader(finder.Rules, finder.Mode != source.HTTP, finder.Note)
	records, detail, err := reader.Preview(ctx, finder.Visit, detail, inspection.Records)
	if errors.Is(err, detailpage.ErrNoLink) {
		finder.Note(err.Error())
		return nil, nil
	}
	inspection.Records = records
	inspection.MakeRows(finder.Rules)
	return &detail, err
}

// withDetailExamples adds a value for each detail field to the examples of a first profile.
func withDetailExamples(examples map[string]string, detail *profile.Detail, inspection discover.Inspection) map[string]string {
	if detail == nil {
		return examples
	}
	for _, row := range slices.Backward(inspection.Rows) {
		for name, v := range gjson.Parse(row).ForEach {
			isDetail := slices.ContainsFunc(detail.Fields, func(f transform.Field) bool { return f.Name == name.Str })
			if text := jsonpath.Text(v); isDetail && text != "" && text != "[]" {
				examples[name.Str] = text
			}
		}
	}
	return examples
}
