package capture

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Analyse finds the likeliest list in the recorded calls that are wanted. It sends nothing, and so proves nothing.
func Analyse(calls []netcapture.Call, wanted func(netcapture.Call) bool) *Capture {
	c := &Capture{Calls: calls}
	var background, pages []netcapture.Call
	for _, call := range calls {
		if call.Status == http.StatusNotModified && len(call.Body) > 0 {
			call.Status = http.StatusOK // the body is the one that the browser had kept
		}
		switch {
		case call.Kind == netcapture.Other || !wanted(call):
		case call.Kind == netcapture.Document:
			pages = append(pages, call)
		default:
			background = append(background, call)
		}
	}
	c.Address = pageOf(calls, nil)
	feeds := slices.Concat(feedsIn(background, c.Address), feedsIn(pages, c.Address))
	if len(feeds) == 0 {
		c.Why = whyNoList(calls, wanted)
		return c
	}
	slices.SortStableFunc(feeds, func(a, b *infer.Feed) int { return cmp.Or(rank(b)-rank(a), b.Covered-a.Covered) })
	feed := feeds[0]
	c.HasList = true
	c.Address = pageOf(calls, feed)
	c.noteFeed(feed)
	if err := discover.Objection(feed); err != nil {
		c.Why = err.Error()
		return c
	}
	switch first := feed.Calls[0]; {
	case hasNextLink(feed):
		c.proposeChain(feed, pages)
	case first.Kind == netcapture.Document && !feed.Recipe.Paged():
		c.Why = "the only list is in the HTML of a page, and no call or link leads on from it"
		c.Feeding = nil
	default:
		c.propose(feed)
		c.Rivals = rivalsOf(feeds)
	}
	return c
}

func whyNoList(calls []netcapture.Call, wanted func(netcapture.Call) bool) string {
	switch {
	case len(calls) > 0 && !slices.ContainsFunc(calls, wanted):
		return "no call matches --match"
	case len(calls) > 0 && !slices.ContainsFunc(calls, hasBody):
		return "no answer has a body; a HAR file must be exported with its content"
	}
	return "no answer holds a list of records"
}

func hasBody(call netcapture.Call) bool { return len(call.Body) > 0 }

// feedsIn returns the longest list of each endpoint.
func feedsIn(calls []netcapture.Call, address string) (feeds []*infer.Feed) {
	byEndpoint := map[string][]netcapture.Call{}
	for _, call := range calls {
		endpoint := infer.Endpoint(call)
		byEndpoint[endpoint] = append(byEndpoint[endpoint], call)
	}
	for _, endpoint := range slices.Sorted(maps.Keys(byEndpoint)) {
		if feed := infer.Best(infer.Evidence{Address: address, Calls: byEndpoint[endpoint]}); feed != nil {
			feeds = append(feeds, feed)
		}
	}
	return feeds
}

// A feed's rank counts before its length, because the longest answer is often a table of countries or of translations.
// Each weight outweighs all those below it.
const (
	rankPaged          = 4 // the calls were seen to page
	rankNextLink       = 2
	rankBackgroundCall = 1 // it is not a page of HTML
)

func rank(feed *infer.Feed) (points int) {
	if feed.Recipe.Paged() {
		points += rankPaged
	}
	if hasNextLink(feed) {
		points += rankNextLink
	}
	if feed.Calls[0].Kind != netcapture.Document {
		points += rankBackgroundCall
	}
	return points
}

func hasNextLink(feed *infer.Feed) bool {
	first := feed.Calls[0]
	return first.Kind == netcapture.Document && first.Method == http.MethodGet && first.Answer.Value(recipe.HTMLNext) != ""
}

// rivalsOf returns the addresses of the feeds that lost to the first by their length alone.
// The user is told of them, since the longest list may be one of advertisements.
func rivalsOf(feeds []*infer.Feed) (addresses []string) {
	const maxRivals = 3
	for _, feed := range feeds[1:min(len(feeds), 1+maxRivals)] {
		if rank(feed) == rank(feeds[0]) {
			addresses = append(addresses, message.Public(feed.Calls[0].URL))
		}
	}
	return addresses
}

// pageOf returns the address of the page that made the feed's calls: the recorded page that the first call names as
// its Referer, else the last page that was loaded before that call, else the Referer. With no feed, it is the first page.
func pageOf(calls []netcapture.Call, feed *infer.Feed) (address string) {
	var referer string
	if feed != nil {
		referer = feed.Calls[0].RequestHeader.Get("Referer")
	}
	for _, call := range calls {
		wasShown := call.Status < http.StatusMultipleChoices || call.Status == http.StatusNotModified
		if call.Kind != netcapture.Document || !wasShown {
			continue
		}
		if feed == nil || call.URL == referer || call.Number == feed.Calls[0].Number {
			return call.URL
		}
		if destination := call.RequestHeader.Get("Sec-Fetch-Dest"); call.Number < feed.Calls[0].Number && destination != "iframe" {
			address = call.URL
		}
	}
	return cmp.Or(address, referer)
}
