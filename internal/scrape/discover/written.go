package discover

import (
	"context"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// written is the plan for a recipe that a profile gives.
func (f *Finder) written(ctx context.Context) (source.Plan, error) {
	plan := source.Plan{Mode: source.API, Why: "the profile describes the API", Layout: cards.Layout{Card: f.Card}, Samples: f.Samples, Provisional: true}
	// Until the key is known, each record is its own.
	plan.Scheme = record.Choose(nil, f.API.Form(), nil, false)
	replay := f.Replay(plan, 1)
	defer replay.Close()
	replay.IgnoreFields()
	batch, err := first(ctx, replay)
	if err != nil || len(batch.Records) == 0 {
		return plan, err
	}
	plan.Unproved = !batch.Final
	var raws []record.Raw
	for _, r := range batch.Records {
		raws = append(raws, r.Raw)
	}
	if f.unread(raws, plan.Samples) != nil { // fields on the card need a look at the cards
		seen, err := source.Retry(ctx, func() (*watched, error) { return f.watch(ctx, nil) })
		if err != nil {
			return plan, err
		}
		plan.Samples = seen.samples(append(textsOf(raws, record.JSON), f.laterObjects(seen, raws)...))
		if forced := f.unread(raws, plan.Samples); forced != nil && f.Mode == source.Auto {
			return f.live(seen, seen.feedSamples(), forced.Error(), forced)
		} else if forced != nil {
			return plan, forced
		}
	}
	plan.Scheme, err = f.scheme(raws, plan.Samples, nil, false)
	return plan, err
}

// unread returns why the samples do not give these records the profile's fields, or nil.
func (f *Finder) unread(raws []record.Raw, samples *transform.Samples) error {
	_, _, err := f.Visit.Rules.Reader(f.Visit.Address, record.Scheme{}, samples).Read(raws, time.Now())
	return err
}

// laterObjects returns what the page's own calls to the profile's API have brought besides the first batch.
func (f *Finder) laterObjects(seen *watched, first []record.Raw) (objects []string) {
	for _, call := range seen.Calls {
		if answer, err := f.API.Open(infer.Response(call)); err == nil && f.API.Resembles(infer.Request(call)) {
			objects = append(objects, answer.Records...)
		}
	}
	inFirst := map[record.Raw]bool{}
	for _, raw := range first {
		inFirst[raw] = true
	}
	return slices.DeleteFunc(objects, func(object string) bool { return inFirst[record.Raw{JSON: object}] })
}
