package detailpage

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// ErrNoLink says that the link to follow was to be found, and that the records have none.
var ErrNoLink = hint.Wrap(errors.New("no detail pages were read: no column of the list holds a link to each record's own page"),
	"name that column in a profile, as in detail: {follow: link}")

// Preview reads the pages of a list's first records, as a run would. It returns the records, of which those first ones
// have gained their detail fields, and the detail section with all that was found filled in.
// A page that fails is noted. It is an error only if every page fails.
func (r *Reader) Preview(ctx context.Context, list *visit.Visit, detail profile.Detail, records []record.Record) ([]record.Record, profile.Detail, error) {
	rows := make([]string, len(records))
	for i := range records {
		rows[i] = records[i].Fields
	}
	if detail.Follow = cmp.Or(detail.Follow, detailfields.FindLink(rows, "")); detail.Follow == "" {
		return records, detail, ErrNoLink
	}
	var subjects []Subject
	listPage := dom.Blank(list.Address)
	for _, row := range rows {
		address := Address(listPage, row, detail.Follow)
		isNew := address != "" && !slices.ContainsFunc(subjects, func(s Subject) bool { return s.Address == address })
		if isNew && len(subjects) < detailfields.Samples {
			subjects = append(subjects, Subject{Address: address, Row: row})
		}
	}
	session, err := list.AfterSteps(ctx)
	if err != nil {
		return records, detail, err
	}
	if detail.FindsFields() {
		detail.Fields = r.Learn(ctx, session, detailfields.Learned{}, subjects).ProfileFields()
	}
	r.FindPlaceholders(ctx, session, subjects)
	pages := map[string]record.Record{}
	var failure error
	for _, subject := range subjects {
		if read, err := r.Read(ctx, session, subject); err == nil {
			pages[subject.Address] = read
		} else if failure = cmp.Or(failure, err); ctx.Err() == nil {
			r.note(err.Error())
		}
	}
	if len(pages) == 0 || ctx.Err() != nil {
		return records, detail, cmp.Or(ctx.Err(), failure)
	}
	records = slices.Clone(records)
	for i, row := range rows {
		if read, wasRead := pages[Address(listPage, row, detail.Follow)]; wasRead {
			records[i] = r.rules.Merge(records[i], read, "")
		}
	}
	return records, detail, nil
}
