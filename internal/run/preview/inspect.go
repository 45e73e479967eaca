package preview

import (
	"context"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// Inspect discovers a list and reads its first batch. With a detail section, the first records gain the fields of their
// own pages, and the section is returned with what was found, or as nil if the records have no links.
func Inspect(ctx context.Context, finder *discover.Finder, detail *profile.Detail) (discover.Inspection, *profile.Detail, error) {
	inspection, err := finder.Inspect(ctx)
	if err != nil || detail == nil {
		return inspection, nil, err
	}
	pages, err := readOwnPages(ctx, finder, *detail, detailfields.Learned{}, inspection)
	switch {
	case errors.Is(err, detailpage.ErrNoLink):
		finder.Note(err.Error())
		return inspection, nil, nil
	case err != nil:
		return inspection, nil, err
	}
	return withOwnPages(inspection, finder.Rules, pages), &pages.Detail, nil
}

func readOwnPages(ctx context.Context, finder *discover.Finder, detail profile.Detail, known detailfields.Learned, inspection discover.Inspection) (detailpage.Preview, error) {
	reader := detailpage.NewReader(finder.Rules, finder.Mode != source.HTTP, finder.Note)
	return reader.Preview(ctx, finder.Visit, detail, known, inspection.Records)
}

// withOwnPages returns an inspection whose first records have the fields of their own pages.
func withOwnPages(inspection discover.Inspection, rules *transform.Rules, pages detailpage.Preview) discover.Inspection {
	withFound := rules.WithDetail(pages.Detail.Fields)
	inspection.Records = slices.Clone(inspection.Records)
	for i, r := range inspection.Records {
		inspection.Records[i], _ = pages.Complete(r, withFound, inspection.Plan.Address, pages.Detail.Follow)
	}
	inspection.MakeRows(rules)
	return inspection
}
