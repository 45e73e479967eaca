package publish

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// An audit is what the profile's rules have found in a run's records. A record that came twice counts once,
// and is rejected only if it was rejected every time.
type audit struct {
	// deferred is set if nothing can be rejected. To save a pass over the batches, flaws and fills are then counted while storing.
	deferred bool

	fills []listFill // for each list

	seed     maphash.Seed
	accepted map[uint64]bool     // by the hash of the key, to save memory
	rejects  []map[string]reject // for each list, by key

	otherLists []error // for each list, why it is not the stored one, or nil

	flaws         map[string]int    // of accepted records, by kind
	flawExamples  map[string]string // by kind
	filled        map[string]bool   // fields that some record has a value for
	withoutObject int               // records that lack the API's object, although a field is read from it
	keyClashes    int               // records that differ from an earlier one with their key, in the same pass
	missingPages  map[string]bool   // addresses of detail pages that are due, and were not read
	missingFiles  map[string]bool   // addresses of files that are not in the folder
	downloads     downloads
	blankWatches  blankWatches // observed while storing, when the rows have all their columns
}

type reject struct {
	reasons []string
	excused bool // see [row]
}

func newAudit(lists int) *audit {
	return &audit{
		seed: maphash.MakeSeed(), accepted: map[uint64]bool{}, rejects: make([]map[string]reject, lists),
		flaws: map[string]int{}, flawExamples: map[string]string{}, filled: map[string]bool{}, missingPages: map[string]bool{},
		missingFiles: map[string]bool{}, otherLists: make([]error, lists), fills: make([]listFill, lists),
	}
}

// auditRows goes through the rows, stores the rejects, and corrects each list's count of records.
func auditRows(ctx context.Context, rows *rowReader, publication *dataset.Publication) (*audit, error) {
	run := rows.run
	a := newAudit(len(run.Lists))
	a.blankWatches = newBlankWatches(run.Profile)
	for number, list := range rows.identified.lists {
		a.otherLists[number] = list.otherList
	}
	var err error
	if a.fills, err = rows.newFills(ctx); err != nil {
		return nil, err
	}
	hasRules := run.Rules.HasFields() || run.Profile.Detail != nil || len(run.Profile.Key) > 0 || run.gate().MaxEmptied != nil
	if !hasRules && !rows.reprocessing {
		a.deferred = true
		return a, nil
	}
	// A version is the latest record with a key. Two that differ within one pass suggest that the key is not unique.
	type version struct {
		origin     origin
		fieldsHash uint64
	}
	for number, list := range run.Lists {
		latest, entry := map[uint64]version{}, run.datasetList(number)
		mayUpdateRecords := list.Report.Mode == source.Browser // a card can fill in after it was first read
		a.rejects[number] = map[string]reject{}
		for r, err := range rows.ofList(ctx, list) {
			if err == nil && r.record.Rejected() {
				err = publication.Reject(ctx, entry, r.record)
			}
			if err != nil {
				return nil, err
			}
			key, current := maphash.String(a.seed, r.record.Key), version{r.origin, maphash.String(a.seed, r.record.Fields)}
			if earlier := latest[key]; earlier.origin == current.origin && earlier != current && !mayUpdateRecords {
				a.keyClashes++
			}
			latest[key] = current
			a.count(number, r, run.Rules.WantsObjects())
			if !r.record.Rejected() {
				a.fills[number].Add(r.record.Fields)
			}
		}
		run.Lists[number].Report.Records = len(latest) // the profile's key may have changed since the list was read
	}
	return a, a.dropAcceptedRejects(ctx, publication)
}

// dropAcceptedRejects takes back the rejection of each record that also came without the flaw.
func (a *audit) dropAcceptedRejects(ctx context.Context, publication *dataset.Publication) error {
	for _, rejects := range a.rejects {
		for key := range rejects {
			if !a.accepts(key) {
				continue
			}
			delete(rejects, key)
			if err := publication.DeleteReject(ctx, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *audit) accepts(key string) bool { return a.accepted[maphash.String(a.seed, key)] }

func (a *audit) count(list int, row row, wantsObject bool) {
	r := row.record
	if row.missingPage != "" {
		a.missingPages[row.missingPage] = true
	}
	for _, address := range row.missingFiles {
		a.missingFiles[address] = true
	}
	gjson.Parse(r.Fields).ForEach(func(name, value gjson.Result) bool {
		a.filled[name.Str] = a.filled[name.Str] || value.Type != gjson.Null && value.Raw != "[]"
		return true
	})
	if r.Rejected() {
		rejected := reject{excused: row.excused}
		for _, flaw := range r.Flaws {
			if flaw.Rejects {
				rejected.reasons = append(rejected.reasons, flaw.Kind())
			}
		}
		a.rejects[list][strings.Clone(r.Key)] = rejected // without the clone, the key keeps its whole batch in memory
		return
	}
	if a.accepts(r.Key) {
		return
	}
	a.accepted[maphash.String(a.seed, r.Key)] = true
	if wantsObject && r.Raw.JSON == "" {
		a.withoutObject++
	}
	for _, flaw := range r.Flaws {
		a.flaws[flaw.Kind()]++
		a.flawExamples[flaw.Kind()] = cmp.Or(a.flawExamples[flaw.Kind()], flaw.Text)
	}
}

// countReasons adds the reasons for a list's rejects to counts.
func (a *audit) countReasons(list int, counts map[string]int) {
	for _, rejected := range a.rejects[list] {
		for _, reason := range rejected.reasons {
			counts[reason]++
		}
	}
}

// listStats returns what the gate holds against a list: its rejects that are not excused, its emptied columns, and that it is another list.
func (a *audit) listStats(list int) (stats transform.ListStats) {
	stats.OtherList, stats.Losses = a.otherLists[list], a.fills[list].losses()
	counts := map[string]int{}
	for _, rejected := range a.rejects[list] {
		if rejected.excused {
			continue
		}
		stats.Rejected++
		for _, reason := range rejected.reasons {
			counts[reason]++
		}
	}
	if reasons := report.CommonestFirst(counts); len(reasons) > 0 {
		stats.Commonest = reasons[0]
	}
	return stats
}

// warnings returns what is wrong with the records that were accepted.
func (a *audit) warnings(fields []transform.Field) (warnings []string) {
	for _, kind := range report.CommonestFirst(a.flaws) {
		warnings = append(warnings, fmt.Sprintf("%s, so %d of its values were left out, such as %q", kind, a.flaws[kind], a.flawExamples[kind]))
	}
	for _, field := range fields {
		hasAddress := field.Type == transform.File && a.filled[transform.SourceColumn(field.Name)]
		if len(a.accepted) > 0 && !a.filled[field.Name] && !hasAddress {
			warnings = append(warnings, fmt.Sprintf("no record has a value for the field %s", field.Name))
		}
	}
	if a.keyClashes > 0 {
		warnings = append(warnings, fmt.Sprintf("%d records differed from an earlier one with their key, and took its place; check that the key is unique", a.keyClashes))
	}
	if a.withoutObject > 0 {
		warnings = append(warnings, fmt.Sprintf("%d records came as cards with no object from an API, so their json fields keep their stored values", a.withoutObject))
	}
	return warnings
}
