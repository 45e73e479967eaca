package preview

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// ownPages holds the pages of a look's first records. They are read once, while the look is already in use.
type ownPages struct {
	once  sync.Once
	done  chan struct{} // closed when the fields below are set
	pages detailpage.Preview
	err   error
}

var (
	errNoList       = errors.New("the page has no list")
	errStillReading = hint.Wrap(errors.New("the records' own pages are still being read"), "try again in a moment")
	errNoOwnPages   = errors.New("the records do not link to pages of their own")
	errNothingNew   = errors.New("the records' own pages show nothing that the list lacks")
	errNoLinkColumn = hint.Wrap(errors.New("no column holds the link to each record's own page"), "add that link as a column first")
)

func (o *ownPages) read(read func() (detailpage.Preview, error)) {
	o.once.Do(func() {
		o.pages, o.err = read()
		close(o.done)
	})
}

// result returns the pages, if they have been read by now.
func (o *ownPages) result() (_ detailpage.Preview, isRead bool) {
	select {
	case <-o.done:
		return o.pages, o.err == nil
	default:
		return detailpage.Preview{}, false
	}
}

func (o *ownPages) await(ctx context.Context) (detailpage.Preview, error) {
	if o.done == nil {
		return detailpage.Preview{}, errNoList
	}
	select {
	case <-o.done:
	case <-ctx.Done():
	}
	select { // pages that are there count, even if ctx has ended too
	case <-o.done:
		return o.pages, o.err
	default:
		return detailpage.Preview{}, errStillReading
	}
}

// ReadOwnPages reads the pages of the first few records, for [Look.Rows] and [Look.Detail]. Those also tell of a failure.
// It is not part of [Take], so that the picture and the rows need not wait for it.
func (l *Look) ReadOwnPages(ctx context.Context, e *engine.Engine) {
	l.own.read(func() (pages detailpage.Preview, err error) {
		err = e.WithFinder(ctx, l.job, func(ctx context.Context, finder *discover.Finder) (err error) {
			pages, err = l.readWith(ctx, finder)
			return err
		})
		return pages, err
	})
}

func (l *Look) readWith(ctx context.Context, finder *discover.Finder) (detailpage.Preview, error) {
	var detail profile.Detail
	if l.job.Site.Detail != nil {
		detail = *l.job.Site.Detail
	}
	inspection := discover.Inspection{Result: discover.Result{Plan: l.plan}, Records: l.records}
	pages, err := readOwnPages(ctx, finder, detail, l.stored.Details, inspection)
	switch {
	case errors.Is(err, detailpage.ErrNoLink):
		return pages, errNoOwnPages
	case err != nil:
		return pages, l.page.secrets.inError(hint.Wrap(errors.New("the records' own pages could not be read: "+err.Error()), hint.Of(err)))
	}
	return pages, nil
}

// Detail returns the section that has a profile read each record's own page, or an error that says why there is none.
// It sends nothing, and waits until [Look.ReadOwnPages] is done.
func (l *Look) Detail(ctx context.Context, site profile.Profile) (*profile.Detail, error) {
	pages, err := l.own.await(ctx)
	if err != nil {
		return nil, err
	}
	if len(pages.Detail.Fields) == 0 {
		return nil, errNothingNew
	}
	rules, err := transform.Compile(transform.Spec{Locale: site.Locale, Fields: site.Fields})
	if err != nil {
		return nil, err
	}
	records, err := l.read(rules, site, rawsOf(l.records))
	if err != nil {
		records, _ = l.read(rules, site, l.cards) // a card gives every field
	}
	detail := pages.Detail
	if detail.Follow = l.linkTo(pages, records); detail.Follow == "" {
		return nil, errNoLinkColumn
	}
	if given := l.job.Site.Detail; given == nil || given.FindsFields() {
		asFound := discover.Inspection{Result: discover.Result{Plan: l.plan}, Records: l.records}
		detail.Fields = detailfields.WithCompanions(detail.Fields, site.Fields, withOwnPages(asFound, new(transform.Rules), pages).Rows, site.Locale)
	}
	detail.Fields = slices.Clone(detail.Fields)
	for i, field := range detail.Fields {
		if hasField(site.Fields, field.Name) {
			detail.Fields[i].Name = freeName(field.Name, slices.Concat(site.Fields, detail.Fields))
		}
	}
	return &detail, nil
}

// linkTo returns the column of the records that leads to the pages, whatever it is called by now, or "".
func (l *Look) linkTo(pages detailpage.Preview, records []record.Record) string {
	listPage := dom.Blank(l.plan.Address)
	for _, r := range records {
		for _, name := range ColumnNames([]string{r.Fields}) {
			if _, isRead := pages.Pages[detailpage.Address(listPage, r.Fields, name)]; isRead {
				return name
			}
		}
	}
	return ""
}
