package detailpage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
)

// ErrNoLink says that the link to follow was to be found, and that the records have none.
var ErrNoLink = hint.Wrap(errors.New("no detail pages were read: no column of the list holds a link to each record's own page"),
	"name that column in a profile, as in detail: {follow: link}")

// A Preview is the pages of a list's first records.
type Preview struct {
	Detail profile.Detail        // the profile's section, with all that was found filled in
	Pages  map[string]record.Raw // by their addresses
}

// Preview reads the pages of a list's first records, as a run would that already knows some of their fields.
// A page that fails is noted. It is an error only if every page fails.
func (r *Reader) Preview(ctx context.Context, list *visit.Visit, detail profile.Detail, known detailfields.Learned, records []record.Record) (Preview, error) {
	rows := make([]string, len(records))
	for i := range records {
		rows[i] = records[i].Fields
	}
	if detail.Follow = cmp.Or(detail.Follow, detailfields.FindLink(rows, known.Follow)); detail.Follow == "" {
		return Preview{}, ErrNoLink
	}
	subjects := firstSubjects(dom.Blank(list.Address), rows, detail.Follow)
	session, err := list.AfterSteps(ctx)
	if err != nil {
		return Preview{}, err
	}
	if detail.FindsFields() {
		detail.Fields = r.Learn(ctx, session, known, subjects).ProfileFields()
	}
	r.FindPlaceholders(ctx, session, subjects)
	preview := Preview{Detail: detail, Pages: map[string]record.Raw{}}
	var failure error
	for _, subject := range subjects {
		if read, err := r.Read(ctx, session, subject); err == nil {
			preview.Pages[subject.Address] = read.Raw
		} else if failure = cmp.Or(failure, err); ctx.Err() == nil {
			r.note(err.Error())
		}
	}
	if len(preview.Pages) > 0 {
		failure = nil
	}
	return preview, cmp.Or(ctx.Err(), failure)
}

func firstSubjects(listPage *dom.Page, rows []string, follow string) (subjects []Subject) {
	for _, row := range rows {
		address := Address(listPage, row, follow)
		isNew := address != "" && !slices.ContainsFunc(subjects, func(s Subject) bool { return s.Address == address })
		if isNew && len(subjects) < detailfields.Samples {
			subjects = append(subjects, Subject{Address: address, Row: row})
		}
	}
	return subjects
}

// Complete returns a record of the list at an address with the rules' detail fields, if the preview has the page
// that its column follow leads to. It sends nothing.
func (p Preview) Complete(r record.Record, rules *transform.Rules, address, follow string) (_ record.Record, hasPage bool) {
	page, hasPage := p.Pages[Address(dom.Blank(address), r.Fields, follow)]
	if !hasPage {
		return r, false
	}
	detail, _ := rules.Detail(page, time.Now())
	return rules.Merge(r, detail, ""), true
}
