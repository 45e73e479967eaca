// Package infer works out from a page's network calls which of them feeds its list, and how that call is paginated.
// Start with [Best]. It sends nothing, so what it finds is only a candidate, which the caller has to prove.
//
// It goes by values. The feed is the call whose records appear on the cards. A leaf (one value in a request, see
// package leaf) takes part in paging if its changes from call to call can be explained, as a counter or as a value
// carried over from the previous answer. Names only break ties, and pick the totals and flags that check a result.
package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/prefer"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Evidence is what was seen of a page.
type Evidence struct {
	Address string
	Calls   []netcapture.Call
	Layout  cards.Layout
	// Cards holds the fields of each card as JSON, in page order. Without cards, as for a HAR file,
	// the call with the longest list is taken.
	Cards []string
	Total int // the number of records that the page states, or 0
}

// Best returns the feed that accounts for the most cards, or nil.
func Best(evidence Evidence) *Feed {
	matcher := newMatcher(evidence.Cards)
	var best *Feed
	for _, calls := range groupByEndpoint(evidence.Calls) {
		for _, reading := range candidateReadings(calls, evidence, matcher) {
			feed := newFeed(calls, reading, matcher)
			isUsable := feed != nil && !feed.mixesQueries() && !feed.isOnlyHead()
			if isUsable && (best == nil || feed.betterThan(best)) {
				best = feed
			}
		}
	}
	if best != nil {
		best.inferRecipe(evidence)
	}
	return best
}

// minCardsCovered is how many cards a feed must account for, if the page has that many.
// A call that matches a single card is more likely to be that card's details.
const minCardsCovered = 2

func (f *Feed) isInPageState() bool {
	call := f.Calls[0]
	// An answer in JSON may have a key named state too.
	return call.Kind == netcapture.Document && f.Recipe.Records.Within(payload.State) && payload.HTML.Get(call.Answer.Document()).Exists()
}

// isOnlyHead reports whether the feed is a page's state that has just the first batch. However large that batch is,
// it must not outrank the call that brings the others.
func (f *Feed) isOnlyHead() bool {
	return f.isInPageState() && f.matcher.hasCards() && !record.NearlyAll(f.Covered, len(f.matcher.cards))
}

// betterThan decides which of two feeds is taken. The first difference counts.
func (f *Feed) betterThan(other *Feed) bool {
	// A page may embed its first batch, but only a script's call leads to the later ones.
	fromScript := func(f *Feed) bool { return f.Calls[0].Kind != netcapture.Document }
	// A script's call is best read as JSON, and a page as cards.
	inUsualForm := func(f *Feed) bool { return (f.Form == record.JSON) == fromScript(f) }
	recordLength := func(f *Feed) int { return len(f.Calls[0].Answer.Records[0]) }
	// A page's state is full of menus and settings. With no cards to check by, it is the last resort.
	isGuessInState := func(f *Feed) bool { return f.isInPageState() && !f.matcher.hasCards() }
	return cmp.Or(
		prefer.True(!isGuessInState(f), !isGuessInState(other)),
		prefer.More(f.Covered, other.Covered),
		prefer.True(fromScript(f), fromScript(other)),
		prefer.True(inUsualForm(f), inUsualForm(other)),
		prefer.True(!f.isInPageState(), !other.isInPageState()),
		prefer.True(!f.Recipe.Records.HasAnyKey(), !other.Recipe.Records.HasAnyKey()),
		prefer.More(recordLength(f), recordLength(other)),
	) < 0
}

// newFeed collects the calls in which the reading finds records of the cards. It returns nil if they cover too few.
func newFeed(calls []netcapture.Call, reading recipe.Reading, matcher *matcher) *Feed {
	feed := &Feed{Recipe: recipe.Recipe{Reading: reading}, Form: reading.Form(), matcher: matcher}
	covered := map[int]bool{}
	var readable []Observed
	for _, call := range calls {
		answer, err := reading.Open(Response(call))
		if err != nil {
			continue
		}
		observed := Observed{call, Request(call), answer}
		readable = append(readable, observed)
		before := len(covered)
		maps.Copy(covered, matcher.matchAll(answer.Records))
		// An empty batch is kept because it may hand on a cursor. A repeated or unrelated batch is left out.
		emptyLaterBatch := len(answer.Records) == 0 && len(feed.Calls) > 0
		if len(covered) > before || emptyLaterBatch {
			feed.Calls = append(feed.Calls, observed)
		}
	}
	feed.Covered = len(covered)
	if feed.Covered == 0 || feed.Covered < min(minCardsCovered, len(matcher.cards)) {
		return nil
	}
	feed.setAsideOtherQueries(readable)
	firstCovered := slices.Min(slices.Collect(maps.Keys(covered)))
	if matcher.hasCards() {
		feed.Head = append(feed.Head, matcher.cards[:firstCovered]...)
	}
	return feed
}

// inferRecipe fills in everything beyond where the records are. Each step builds on those before it.
func (f *Feed) inferRecipe(evidence Evidence) {
	f.Recipe.Request = f.latestRequest()
	if f.Form == record.JSON {
		f.shapeRecords()
	}
	where := string(cmp.Or(f.Recipe.Records, "its HTML"))
	if f.matcher.hasCards() {
		f.addReason("the records in %s are on %d of the %d cards", where, f.Covered, len(evidence.Cards))
	} else {
		f.addReason("%s holds the longest list: %d records", where, f.Covered)
	}
	f.findPaging()
	f.findSignals(evidence.Total)
	if f.Form == record.JSON {
		f.findFacet()
		f.findSpill()
	}
	f.findSession()
	f.findRewinds()
	f.widenToAllGroups()
}

func (f *Feed) addReason(format string, args ...any) {
	f.Reasons = append(f.Reasons, fmt.Sprintf(format, args...))
}
