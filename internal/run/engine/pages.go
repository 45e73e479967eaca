package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// detailList is the queue's list for the records' own pages, of all the site's lists. Each step has a batch whose
// mark is the page's address, with one record, or with none if the page failed.
const detailList = -1

// A detailStep is the number of the step that has read a page, or 0.
type detailStep int

func (d detailStep) read() bool { return d > 0 }

// follows returns the address of a record's own page, or "".
func (s *siteRun) follows(list *dom.Page, r record.Record) string {
	if s.Site.Detail == nil {
		return ""
	}
	link := gjson.Get(r.Fields, gjson.Escape(s.Site.Detail.Follow)).Str
	resolved := list.Resolve(link)
	if link == "" || resolved == nil {
		return ""
	}
	address := resolved.String()
	if before, fragment, _ := strings.Cut(address, "#"); !strings.ContainsAny(fragment, "/!") { // else it is a script's route
		return before
	}
	return address
}

// stamp stands for the detail fields, and then for what the list says of a record.
func (s *siteRun) stamp(r record.Record) string {
	fields := gjson.Parse(r.Fields).Map()
	watched := slices.DeleteFunc(slices.Clone(s.Site.Track), s.site.Rules.IsDetail)
	if len(watched) == 0 {
		watched = slices.Sorted(maps.Keys(fields))
	}
	var values []string
	for _, name := range append(watched, s.Site.Detail.Follow) {
		values = append(values, fields[name].String())
	}
	return s.signatures.DetailStamp(values)
}

// due reports whether a record's page must be read in this run.
func (s *siteRun) due(r record.Record, stored dataset.Stored) bool {
	switch s.Site.Detail.Refresh {
	case profile.Changed:
		return s.stamp(r) != stored.DetailStamp
	case profile.New:
		return !strings.HasPrefix(stored.DetailStamp, s.signatures.DetailFields)
	}
	return true
}

// indexPages finds the pages that the run has read.
func (st *stage) indexPages(ctx context.Context) error {
	st.pages = map[string]detailStep{}
	var steps detailStep
	for batch, err := range drain.DecodeBatches(st.Batches(ctx, detailList)) {
		if err != nil {
			return err
		}
		steps++
		if len(batch.Records) > 0 {
			st.pages[batch.Mark] = steps
		}
	}
	return nil
}

func (st *stage) detail(ctx context.Context, step detailStep) (record.Record, error) {
	text, err := st.Batch(ctx, detailList, int(step))
	if err != nil {
		return record.Record{}, err
	}
	batch, err := drain.DecodeBatch(text)
	if err != nil || len(batch.Records) == 0 {
		return record.Record{}, drain.ErrDamaged
	}
	read := batch.Records[0]
	if !st.again {
		return read, nil
	}
	detail, found := st.site.Rules.Detail(read.Raw, batch.Fetched)
	var unseen []string // the run has not looked for them where a script may draw them
	for _, field := range st.site.Rules.DetailFields() {
		if _, has := found[field.Name]; !has && !gjson.Get(read.Fields, gjson.Escape(field.Name)).Exists() {
			unseen = append(unseen, field.Name)
		}
	}
	return detail.Without(unseen), nil
}
