package browser

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// A feed follows the calls that bring a list's cards, among the trackers, advertisements and polling of a page.
// It knows them by the caller's test, or else by their coming just before new cards.
type feed struct {
	test func(netcapture.Call) (feeds, broken bool)

	recent    []answered        // since the list last grew
	credit    map[string]int    // by endpoint: how often the list grew after it
	mediaType map[string]string // by endpoint: what it answers when it works
	ignored   map[string]bool   // endpoints that keep their calls open
	proven    bool              // a move has brought calls and then cards
	home      string            // the list's host
	site      string            // the list's registrable domain

	failed  map[string]netcapture.Call // by the batch that was asked for
	asked   map[string]bool
	news    int  // calls that worked and asked for another batch than any before
	spent   bool // a call was made since the pace was last kept
	leftFor bool // the frame has loaded another document since the list last grew
}

type answered struct {
	endpoint, mediaType string
	size                int
}

func newFeed(test func(netcapture.Call) (bool, bool), address string) *feed {
	return &feed{
		test: test, home: host(address), site: message.Site(address), spent: true,
		credit: map[string]int{}, mediaType: map[string]string{}, ignored: map[string]bool{},
		failed: map[string]netcapture.Call{}, asked: map[string]bool{},
	}
}

var (
	variablePart = regexp.MustCompile(`[^/]*\d[^/]*`)
	word         = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[\w.-]+`)
	smallNumber  = regexp.MustCompile(`^(?:[a-z]+[-_]?)?(\d{1,7})(?:\.[a-z]+)?$`)
)

func host(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	name, _, _ := strings.Cut(rest, "/")
	return name
}

func endpoint(call netcapture.Call) string {
	address, _, _ := strings.Cut(call.URL, "?")
	_, path, _ := strings.Cut(address, host(address))
	return call.Method + " " + host(address) + variablePart.ReplaceAllString(path, "*")
}

// batchOf names the batch that a call asks for by the small numbers in it: times, tokens and signatures differ when
// a page asks again. Calls by cursor all get one name, rightly, as a cursor cannot skip a batch.
func batchOf(call netcapture.Call) string {
	name := endpoint(call)
	for _, token := range word.FindAllString(call.URL+" "+string(call.RequestBody), -1) {
		if number := smallNumber.FindStringSubmatch(token); number != nil {
			name += " " + number[1]
		}
	}
	return name
}

func (f *feed) feeds(call netcapture.Call) bool {
	if f.test != nil {
		feeds, _ := f.test(call)
		return feeds
	}
	if f.ignored[endpoint(call)] || call.Kind == netcapture.WebSocket {
		return false
	}
	if !f.proven {
		return f.credit[endpoint(call)] > 0 || message.Site(call.URL) == f.site
	}
	most := 0
	for _, credit := range f.credit {
		most = max(most, credit)
	}
	return 2*f.credit[endpoint(call)] > most
}

// note takes in a call that has ended. A failure counts only once the list has been moved.
func (f *feed) note(call netcapture.Call, moved bool) {
	mediaType, _, _ := strings.Cut(call.Header.Get("Content-Type"), ";")
	broken := call.Failure != "" || call.Status >= 400
	if f.test != nil {
		_, broken = f.test(call)
	} else if usual := f.mediaType[endpoint(call)]; usual != "" && len(call.Body) > 0 && mediaType != usual {
		broken = true
	}
	if !broken && call.Status/100 != 3 {
		f.recent = append(f.recent, answered{endpoint(call), mediaType, len(call.Body)})
	}
	if call.Kind == netcapture.Document && moved && host(call.URL) == f.home && call.Failure == "" {
		f.leftFor = true
	}
	if !f.feeds(call) {
		return
	}
	f.spent = true
	switch batch := batchOf(call); {
	case message.Absent(call.Status) || strings.Contains(strings.ToLower(call.Failure), "abort"): // the end, or given up by the page
	case broken && moved:
		f.failed[batch] = call
	case !broken:
		delete(f.failed, batch)
		if !f.asked[batch] {
			f.asked[batch] = true
			f.news++
		}
	}
}

// grew credits the calls that came before new cards: the largest, and those near it in size.
func (f *feed) grew(moved bool) {
	largest := 0
	for _, a := range f.recent {
		largest = max(largest, a.size)
	}
	credited := map[string]bool{}
	for _, a := range f.recent {
		if 2*a.size > largest && !credited[a.endpoint] {
			credited[a.endpoint] = true
			f.credit[a.endpoint]++
			f.mediaType[a.endpoint] = cmp.Or(f.mediaType[a.endpoint], a.mediaType)
			f.proven = f.proven || moved
		}
	}
	f.recent, f.leftFor = nil, false
}

// failure returns a call of the feed that failed and was not made good.
func (f *feed) failure() (call netcapture.Call, found bool) {
	for batch, failed := range f.failed {
		if !f.feeds(failed) {
			delete(f.failed, batch) // it has since turned out to be something else
		} else if failed.Number > call.Number {
			call, found = failed, true
		}
	}
	return call, found
}

const slowestCall = 45 * time.Second

// awaits reports whether a pending call that started before the moment may still bring cards.
func (f *feed) awaits(pending []netcapture.Call, before time.Time) bool {
	for _, call := range pending {
		known := f.test != nil || f.proven
		relevant := f.feeds(call) || call.Kind == netcapture.Document && host(call.URL) == f.home || !known && !f.ignored[endpoint(call)]
		switch {
		case !relevant || call.Started.After(before):
		case time.Since(call.Started) < slowestCall:
			return true
		case known:
			call.Failure = "no answer in " + slowestCall.String()
			f.failed[batchOf(call)] = call
		default:
			f.ignored[endpoint(call)] = true
		}
	}
	return false
}
