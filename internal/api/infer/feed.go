package infer

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Feed is the series of calls that brings a list's records, and the recipe that would repeat them.
type Feed struct {
	// Recipe starts at Calls[Anchor], the first call that has all the paging leaves.
	// Its request is that of the latest call, secrets included.
	Recipe recipe.Recipe
	Calls  []Observed
	Anchor int
	Form   record.Form

	Rewinds        []recipe.Recipe // guesses at a recipe that starts at the list's first batch, likeliest first
	Sizes          []string        // leaves that may set the page size, likeliest first
	SuspectHeaders []string        // headers that may belong to the session, or may not be needed at all
	Unexplained    []string        // leaves that change from call to call for no reason that was found
	OtherQueries   []string        // what else the page asks of the same endpoint; see [QueryOf]
	Bindings       []bind.Binding
	Covered        int      // how many cards the calls account for
	Head           []string // the cards before the first covered one, which usually came with the page's HTML
	Reasons        []string // the evidence, worded for people

	matcher *matcher
	offsets []int // of each call's first record, if the calls ask for [ranges]
}

// Observed is one call of a feed.
type Observed struct {
	netcapture.Call
	Request message.Request
	Answer  *recipe.Answer
}

func (f *Feed) latestRequest() message.Request { return f.Calls[len(f.Calls)-1].Request }

// Records returns the records of all the feed's calls.
func (f *Feed) Records() (records []string) {
	for i, call := range f.Calls {
		records = append(records, call.Answer.Records[f.repeated(i):]...)
	}
	return records
}

// Raws returns the records of all the feed's calls, in the form in which they are staged.
func (f *Feed) Raws() (raws []record.Raw) {
	for i, call := range f.Calls {
		raws = append(raws, call.Answer.Raws()[f.repeated(i):]...)
	}
	return raws
}

func (f *Feed) mixesQueries() bool {
	first, last := f.Calls[0], f.Calls[len(f.Calls)-1]
	return len(f.Calls) > 1 && MixesQueries(first.Request, f.Recipe.Records, first.Answer, last.Answer.Records)
}

// MixesQueries reports whether the groups of records at a path are the answers to several queries in one request, as
// Algolia sends them, and one of those is not paged, so that a later batch repeats its records. That query is for
// another list, such as a strip of bestsellers.
func MixesQueries(request message.Request, records jsonpath.Path, first *recipe.Answer, later []string) bool {
	groupsAt := records.BeforeWildcard()
	if groupsAt == records {
		return false
	}
	groups := len(first.Get(groupsAt).Array())
	hasQueryForEach := false
	for _, value := range gjson.Parse(request.Body).ForEach {
		hasQueryForEach = hasQueryForEach || groups > 1 && len(value.Array()) == groups && value.Get("0").IsObject()
	}
	isRepeated := func(r string) bool { return slices.Contains(later, r) }
	return hasQueryForEach && slices.ContainsFunc(first.Records, isRepeated)
}

// maxSkippedRecords is how many records a page may leave out, such as adverts, without being said to filter its feed.
const maxSkippedRecords = 2

// IsFilteredByPage reports whether the page shows only some of the feed's records, as when it filters them itself.
// Until the page has ended, the records after the last one on a card may not be drawn yet, and do not count.
func (f *Feed) IsFilteredByPage(ended bool) bool {
	records := f.Records()
	shown, expected := 0, 0
	for i, r := range records {
		if f.matcher.isShown(r) {
			shown++
			expected = i + 1
		}
	}
	if ended {
		expected = len(records)
	}
	if !record.NearlyAll(shown, expected) {
		return true
	}
	// If every card has its record, the records left over were skipped, and not just missed by the matcher.
	allCardsMatched := shown >= len(f.matcher.cards)-len(f.Head)
	return allCardsMatched && expected-shown > maxSkippedRecords
}

// MissingFromHead returns the cards of [Feed.Head] that show none of the records.
func (f *Feed) MissingFromHead(records []string) (missing []string) {
	found := f.matcher.matchAll(records)
	for i, card := range f.Head {
		if !found[i] {
			missing = append(missing, card)
		}
	}
	return missing
}
