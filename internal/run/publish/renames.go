package publish

import (
	"context"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/columns"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// A site's lists share the samples, so that comparing them with the stored records takes no longer for a large site.
const (
	samplesPerSite    = 1000
	minSamplesPerList = 10
)

// samplesPerList returns how many records of each list are compared.
func (run *Run) samplesPerList() int { return max(samplesPerSite/len(run.Lists), minSamplesPerList) }

// matchColumns finds the fields that the site has renamed, so that each list's rows have the columns and the keys of its
// stored records. A profile with fields names its columns itself.
func (rr *rowReader) matchColumns(ctx context.Context) error {
	run := rr.run
	if run.Rules.HasFields() || len(run.History.Plans) == 0 {
		return nil
	}
	rr.renamedLists = map[int]List{}
	for number := range run.Lists {
		list := &run.Lists[number]
		if !run.History.isReadAsBefore(*list) {
			continue
		}
		samples, err := rr.sampleRecords(ctx, *list)
		if err != nil {
			return err
		}
		known := run.History.lists[list.Report.URL].columns.Renames
		list.isMatched, list.renames = true, known
		pairs, err := rr.pairWithStored(ctx, *list, samples)
		if err != nil {
			return err
		}
		if list.renames = columns.Match(pairs, known); len(list.renames)+len(known) == 0 {
			continue
		}
		run.keepRenamedKey(list, samples)
		for _, part := range list.Parts {
			rr.renamedLists[part] = *list
		}
	}
	return nil
}

// sampleRecords returns a list's first records, under the site's names.
func (rr *rowReader) sampleRecords(ctx context.Context, list List) (samples []record.Record, _ error) {
	for _, part := range list.Parts {
		for batch, err := range rr.batches(ctx, part) {
			if err != nil {
				return nil, err
			}
			if samples = append(samples, batch.Records...); len(samples) >= rr.run.samplesPerList() {
				return samples[:rr.run.samplesPerList()], nil
			}
		}
	}
	return samples, nil
}

// pairWithStored finds the stored record of each sample: by its key, or if the key's own field has moved, by its values.
func (rr *rowReader) pairWithStored(ctx context.Context, list List, samples []record.Record) (byKey columns.Pairs, _ error) {
	run, storedKey := rr.run, rr.run.History.storedKeyFunc(list)
	besideList := run.storedBesideList()
	listFieldsOf := func(stored string) string { return record.Record{Fields: stored}.Without(besideList).Fields }
	var keys, read []string
	for _, r := range samples {
		if !r.Partial {
			keys, read = append(keys, storedKey(list.renamed(r))), append(read, r.Fields)
		}
	}
	stored, err := dataset.FieldsByKey(ctx, rr.db, run.Dialect, run.Profile.Name, keys)
	if err != nil {
		return byKey, err
	}
	for i, key := range keys {
		if fields, isStored := stored[key]; isStored {
			byKey.Add(listFieldsOf(fields), read[i])
		}
	}
	if 2*len(byKey.Read) > len(read) {
		return byKey, nil
	}
	firstRecords, err := dataset.FirstRecords(ctx, rr.db, run.Profile.Name, list.Report.URL, run.samplesPerList())
	if err != nil {
		return byKey, err
	}
	var first []string
	for _, r := range firstRecords {
		first = append(first, listFieldsOf(r.Fields))
	}
	// A few rows of a list that has turned over may resemble stored ones by chance.
	if byValues := columns.PairByValues(first, read); 2*len(byValues.Read) > min(len(first), len(read)) {
		return byValues, nil
	}
	return byKey, nil
}

// isReadAsBefore reports whether a list's columns are found where the stored ones were: on cards, or in an API's objects.
func (h History) isReadAsBefore(list List) bool {
	before := h.lists[list.Report.URL]
	hadProfileFields := len(h.site.Columns) > 0
	return list.Plan != nil && !hadProfileFields && before.readsCards == list.Plan.ReadsCards()
}

// keepRenamedKey has a list keep its keys if their field was renamed, and discovery has therefore picked another key.
func (run *Run) keepRenamedKey(list *List, samples []record.Record) {
	stored, hasOtherKeys := run.History.formerKeys(*list)
	if !hasOtherKeys || len(run.Profile.Key) > 0 || len(samples) == 0 || stored.Form != list.Plan.Scheme.Form {
		return
	}
	siteNames := map[string]string{}
	for field := range gjson.Parse(samples[len(samples)-1].Fields).ForEach {
		siteNames[list.renames.Column(field.Str)] = field.Str
	}
	kept, picked := stored.WithKeyRenamed(siteNames), list.Plan.Scheme
	kept.TieBreaker, kept.Steady, kept.Bindings = picked.TieBreaker, picked.Steady, picked.Bindings
	identify := kept.Identifier()
	lacksKey := func(r record.Record) bool {
		_, isKeyed := identify(r.Raw.In(kept.Form))
		return !isKeyed
	}
	if !slices.ContainsFunc(samples, lacksKey) {
		plan := *list.Plan
		plan.Scheme = kept
		list.Plan, list.isRekeyed = &plan, true
	}
}

// renamed returns a record of the list with the names of the stored columns.
func (list List) renamed(r record.Record) record.Record {
	if len(list.renames) == 0 {
		return r
	}
	raw, form := r.Raw.In(list.Plan.Scheme.Form)
	isRowOfRaw := raw == r.Fields
	if r.Fields = list.renames.Apply(r.Fields); isRowOfRaw {
		raw = r.Fields
	} else {
		raw = list.renames.Apply(raw)
	}
	if form == record.JSON {
		r.Raw.JSON = raw
	} else if !r.Partial { // the card of a partial record has other names than its row
		r.Raw.Card = raw
	}
	return r
}

// renamedBatches is [List.renamed] for each record of the batches.
func (list List) renamedBatches(batches iter.Seq2[drain.StagedBatch, error]) iter.Seq2[drain.StagedBatch, error] {
	return func(yield func(drain.StagedBatch, error) bool) {
		for batch, err := range batches {
			for i, r := range batch.Records {
				batch.Records[i] = list.renamed(r)
			}
			if !yield(batch, err) {
				return
			}
		}
	}
}
