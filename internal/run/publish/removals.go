package publish

import (
	"context"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// finish ends a publication, and marks the records that the run has shown to be gone. While a list is down, none is:
// a record that has left another list may have moved to that one. The warning then says how many are waiting.
func (run *Run) finish(ctx context.Context, publication *dataset.Publication) (_ dataset.Counts, warnings []string, _ error) {
	var complete []string
	for _, list := range run.Lists {
		if list.Report.Verdict == verdict.Complete {
			complete = append(complete, list.Report.URL)
		}
	}
	down := slices.IndexFunc(run.Lists, func(list List) bool { return !list.Report.Verdict.Succeeded() })
	if down < 0 {
		counts, err := publication.Finish(ctx, complete, len(complete) == len(run.Lists))
		return counts, nil, err
	}
	counts, err := publication.Finish(ctx, nil, false)
	if err != nil {
		return counts, nil, err
	}
	waiting, err := publication.CountMissing(ctx, complete)
	if waiting > 0 {
		warnings = append(warnings, fmt.Sprintf("%d records have left their lists but are not marked gone, since they may have moved to %s, which could not be read to its end; "+
			"they go once all lists are complete, so take that address out of the profile if it is down for good", waiting, run.Lists[down].Report.URL))
	}
	return counts, warnings, err
}

// A site has turned over if nearly all of its records are gone and new at once.
const (
	minTurnoverPercent = 90
	minTurnoverRecords = 5 // a shorter list is often replaced by chance
)

func isTurnover(replaced, all int) bool {
	return replaced >= minTurnoverRecords && 100*replaced >= minTurnoverPercent*all
}

// mayTurnOverFirst reports whether the run lacks nearly all stored records, which no run of the site has done before.
// It must be called before the run's records are stored.
func (rr *rowReader) mayTurnOverFirst(ctx context.Context, db dataset.Reader) (bool, error) {
	id := rr.identified
	if !isTurnover(id.stored-id.kept, id.stored) {
		return false, nil
	}
	before, err := dataset.HasTurnedOver(ctx, db, rr.run.Profile.Name, id.stored)
	return !before, err
}

// turnoverDoubts returns the doubt turnover, if a publication has replaced nearly all of the records that were stored.
func turnoverDoubts(counts dataset.Counts, stored int) []doubt.Doubt {
	if !isTurnover(counts.Gone, stored) || !isTurnover(counts.New, counts.Loaded) {
		return nil
	}
	return []doubt.Doubt{{Cause: doubt.Turnover, Text: fmt.Sprintf("%d of %d records are gone and %d are new at once, which this site has not done before; "+
		"%s, and if they are the same records, set key in a profile to a field that stays the same", counts.Gone, stored, counts.New, hint.CompareTurnover)}}
}
