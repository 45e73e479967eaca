package browser

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// A feed keeps track of the calls that bring a list's cards, among the trackers, adverts and polling of a page.
// It recognises them by [ListOptions.Feeds], or else by their coming just before new cards.
type feed struct {
	classify   func(netcapture.Call) (feeds, broken bool) // nil if the feed must guess
	host, site string                                     // of the list's address

	// The evidence for the guess. The maps are by endpoint.
	recent     []answer          // since the list last grew
	credit     map[string]int    // how often the list grew after a call to the endpoint
	mediaType  map[string]string // what the endpoint answers when it works
	longPolled map[string]bool   // the endpoint keeps its calls open, and is not waited for
	// outlastsMoves is set for an endpoint whose call was long open when the list was moved.
	outlastsMoves map[string]bool
	proven        bool // a move has brought calls and then cards

	// What the feed's calls have done. The maps are by the name of the batch.
	failed  map[string]netcapture.Call // and has not been fetched since
	fetched map[string]bool
	answers int // that worked, with every repeat

	calledSincePace bool // a call was made since [ListOptions.Pace] was last called
	navigated       bool // another document was loaded since the list last grew
}

// An answer is what the guess needs to know of a call that worked.
type answer struct {
	endpoint, mediaType string
	size                int
}

func newFeed(classify func(netcapture.Call) (bool, bool), address string) *feed {
	return &feed{
		classify: classify, host: hostOf(address), site: message.Site(address), calledSincePace: true,
		credit: map[string]int{}, mediaType: map[string]string{}, longPolled: map[string]bool{},
		failed: map[string]netcapture.Call{}, fetched: map[string]bool{}, outlastsMoves: map[string]bool{},
	}
}

var (
	segmentWithDigit = regexp.MustCompile(`[^/]*\d[^/]*`)
	token            = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[\w.-]+`)
	// smallNumber matches "3", "page-3" and "3.json", but no timestamp.
	smallNumber = regexp.MustCompile(`^(?:[a-z]+[-_]?)?(\d{1,7})(?:\.[a-z]+)?$`)
)

func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// endpointOf is what the repeats of a call have in common: the method, the host, and the path without its numbers.
// Long words in the path are kept, though they may be tokens: if two different calls were taken for repeats,
// the second would count as polling and not be waited for.
func endpointOf(call netcapture.Call) string {
	address, _, _ := strings.Cut(call.URL, "?")
	host := hostOf(address)
	_, path, _ := strings.Cut(address, host)
	return call.Method + " " + host + segmentWithDigit.ReplaceAllString(path, "*")
}

// batchOf names the batch that a call asks for by the small numbers in the call, because timestamps, tokens and
// signatures change when a page asks again. All calls by cursor get the same name, which does no harm:
// a cursor cannot skip a batch, so any later success makes up for a failure.
func batchOf(call netcapture.Call) string {
	name := endpointOf(call)
	for _, text := range token.FindAllString(call.URL+" "+string(call.RequestBody), -1) {
		if number := smallNumber.FindStringSubmatch(text); number != nil {
			name += " " + number[1]
		}
	}
	return name
}

// includes reports whether a call is one of those that bring the cards.
func (f *feed) includes(call netcapture.Call) bool {
	if f.classify != nil {
		feeds, _ := f.classify(call)
		return feeds
	}
	endpoint := endpointOf(call)
	if f.longPolled[endpoint] || call.Kind == netcapture.WebSocket {
		return false
	}
	if !f.proven {
		return f.credit[endpoint] > 0 || message.Site(call.URL) == f.site
	}
	best := 0
	for _, credit := range f.credit {
		best = max(best, credit)
	}
	return rivals(f.credit[endpoint], best)
}

// rivals reports whether a value is more than half of the highest. A list may be fed by two endpoints that come
// close to each other, while a tracker that happens to come before new cards stays far behind.
func rivals(value, highest int) bool { return 2*value > highest }

// add takes in a call that has ended. A failure counts only once the list has been moved.
func (f *feed) add(call netcapture.Call, hasMoved bool) {
	mediaType, _, _ := strings.Cut(call.Header.Get("Content-Type"), ";")
	broken := f.isBroken(call, mediaType)
	isRedirect := call.Status >= http.StatusMultipleChoices && call.Status < http.StatusBadRequest
	if !broken && !isRedirect {
		f.recent = append(f.recent, answer{endpointOf(call), mediaType, len(call.Body)})
	}
	if hasMoved && f.isOwnDocument(call) && call.Failure == "" {
		f.navigated = true
	}
	if !f.includes(call) {
		return
	}
	f.calledSincePace = true
	abortedByPage := strings.Contains(strings.ToLower(call.Failure), "abort")
	switch batch := batchOf(call); {
	case message.IsAbsent(call.Status) || abortedByPage: // no failure: many lists end with a 404
	case broken && hasMoved:
		f.failed[batch] = call
	case !broken:
		delete(f.failed, batch)
		f.fetched[batch] = true
		f.answers++
	}
}

func (f *feed) isBroken(call netcapture.Call, mediaType string) bool {
	if f.classify != nil {
		_, broken := f.classify(call)
		return broken
	}
	usual := f.mediaType[endpointOf(call)]
	changedType := usual != "" && len(call.Body) > 0 && mediaType != usual // such as an error page in place of JSON
	return call.Failure != "" || call.Status >= http.StatusBadRequest || changedType
}

func (f *feed) isOwnDocument(call netcapture.Call) bool {
	return call.Kind == netcapture.Document && hostOf(call.URL) == f.host
}

// batches is the number of different batches that have been fetched.
func (f *feed) batches() int { return len(f.fetched) }

// creditRecent is called when the list has grown. It credits the calls that came before the new cards:
// the largest, and those that rival it in size.
func (f *feed) creditRecent(hasMoved bool) {
	largest := 0
	for _, a := range f.recent {
		largest = max(largest, a.size)
	}
	credited := map[string]bool{}
	for _, a := range f.recent {
		if rivals(a.size, largest) && !credited[a.endpoint] {
			credited[a.endpoint] = true
			f.credit[a.endpoint]++
			f.mediaType[a.endpoint] = cmp.Or(f.mediaType[a.endpoint], a.mediaType)
			f.proven = f.proven || hasMoved
		}
	}
	f.recent, f.navigated = nil, false
}

// failure returns the latest call of the feed that failed, and whose batch has not been fetched since.
func (f *feed) failure() (call netcapture.Call, found bool) {
	for batch, failed := range f.failed {
		if !f.includes(failed) {
			delete(f.failed, batch) // the call has since turned out not to be the feed's
		} else if failed.Number > call.Number {
			call, found = failed, true
		}
	}
	return call, found
}

// callTimeout is longer than the 30 seconds after which most gateways give up on a slow server.
const callTimeout = 45 * time.Second

// awaits reports whether a pending call that started by the given time may still bring cards.
// A call that has timed out counts as failed, or as long polling while the feed's endpoint is unknown.
func (f *feed) awaits(pending []netcapture.Call, startedBy time.Time) bool {
	known := f.classify != nil || f.proven
	for _, call := range pending {
		mayFeed := !known && !f.longPolled[endpointOf(call)]
		relevant := mayFeed || f.includes(call) || f.isOwnDocument(call)
		switch {
		case !relevant || call.Started.After(startedBy):
		case silenceOf(call) > minPatience && f.isOpenStream(call): // it holds up no move, only the end of the list
		case time.Since(call.Started) < callTimeout:
			return true
		case known:
			call.Failure = "no answer in " + callTimeout.String()
			f.failed[batchOf(call)] = call
		default:
			f.longPolled[endpointOf(call)] = true
		}
	}
	return false
}
