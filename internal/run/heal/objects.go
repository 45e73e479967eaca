package heal

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// bareFinder returns a finder that relies on none of the profile's fields, and finds the way on by itself.
func (h *healer) bareFinder(card string) *discover.Finder {
	finder := *h.finder
	finder.Settings = source.Settings{Rules: new(transform.Rules), IgnoreTotal: true}
	finder.Wanted, finder.Link, finder.Key = survey.Wanted{Card: card, Alike: h.site.Alike}, "", nil
	finder.Note = nil // why a way of reading was given up says nothing about the profile
	return &finder
}

// discover looks at the list by the profile's card, and if that finds none, at the page's likeliest list.
func (h *healer) discover(ctx context.Context, adjust func(*discover.Finder)) (finder *discover.Finder, found discover.Result, err error) {
	for _, card := range slices.Compact([]string{h.site.Card, ""}) {
		finder = h.bareFinder(card)
		adjust(finder)
		if found, err = finder.Discover(ctx); !showsNoCards(err) {
			break
		}
	}
	return finder, found, err
}

// showsNoCards reports whether an error may only mean that the card's selector has broken. A page without cards is
// taken for a wall if it has a login form or a CAPTCHA, as the header of a list's page may.
func showsNoCards(err error) bool {
	return survey.IsNoList(err) || cause.Of(err) == cause.Auth || cause.Of(err) == cause.Challenge
}

// checkObjects checks the fields that are paths in the API's objects.
func (h *healer) checkObjects(ctx context.Context) error {
	if !h.finder.Rules.WantsObjects() {
		return nil
	}
	finder, found, err := h.discover(ctx, func(finder *discover.Finder) {
		// A field that is the whole object makes discovery look for the API, and cannot break.
		finder.Rules, _ = transform.Compile(transform.Spec{Fields: []transform.Field{{Name: "object", JSON: jsonpath.Root}}})
	})
	if err != nil {
		return err
	}
	var batches drain.Source = finder.Replay(found.Session, found.Plan, 1)
	if found.Plan.Mode == source.Browser {
		batches = drain.FromPage(source.NewLive(found.Session, finder.Settings, found.Plan))
	}
	defer batches.Close()
	samples, err := h.readObjects(ctx, batches)
	if err != nil {
		return err
	}
	h.addFindings(h.index.Objects(samples))
	return nil
}

func (h *healer) readObjects(ctx context.Context, batches drain.Source) (samples []mend.Sample, _ error) {
	var objects []record.Raw
	for count, position := 0, source.Start; position != source.Nowhere && !hasEnough(count, len(h.listed)); count++ {
		batch, err := batches.Next(ctx, position)
		if err != nil && count == 0 {
			if renewed, _ := batches.Renew(ctx); renewed { // an api section may need the page's tokens first
				batch, err = batches.Next(ctx, position)
			}
		}
		if err != nil && (len(h.listed) == 0 || ctx.Err() != nil) {
			return nil, err
		}
		before := len(objects)
		for _, r := range batch.Records {
			if raw := (record.Raw{JSON: r.Raw.JSON, Base: h.finder.Visit.Address}); raw.JSON != "" && !slices.Contains(objects, raw) {
				objects = append(objects, raw)
			}
		}
		samples, h.listed = h.index.Recognise(h.finder.Visit.Address, objects), nil
		for _, sample := range samples {
			if sample.Known != nil {
				h.listed = append(h.listed, sample.Known)
			}
		}
		if position = batch.Next; batch.Claim == recipe.NoMore || count > 0 && len(objects) == before {
			break
		}
	}
	if len(h.listed) == 0 {
		return nil, errNoKnownRecord
	}
	return samples, nil
}
