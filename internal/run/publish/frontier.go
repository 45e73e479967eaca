package publish

import (
	"context"
	"encoding/json"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A frontier holds the first records of a list, which stop_after_known counts as known. Only a reading that left no
// gap adds to it: one that went on to the list's end, or to the previous frontier. If a run that was cut short added
// its records, the next run would stop at them and never read the rest.
type frontier struct {
	For  string   `json:"for"`  // the signature of the settings
	Keys []string `json:"keys"` // as digests
}

// A frontier holds many more keys than stop_after_known needs in a row, since records also leave a list.
const (
	minFrontierLength = 1000
	frontierPerKnown  = 10 // times stop_after_known
)

// nextFrontier returns a list's frontier after this run, or nil if the stored one stays.
func nextFrontier(ctx context.Context, rows *rowReader, list List) ([]byte, error) {
	run, stoppedAtFrontier := rows.run, list.Report.Cause == cause.Known
	leftNoGap := list.Report.Verdict == verdict.Complete || stoppedAtFrontier
	if rows.reprocessing || run.Profile.Split != nil || !leftNoGap {
		return nil, nil
	}
	maxLength := max(minFrontierLength, frontierPerKnown*run.Profile.StopAfterKnown)
	next, has := frontier{For: run.Signatures.Frontier}, map[string]bool{}
	add := func(key string) {
		if !has[key] && len(next.Keys) < maxLength {
			has[key], next.Keys = true, append(next.Keys, key)
		}
	}
	for batch, err := range rows.batches(ctx, list.Parts[0]) { // the list itself, which comes before any parts that were found for it
		if err != nil {
			return nil, err
		}
		for _, r := range batch.Records {
			add(record.Digest(record.KeyWithoutSession(run.Mask.Reveal(r.Key)))) // the drain loop meets the keys unmasked
		}
		if len(next.Keys) == maxLength {
			break
		}
	}
	if stoppedAtFrontier {
		for _, key := range run.History.lists[list.Report.URL].frontier.Keys {
			add(key)
		}
	}
	return json.Marshal(next)
}
