package heal

import (
	"cmp"
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// detailSamples is how many detail pages are read. Each costs a request, and a few may lack a field or have changed.
const detailSamples = 8

// checkDetails checks the detail fields on the pages of the first stored records that the list shows.
func (h *healer) checkDetails(ctx context.Context) error {
	if h.site.Detail == nil || h.site.Detail.FindsFields() {
		return nil
	}
	session, err := h.finder.Visit.AfterSteps(ctx)
	if err != nil {
		return err
	}
	reader := detailpage.NewReader(h.finder.Rules, h.finder.Mode != source.HTTP, func(string) {})
	subjects, known := h.detailSubjects()
	reader.FindPlaceholders(ctx, session, subjects)
	var pages []mend.Sample
	failure := errors.New("no stored record has the address of its page")
	for i, subject := range subjects {
		// A page that lacks the fields is refused for its shape. Whether it is the record's own will show in its values.
		read, err := reader.Read(ctx, session, subject)
		if err == nil || cause.Of(err) == cause.Shape && read.Raw != (record.Raw{}) {
			pages = append(pages, mend.Sample{Raw: read.Raw, Known: known[i]})
		}
		failure = cmp.Or(err, failure)
	}
	if len(pages) > 0 {
		h.addFindings(h.index.Details(pages))
		return ctx.Err()
	}
	for _, field := range h.site.Detail.Fields {
		h.findings[field.Name] = mend.Finding{Field: field, Status: mend.Unmended, Why: "no detail page could be read: " + failure.Error()}
	}
	return ctx.Err()
}

// detailSubjects returns the records whose pages are to be read, each with the address that was stored for it.
func (h *healer) detailSubjects() (subjects []detailpage.Subject, known []*mend.Known) {
	listed := h.listed
	if listed == nil { // the profile has no selector for the list, which therefore has not been read
		for i := range min(len(h.stored), enoughKnown) {
			listed = append(listed, &h.stored[i])
		}
	}
	rows := make([]string, len(listed))
	for i := range listed {
		rows[i] = listed[i].LastFilled()
	}
	follow := cmp.Or(h.site.Detail.Follow, detailfields.FindLink(rows, ""))
	listPage := dom.Blank(h.finder.Visit.Address)
	mask := h.site.Mask()
	for i, row := range rows {
		if address := detailpage.Address(listPage, row, follow); address != "" && len(subjects) < detailSamples {
			address = mask.RevealLink(mask.Hide(address)) // a link to another site must not take a credential along
			subjects, known = append(subjects, detailpage.Subject{Address: address, Row: row}), append(known, listed[i])
		}
	}
	return subjects, known
}
