package engine

import (
	"context"
	"encoding/json"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A frontier is the first records of a list, from readings that left no gap behind them: each went on to the list's
// end, or to the frontier of the one before. A run that was cut short has records too, and none of them counts as known.
type frontier struct {
	For  string   `json:"for"`
	Keys []string `json:"keys"` // as digests
}

// advance returns a list's frontier after this run, or nil if it stays.
func (st *stage) advance(ctx context.Context, number int) ([]byte, error) {
	list := st.lists[number]
	if st.again || st.site.Whole != nil || list.Verdict != verdict.Complete && list.Cause != cause.Known {
		return nil, nil
	}
	longest, next := max(1000, 10*st.Site.StopAfterKnown), frontier{For: st.signatures.Frontier}
	has := map[string]bool{}
	add := func(key string) {
		if !has[key] && len(next.Keys) < longest {
			has[key], next.Keys = true, append(next.Keys, key)
		}
	}
	for batch, err := range st.batches(ctx, number) {
		if err != nil {
			return nil, err
		}
		for _, r := range batch.Records {
			add(record.Digest(r.Key))
		}
		if len(next.Keys) == longest {
			break
		}
	}
	if list.Cause == cause.Known {
		for _, key := range st.former[list.URL].known.Keys {
			add(key)
		}
	}
	return json.Marshal(next)
}
