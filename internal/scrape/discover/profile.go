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
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// planFromProfile returns the plan for the recipe in a profile's api section.
func (f *Finder) planFromProfile(ctx context.Context) (Result, error) {
	result := Result{Session: f.Visit.NewSession(), Plan: source.Plan{
		Mode: source.API, Why: "the profile describes the API", Layout: cards.Layout{Card: f.Wanted.Card}, Samples: f.Samples, Provisional: true,
		Scheme: record.Choose(nil, f.API.Form(), nil, anyKey), // until the key is known, each record is its own
	}}
	result.addFinding("written", "the profile describes the API")
	replay := f.probe(result.Session, result.Plan)
	defer replay.Close()
	replay.IgnoreFields()
	first, err := peekFirst(ctx, replay)
	if err != nil || len(first.Records) == 0 {
		return result, err
	}
	result.Plan.Unproved = !first.Final
	raws := rawsOf(first.Records)
	if f.unreadField(raws, f.Samples) != nil {
		if err := f.sampleCards(ctx, &result, raws); err != nil || result.Plan.Mode == source.Browser {
			return result, err
		}
	}
	result.Plan.Scheme, err = f.scheme(raws, result.Plan.Samples, nil, anyKey)
	return result, err
}

// sampleCards looks at the page, to learn how its cards draw the profile's CSS fields from the API's objects.
// If a field cannot be had from the objects, the result gets a plan for the browser.
func (f *Finder) sampleCards(ctx context.Context, result *Result, first []record.Raw) error {
	seen, err := f.lookAtChosen(ctx, Result{Session: result.Session, Snapshot: &survey.Snapshot{Address: f.Visit.Address}})
	if err != nil {
		return err
	}
	w := seen.Snapshot.Watched()
	result.Plan.Samples = w.Samples(append(textsOf(first, record.JSON), f.laterObjects(w, first)...))
	unread := f.unreadField(first, result.Plan.Samples)
	if unread == nil || f.Mode != source.Auto {
		return unread
	}
	return f.planInBrowser(result, w, w.FeedSamples(), unread)
}

// unreadField returns an error that names a field of the profile which these samples cannot give, or nil.
func (f *Finder) unreadField(raws []record.Raw, samples *transform.Samples) error {
	_, _, err := f.Rules.Reader(f.Visit.Address, record.Scheme{}, samples).Read(raws, time.Now())
	return err
}

// laterObjects returns what the page's own calls to the profile's API have brought besides the first batch.
func (f *Finder) laterObjects(w *survey.Watched, first []record.Raw) (objects []string) {
	for _, call := range w.Calls {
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

func rawsOf(records []record.Record) []record.Raw {
	raws := make([]record.Raw, len(records))
	for i, r := range records {
		raws[i] = r.Raw
	}
	return raws
}
