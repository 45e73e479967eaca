package discover

import (
	"context"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Sample is what would be taken from a list.
type Sample struct {
	Plan    source.Plan
	Card    string
	Records []record.Record // of the first batch
	Next    string          // the address of the next page or batch, if it has one of its own
	Total   int
}

// Inspect discovers a list and reads its first batch.
func (f *Finder) Inspect(ctx context.Context) (Sample, error) {
	plan, err := f.Discover(ctx)
	if err != nil {
		return Sample{}, err
	}
	sample := Sample{Plan: plan, Card: plan.Card()}
	var batch source.Batch
	if plan.Mode == source.Browser {
		live := source.NewLive(f.Visit, plan)
		defer live.Close()
		batch, err = live.Next(ctx, source.Start)
	} else {
		replay := f.Replay(plan, 1)
		defer replay.Close()
		if batch, err = first(ctx, replay); err == nil && batch.Claim != recipe.NoMore {
			sample.Next = replay.Address(batch.Next)
		}
	}
	sample.Records, sample.Total = batch.Records, batch.Extent.Records
	return sample, err
}

// Where a saved page is taken to be from if nobody says. The domain is reserved, and so nobody's.
const nowhere = "https://saved.invalid/"

// InspectSaved reads a saved page, with no request. If it has no list, the sample may still have its next link.
func InspectSaved(name string, response message.Response) (Sample, error) {
	if response.URL == "" {
		response.URL = nowhere
	}
	served, err := Parse(response)
	if err != nil {
		advice := "save the page as HTML, once it shows the list"
		if cause.Of(err) == cause.TooLarge {
			advice = hint.Of(err)
		}
		return Sample{}, hint.Wrap(cause.Of(err).Errorf("%s", strings.Replace(err.Error(), message.Public(response.URL), name, 1)), advice)
	}
	if canonical, ok := served.page.Find("link[rel=canonical][href^=http]").Attr("href"); ok && response.URL == nowhere {
		response.URL = canonical
		return InspectSaved(name, response)
	}
	sample := Sample{Next: pager.Next(served.page)}
	readings, _ := served.Readings("", true)
	for _, reading := range readings {
		r := Chain(response.URL, "", reading)
		if batch, err := r.Read(recipe.Position{}, response); err == nil && len(batch.Records) > 0 {
			sample.Plan = source.Plan{Mode: source.HTTP, Why: "the records are in the HTML", Scheme: record.Choose(batch.Records, batch.Form, nil, false)}
			sample.Records, _ = sample.Plan.Scheme.Identify(batch.Records, batch.Form)
			sample.Total = batch.Extent.Records
			if reading.Cards != nil {
				sample.Card = reading.Cards.Card
			}
			return sample, nil
		}
	}
	return sample, hint.Wrap(fmt.Errorf("%w", &source.NoListError{Address: name}), "if a script draws the list, inspect its address in place of the file")
}
