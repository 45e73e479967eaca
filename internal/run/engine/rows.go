package engine

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/queue"
)

// A stage is a run's committed batches, and the stored records that complete them.
type stage struct {
	*siteRun
	queue.Staged
	lookup func(ctx context.Context, key string) (dataset.Stored, error)
	// again has each record made anew from its raw form, by the profile as it is now.
	again bool
	pages map[string]detailStep // by address
}

// A row is a staged record with all its fields.
type row struct {
	record.Record
	reading   [2]int // its part and pass
	storedKey string // its key, or the one that it is stored under by an earlier scheme
	detailed  string // the stamp of when its page was read, or ""
	owed      string // the address of its page, if that is due and has not been read
	// excused is set if only the lack of that page has it rejected, which says nothing about the profile.
	excused bool
}

// A partBatch is a staged batch, with the number of the part that it was read for.
type partBatch struct {
	drain.StagedBatch
	part int
}

// batches yields the batches of a list.
func (st *stage) batches(ctx context.Context, number int) iter.Seq2[partBatch, error] {
	return func(yield func(partBatch, error) bool) {
		for _, part := range st.lists[number].parts {
			batches := drain.DecodeBatches(st.Batches(ctx, part))
			if st.again {
				batches = st.reread(ctx, part)
			}
			for batch, err := range batches {
				if !yield(partBatch{batch, part}, err) || err != nil {
					return
				}
			}
		}
	}
}

// rows yields the records of a list as they would be published.
func (st *stage) rows(ctx context.Context, number int) iter.Seq2[row, error] {
	formerKey, page := st.formerKeys(st.lists[number]), dom.Blank(st.lists[number].URL)
	return func(yield func(row, error) bool) {
		for batch, err := range st.batches(ctx, number) {
			if err != nil {
				yield(row{}, err)
				return
			}
			for _, r := range batch.Records {
				whole, err := st.complete(ctx, page, row{Record: r, reading: [2]int{batch.part, batch.Pass}, storedKey: formerKey(r)})
				if !yield(whole, err) || err != nil {
					return
				}
			}
		}
	}
}

// formerKeys returns the way to a record's stored key. If the list's key has changed, that keeps its history.
func (s *siteRun) formerKeys(list listResult) func(record.Record) string {
	former := s.former[list.URL].scheme
	if former == nil || list.plan == nil || former.SameKeys(list.plan.Scheme) {
		return func(r record.Record) string { return r.Key }
	}
	identify := former.Identifier()
	return func(r record.Record) string {
		text, form := r.Raw.In(former.Form)
		if former.Form == record.Row {
			text, form = r.Fields, record.Row
		}
		if was, keyed := identify(text, form); keyed {
			return was.Key
		}
		return r.Key
	}
}

func (st *stage) complete(ctx context.Context, list *dom.Page, whole row) (row, error) {
	r := whole.Record
	if !r.Partial && st.Site.Detail == nil {
		return whole, nil
	}
	stored, err := st.lookup(ctx, whole.storedKey)
	if err == nil && stored.Fields == "" && whole.storedKey != r.Key { // it has just been given its new key
		stored, err = st.lookup(ctx, r.Key)
	}
	if err != nil {
		return whole, err
	}
	if st.Site.Detail != nil && strings.HasPrefix(stored.DetailStamp, st.signatures.DetailFields) {
		whole.detailed = stored.DetailStamp
	}
	var detail record.Record
	switch address := st.follows(list, r); {
	case address == "":
	case st.pages[address].read():
		if detail, err = st.detail(ctx, st.pages[address]); err != nil {
			return whole, err
		}
		whole.detailed = st.stamp(r)
	case !r.Rejected() && st.due(r, stored):
		whole.owed = address
	}
	whole.Record = st.site.Rules.Whole(r, detail, stored.Fields)
	whole.excused = whole.owed != "" && !slices.ContainsFunc(whole.Flaws, func(flaw record.Flaw) bool {
		return flaw.Rejects && !st.site.Rules.IsDetail(flaw.Field)
	})
	return whole, nil
}
