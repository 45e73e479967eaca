package discover

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// codesTried is how many codes a lookup is proved with. Three show that the separator between them holds.
const codesTried = 3

// addLookups gives a plan the ways to get the names for codes that discovery has not seen. Where no way can be
// proved, the rows have only the names that the page has fetched, and a warning counts the others.
func (t *trial) addLookups(ctx context.Context, plan *source.Plan, w *survey.Watched) error {
	for _, lookup := range t.Rules.LookupsInUse(plan.Samples) {
		proved, err := t.proveLookup(ctx, lookup, *plan, w)
		if err == nil {
			plan.Lookups = append(plan.Lookups, proved)
		} else if drain.InterruptsRun(ctx, err) {
			return err
		} else {
			t.note("%s has only the names that the page has fetched: %v", lookup.Field, err)
		}
	}
	// Names that no two cards share are of use only if they can be asked for, and not at a request for each record.
	for _, lookup := range plan.Samples.UnsharedLookups(t.Rules.OnlyOnCards(plan.Samples), w.Answers) {
		proved, err := t.proveLookup(ctx, lookup, *plan, w)
		if drain.InterruptsRun(ctx, err) {
			return err
		}
		if takesOneCode := proved.Slot.At != "" && proved.Slot.Separator == ""; err == nil && !takesOneCode {
			plan.Lookups, plan.Samples = append(plan.Lookups, proved), plan.Samples.WithLookup(lookup)
		}
	}
	return nil
}

// proveLookup returns the way to ask for a lookup's names, once that has brought the same names as the page got.
// The call may use the feed's session, and has none of its own.
func (t *trial) proveLookup(ctx context.Context, lookup *bind.Lookup, plan source.Plan, w *survey.Watched) (recipe.Lookup, error) {
	found, ok := t.feed.FindLookupCall(lookup, w.Calls)
	switch {
	case !ok:
		return recipe.Lookup{}, errors.New("nothing explains how it asks for them")
	case found.Call == nil:
		return found.Lookup, nil
	}
	if err := objectionToCall(found.Example, found.Call.Request); err != nil {
		return recipe.Lookup{}, err
	}
	feed := plan.Recipe
	isUnavailable := func(address string) bool {
		return !slices.Contains(feed.Session, address) || message.Origin(found.Call.URL) != message.Origin(feed.URL)
	}
	if slices.ContainsFunc(found.Call.Session, isUnavailable) || len(feed.Refreshed) > 0 {
		return recipe.Lookup{}, errors.New("its call for them takes a token of its own")
	}
	found.Call = new(withoutSecrets(*found.Call, found.SuspectHeaders, slices.DeleteFunc(slices.Clone(found.SuspectHeaders), isUnavailable)))

	codes := slices.Sorted(maps.Keys(lookup.Names))
	codes = codes[:min(len(codes), codesTried)]
	fromScratch := found.Lookup
	fromScratch.Known = nil
	names, err := source.Retry(ctx, func() (map[string]string, error) {
		return source.NewNames(t.session, plan.InPage, fromScratch).Of(ctx, codes)
	})
	if err == nil && slices.ContainsFunc(codes, func(code string) bool { return names[code] != lookup.Names[code] }) {
		err = errors.New("a replay of its call for them brought other names")
	}
	return found.Lookup, err
}
