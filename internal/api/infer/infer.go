// Package infer reads off a page's calls which of them feeds its list, and how that call pages.
// Start with [Best]. It sends nothing, so what it finds is a candidate, which package discover proves.
//
// Values decide: the feed is the call whose records are on the cards, and a leaf pages if its changes can be
// explained. Names only break ties, and pick the totals and flags that check a result.
package infer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Evidence is what was seen of a page.
type Evidence struct {
	Address string
	Calls   []netcapture.Call
	Layout  cards.Layout
	Cards   []string // the fields of each card, in order. With none, as in a HAR file, the longest list is taken.
	Total   int      // as the page states it
}

// Feed is the call that feeds a list.
type Feed struct {
	// Recipe starts at Calls[Anchor], the first call that has all its paging leaves.
	// Its request is the latest one, secrets included.
	Recipe recipe.Recipe
	Calls  []Observed
	Anchor int
	Form   record.Form

	Rewinds     []recipe.Recipe // guesses that start at the list's first batch, likeliest first
	Sizes       []string        // leaves that may be the batch size, likeliest first
	Opaque      []string        // headers that may be session, or may not be needed at all
	Unexplained []string        // leaves that change and that nothing accounts for
	Bindings    []record.Binding
	Covered     int      // how many cards the calls account for
	Head        []string // the cards before the first of those
	Reasons     []string // the evidence, for people

	cards *matcher
}

// Observed is one call of a feed.
type Observed struct {
	netcapture.Call
	Request message.Request
	Answer  *recipe.Answer
}

// Best returns the feed that accounts for the most cards, or nil.
func Best(evidence Evidence) *Feed {
	matcher := newMatcher(evidence.Cards)
	byEndpoint := map[string][]netcapture.Call{}
	var endpoints []string
	for _, call := range evidence.Calls {
		if call.Failure != "" || call.Status/100 != 2 {
			continue
		}
		key := Endpoint(call)
		if byEndpoint[key] == nil {
			endpoints = append(endpoints, key)
		}
		byEndpoint[key] = append(byEndpoint[key], call)
	}
	var best *Feed
	for _, key := range endpoints {
		for _, reading := range readingsOf(byEndpoint[key], evidence, matcher) {
			if feed := gather(byEndpoint[key], reading, evidence, matcher); feed != nil && (best == nil || feed.beats(best)) {
				best = feed
			}
		}
	}
	if best != nil {
		best.complete(evidence)
	}
	return best
}

var variableSegment = regexp.MustCompile(`/(?:[^/]*\d[^/]*|[^/]{20,})`)

// Endpoint is what the calls of one feed have in common, whatever they page by.
func Endpoint(call netcapture.Call) string {
	origin := message.Origin(call.URL)
	path := strings.TrimPrefix(message.Public(call.URL), origin)
	return fmt.Sprintf("%s %s %s%s", call.Kind, call.Method, origin, variableSegment.ReplaceAllString(path, "/*"))
}

// beats prefers more cards; then a call to the page that held them too; then fuller records.
func (f *Feed) beats(other *Feed) bool {
	rank := func(f *Feed) []int {
		first := f.Calls[0]
		isCall, isJSON := oneIf(first.Kind != netcapture.Document), oneIf(f.Form == record.JSON)
		return []int{f.Covered, isCall, isJSON * isCall, 1 - isJSON, len(first.Answer.Records[0])}
	}
	return slices.Compare(rank(f), rank(other)) > 0
}

// oneIf makes a fact part of a rank.
func oneIf(fact bool) int {
	if fact {
		return 1
	}
	return 0
}

// gather collects the calls that the reading finds the cards' records in.
func gather(calls []netcapture.Call, reading recipe.Reading, evidence Evidence, matcher *matcher) *Feed {
	feed := &Feed{Recipe: recipe.Recipe{Reading: reading}, Form: reading.Form(), cards: matcher}
	covered := map[int]bool{}
	for _, call := range calls {
		answer, err := reading.Open(Response(call))
		if err != nil {
			continue
		}
		before := len(covered)
		maps.Copy(covered, matcher.matchAll(answer.Records))
		// An empty batch is a link in the chain; a repeated or unrelated one is not.
		if len(covered) > before || len(answer.Records) == 0 && len(feed.Calls) > 0 {
			feed.Calls = append(feed.Calls, Observed{call, Request(call), answer})
		}
	}
	feed.Covered = len(covered)
	if feed.Covered < min(2, max(1, len(evidence.Cards))) {
		return nil
	}
	for i, card := range evidence.Cards {
		if covered[i] {
			break
		}
		feed.Head = append(feed.Head, card)
	}
	return feed
}

func (f *Feed) complete(evidence Evidence) {
	f.Recipe.Request = f.Calls[len(f.Calls)-1].Request
	if f.Form == record.JSON {
		f.shapeRecords()
	}
	where := string(cmp.Or(f.Recipe.Records, "its HTML"))
	if len(evidence.Cards) > 0 {
		f.reason("the records in %s are on %d of the %d cards", where, f.Covered, len(evidence.Cards))
	} else {
		f.reason("%s holds the longest list: %d records", where, f.Covered)
	}
	f.explainPaging()
	f.findSignals(evidence.Total)
	f.findSession()
	f.findRewinds()
	f.allowForGroups()
}

func (f *Feed) reason(format string, args ...any) {
	f.Reasons = append(f.Reasons, fmt.Sprintf(format, args...))
}

// Records returns the records of all the feed's calls.
func (f *Feed) Records() (records []string) {
	for _, call := range f.Calls {
		records = append(records, call.Answer.Records...)
	}
	return records
}

// Raws returns the same as they are staged.
func (f *Feed) Raws() (raws []record.Raw) {
	for _, call := range f.Calls {
		raws = append(raws, call.Answer.Raws()...)
	}
	return raws
}

// Sifted reports whether the page shows only some of the feed's records, as when it filters them itself. Unless it has
// shown all that it will, only the records before the last one on a card can tell.
func (f *Feed) Sifted(ended bool) bool {
	records, shown, passed := f.Records(), 0, 0
	for i, r := range records {
		if f.cards.match(r) >= 0 {
			shown++
			passed = i + 1
		}
	}
	if ended {
		passed = len(records)
	}
	return !record.NearlyAll(shown, passed) || shown >= len(f.cards.cards)-len(f.Head) && passed-shown > 2
}

// Missing returns the cards of the head that are not among the records.
func (f *Feed) Missing(records []string) (missing []string) {
	found := f.cards.matchAll(records)
	for i, card := range f.Head {
		if !found[i] {
			missing = append(missing, card)
		}
	}
	return missing
}

// Response is the answer of a call.
func Response(call netcapture.Call) message.Response {
	return message.Response{URL: call.URL, Status: call.Status, Header: call.Header, Body: call.Body}
}

// The browser's own headers, and those that would make an answer conditional or unreadable.
var droppedHeader = regexp.MustCompile(`(?i)^(:|sec-|if-|proxy-|accept-encoding$|user-agent$|content-length$|host$|connection$|te$|` +
	`priority$|dnt$|cache-control$|pragma$|upgrade-insecure-requests$)`)

// Request is the request of a call, as it would be sent again.
func Request(call netcapture.Call) message.Request {
	request := message.Request{Method: call.Method, URL: call.URL, Body: string(call.RequestBody), Headers: map[string]string{}}
	for name, values := range call.RequestHeader {
		switch {
		case droppedHeader.MatchString(name):
		case name == "Cookie":
			request.Headers[name] = strings.Join(values, "; ")
		default:
			request.Headers[name] = strings.Join(values, ", ")
		}
	}
	return request
}
