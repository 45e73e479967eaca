package publish

import (
	"context"
	"iter"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// A row is a staged record, completed with the fields of its detail page and with those that only the stored record has.
type row struct {
	record      record.Record
	listFields  string // the record's fields before it was completed
	origin      origin
	storedKey   string // differs from the record's key if the list's keys have changed since it was stored
	detailStamp string // see [Run.detailStamp]; from when the detail page was last read, or "" if it never was
	partial     bool   // the list showed only some of the record's fields
	missingPage string // the address of its detail page, if that is due and has not been read
	// excused is set if the record is rejected for nothing but its missing page, which is no fault of the profile.
	excused      bool
	missingFiles []string // the addresses of its files that are not in the folder
}

// An origin is the reading that brought a record.
type origin struct{ part, pass int }

// A rowReader makes rows from a run's staged batches.
type rowReader struct {
	run    *Run
	staged queue.Staged
	db     dataset.Reader
	lookup func(ctx context.Context, key string) (dataset.Stored, error)
	// loadIndex lets a publication share its index, which takes long to read for a large site.
	loadIndex func(context.Context) (*dataset.Index, error)
	// reprocessing has each record extracted again from its raw form, by the profile as it is now.
	reprocessing bool
	renamedLists map[int]List   // the lists that have renames, by each of their parts
	detailSteps  map[string]int // the queue's step, from 1, that holds each detail page that was read, by address
	// fieldsHaveChanged is set if the later pages have shown other detail fields than those that the pages were read with.
	fieldsHaveChanged bool
	extracted         extractionCache
	identified        identification // see [rowReader.identify]
	wasPublished      bool           // the run is being reprocessed, and has passed the gate before
}

// rowsForCrawl returns a reader for finding the detail pages or the files that are due, before the run is published.
func (run *Run) rowsForCrawl(ctx context.Context, db dataset.Reader, staged queue.Staged) (*rowReader, error) {
	rows := &rowReader{run: run, staged: staged, db: db, lookup: func(ctx context.Context, key string) (dataset.Stored, error) {
		return dataset.Lookup(ctx, db, run.Profile.Name, key)
	}}
	rows.loadIndex = func(ctx context.Context) (*dataset.Index, error) { return dataset.LoadIndex(ctx, db, run.Profile.Name) }
	return rows, rows.prepare(ctx)
}

// prepare learns what it takes to make rows: which fields the site has renamed, which records have new keys, and which
// detail pages have been read.
func (rr *rowReader) prepare(ctx context.Context) error {
	if err := rr.matchColumns(ctx); err != nil {
		return err
	}
	if err := rr.identify(ctx, rr.db); err != nil {
		return err
	}
	return rr.indexDetailPages(ctx)
}

// batches yields the batches of one part of a list, with the names of the stored columns.
func (rr *rowReader) batches(ctx context.Context, part int) iter.Seq2[drain.StagedBatch, error] {
	list := rr.renamedLists[part]
	if rr.reprocessing || list.isRekeyed {
		return list.renamedBatches(rr.extractAgain(ctx, part))
	}
	return list.renamedBatches(drain.DecodeBatches(rr.staged.Batches(ctx, part)))
}

// asListed yields the rows of a list, with only what the list has shown. It stops after an error.
func (rr *rowReader) asListed(ctx context.Context, list List) iter.Seq2[row, error] {
	storedKey := rr.run.History.storedKeyFunc(list)
	return func(yield func(row, error) bool) {
		for _, part := range list.Parts {
			for batch, err := range rr.batches(ctx, part) {
				if err != nil {
					yield(row{}, err)
					return
				}
				for _, r := range batch.Records {
					listed := row{record: r, listFields: r.Fields, origin: origin{part, batch.Pass}, storedKey: storedKey(r), partial: r.Partial}
					if !yield(rr.identified.withKeys(listed), nil) {
						return
					}
				}
			}
		}
	}
}

// ofList yields the completed rows of a list. It stops after an error.
func (rr *rowReader) ofList(ctx context.Context, list List) iter.Seq2[row, error] {
	page := dom.Blank(list.Report.URL)
	return func(yield func(row, error) bool) {
		for r, err := range rr.asListed(ctx, list) {
			if err == nil {
				r, err = rr.complete(ctx, page, r)
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
	}
}

// complete fills in a row that holds only what the list has shown. Links are resolved against listPage.
func (rr *rowReader) complete(ctx context.Context, listPage *dom.Page, whole row) (row, error) {
	run, r := rr.run, whole.record
	hasFiles := len(run.Rules.FileFields()) > 0
	if !r.Partial && run.Profile.Detail == nil && !hasFiles {
		return whole, nil
	}
	stored, err := rr.lookup(ctx, whole.storedKey)
	if err == nil && stored.Fields == "" && whole.storedKey != r.Key { // this publication may have renamed it already
		stored, err = rr.lookup(ctx, r.Key)
	}
	if err != nil {
		return whole, err
	}
	if run.Profile.Detail != nil && run.hasDetailFields(stored) {
		whole.detailStamp = stored.DetailStamp
	}
	var fromPage record.Record
	switch address := run.detailAddress(listPage, r); {
	case address == "":
	case rr.detailSteps[address] > 0:
		if fromPage, err = rr.detailRecord(ctx, rr.detailSteps[address]); err != nil {
			return whole, err
		}
		whole.detailStamp = run.detailStamp(r)
	case !r.Rejected() && run.isDetailDue(r, stored):
		whole.missingPage = address
	}
	whole.record = run.Rules.Merge(r, fromPage, run.withAddresses(stored.Fields))
	if hasFiles && !whole.record.Rejected() {
		whole.record.Fields, whole.missingFiles = run.withPaths(whole.record.Fields, stored.Fields)
	}
	whole.excused = whole.missingPage != "" && !slices.ContainsFunc(whole.record.Flaws, func(flaw record.Flaw) bool {
		return flaw.Rejects && !run.Rules.IsDetail(flaw.Field)
	})
	return whole, nil
}

// visitLinkingRows calls visit for each row whose links are to be followed, with the number of its list.
// The rows of a list that is not the site's are left out.
func (rr *rowReader) visitLinkingRows(ctx context.Context, run *Run, visit func(number int, linking row)) error {
	for number, list := range run.Lists {
		if rr.isOtherList(number) {
			continue
		}
		for linking, err := range rr.ofList(ctx, list) {
			if err != nil {
				return err
			}
			visit(number, linking)
		}
	}
	return nil
}
