package publish

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/detailpage"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// DetailList is the number of the queue's list that holds the detail pages of all the site's lists. Each of its steps
// has a batch whose mark is the page's address, with one record, or with none if the page failed.
const DetailList = -1

// A DuePage is a detail page that the run has yet to read.
type DuePage struct {
	Address   string
	Row       string // the list's fields of the record that links to the page
	StoredKey string // the key of the same record
}

// DuePages returns the detail pages that are left to read, for each list, and how many the run has read already.
// A page that several records link to is listed once. It also sets run.Learned.
func (run *Run) DuePages(ctx context.Context, db *sql.DB, staged queue.Staged) (due [][]DuePage, read int, _ error) {
	rows, err := run.rowsForCrawl(ctx, db, staged)
	if err != nil {
		return nil, 0, err
	}
	due = make([][]DuePage, len(run.Lists))
	listed := map[string]bool{}
	err = rows.visitLinkingRows(ctx, run, func(number int, r row) {
		if r.missingPage != "" && !listed[r.missingPage] {
			listed[r.missingPage] = true
			due[number] = append(due[number], DuePage{r.missingPage, strings.Clone(r.listFields), strings.Clone(r.storedKey)})
		}
	})
	if err != nil {
		return nil, 0, err
	}
	return due, len(rows.detailSteps), nil
}

// detailAddress returns the address of a record's detail page, or "".
func (run *Run) detailAddress(listPage *dom.Page, r record.Record) string {
	if run.Profile.Detail == nil {
		return ""
	}
	return detailpage.Address(listPage, r.Fields, run.follow())
}

// detailStamp is a fingerprint of the profile's detail fields, and of the values in the list whose change makes
// the record's page due again.
func (run *Run) detailStamp(r record.Record) string {
	fields := gjson.Parse(r.Fields).Map()
	watched := slices.DeleteFunc(slices.Clone(run.Profile.Track), run.Rules.IsDetail)
	if len(watched) == 0 {
		own := fields
		if isObject := !run.Rules.HasFields() && r.Raw.Card == "" && r.Raw.JSON != ""; isObject {
			own = gjson.Parse(r.Raw.JSON).Map() // a column that is added beside the object's fields makes no page due
		}
		watched = slices.Sorted(maps.Keys(own))
	}
	var values []string
	for _, name := range append(watched, run.follow()) {
		values = append(values, fields[name].String())
	}
	return run.Signatures.DetailStamp(values)
}

// hasDetailFields reports whether a stored record's page was read for the detail fields that the profile has now.
func (run *Run) hasDetailFields(stored dataset.Stored) bool {
	return strings.HasPrefix(stored.DetailStamp, run.Signatures.DetailFields)
}

// isDetailDue reports whether a record's page must be read in this run.
func (run *Run) isDetailDue(r record.Record, stored dataset.Stored) bool {
	switch run.Profile.Detail.Refresh {
	case profile.Changed:
		return run.detailStamp(r) != stored.DetailStamp
	case profile.New:
		return !run.hasDetailFields(stored)
	}
	return true
}

// indexDetailPages finds the pages that the run has read, and what is known of their fields.
func (rr *rowReader) indexDetailPages(ctx context.Context) error {
	rr.detailSteps = map[string]int{}
	step := 0
	for batch, err := range drain.DecodeBatches(rr.staged.Batches(ctx, DetailList)) {
		if err != nil {
			return err
		}
		step++
		if len(batch.Records) > 0 {
			rr.detailSteps[batch.Mark] = step
		}
	}
	return rr.recallDetails(ctx)
}

// detailBatch returns the batch of a step that holds a page.
func (rr *rowReader) detailBatch(ctx context.Context, step int) (drain.StagedBatch, error) {
	text, err := rr.staged.Batch(ctx, DetailList, step)
	if err != nil {
		return drain.StagedBatch{}, err
	}
	batch, err := drain.DecodeBatch(text)
	if err != nil || len(batch.Records) == 0 {
		return batch, drain.ErrDamaged
	}
	return batch, nil
}

// detailRecord returns the fields of the detail page that a step holds.
func (rr *rowReader) detailRecord(ctx context.Context, step int) (record.Record, error) {
	if extracted, isCached := rr.extracted.byStep[step]; isCached {
		return extracted, nil
	}
	batch, err := rr.detailBatch(ctx, step)
	if err != nil {
		return record.Record{}, err
	}
	staged := batch.Records[0]
	isUnread := func(field transform.Field) bool { return !gjson.Get(staged.Fields, gjson.Escape(field.Name)).Exists() }
	// A run that was resumed may have found more fields since it read the page.
	lacksFoundField := rr.run.Profile.Detail.FindsFields() && slices.ContainsFunc(rr.run.Rules.DetailFields(), isUnread)
	if mustParse := rr.reprocessing || rr.fieldsHaveChanged || lacksFoundField; !mustParse {
		return rr.extracted.add(step, staged), nil
	}
	extracted, found := rr.run.Rules.Detail(staged.Raw, batch.Fetched)
	// A field that is new to the profile and not in the staged page is unknown, not empty: a script may draw it,
	// and the run had no reason to look.
	var unknown []string
	for _, field := range rr.run.Rules.DetailFields() {
		if _, has := found[field.Name]; !has && isUnread(field) {
			unknown = append(unknown, field.Name)
		}
	}
	return rr.extracted.add(step, extracted.Without(unknown)), nil
}

// An extractionCache keeps the fields of detail pages, since the rows are gone through several times, and parsing a
// page is slow. The zero value is empty.
type extractionCache struct {
	byStep map[int]record.Record
	bytes  int
}

// maxCachedBytes is enough for the texts of some ten thousand pages. Further pages are parsed each time.
const maxCachedBytes = 64 << 20

// add keeps a page's record if there is room, and returns the record without the page.
func (c *extractionCache) add(step int, r record.Record) record.Record {
	r.Raw = record.Raw{}
	if c.byStep == nil {
		c.byStep = map[int]record.Record{}
	}
	if c.bytes += len(r.Fields); c.bytes <= maxCachedBytes {
		c.byStep[step] = r
	}
	return r
}
