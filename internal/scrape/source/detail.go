package source

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Details reads the records' own pages: by plain HTTP, and in Chrome where a script may have to draw a field.
// It learns from each page which fields the server sends. It is safe for concurrent use.
type Details struct {
	noBrowser bool
	note      func(string)

	mu       sync.Mutex
	served   map[string]bool   // fields that some page's HTML has had
	standIns map[string]string // what the HTML has for a field until a script has drawn it
	drawn    bool              // Chrome has shown a field that no HTML has had
	inVain   int               // pages to which it has added nothing
	working  map[string]bool   // endpoints that have answered some page
}

// After so many pages, a field that neither the HTML nor Chrome has shown is taken for one that few records have.
const mostInVain = 3

// NewDetails returns a reader of detail pages. note is told when it turns to the browser.
func NewDetails(mode Mode, note func(string)) *Details {
	return &Details{noBrowser: mode == HTTP, note: note, served: map[string]bool{}, standIns: map[string]string{}, working: map[string]bool{}}
}

// A look is what one way of opening a page has shown.
type look struct {
	record.Record
	found    map[string]string // the texts of the fields that it has
	text     string            // all that it says
	response message.Response
	scripted bool
}

func (l look) has(field string) bool { _, ok := l.found[field]; return ok }

// Probe is for before the first [Details.Read]. A text that is the same on several pages may only stand in for what
// a script brings, and one look in Chrome tells. The answers are kept, so the pages are not asked for twice.
func (d *Details) Probe(ctx context.Context, visit *Visit, addresses []string) {
	if len(addresses) < 2 || d.noBrowser {
		return
	}
	var same map[string]string
	for i, address := range addresses {
		seen, err := d.serve(ctx, visit, address)
		if err != nil {
			return // reading it will tell
		}
		visit.Keep(message.Request{URL: address}, seen.response)
		if i == 0 && seen.scripted {
			same = seen.found
		}
		maps.DeleteFunc(same, func(field, text string) bool { return seen.found[field] != text })
		if len(same) == 0 {
			return
		}
	}
	d.standIns = maps.Clone(same)
	seen, err := d.draw(ctx, visit, addresses[0])
	maps.DeleteFunc(d.standIns, func(field, _ string) bool { return err != nil || !seen.has(field) })
}

// Read returns the detail fields of a record's page.
func (d *Details) Read(ctx context.Context, visit *Visit, subject Subject) (_ record.Record, err error) {
	var seen look
	inChrome := d.isDrawn()
	if !inChrome {
		seen, err = d.serve(ctx, visit, subject.Address)
		d.learn(seen, false)
		kind := cause.Of(err)
		inChrome = err == nil && seen.scripted && len(d.awaited(visit, seen)) > 0 || kind == cause.Challenge || kind == cause.Auth
	}
	if inChrome && !d.noBrowser {
		if seen, err = d.draw(ctx, visit, subject.Address); err == nil {
			d.learn(seen, true)
		}
	}
	if err == nil {
		err = distrust(visit, subject, seen)
	}
	if err == nil {
		err = visit.lostMember(seen.response)
	}
	if err == nil && inChrome && d.noBrowser { // what only a script could show keeps its stored value
		seen.Record = seen.Without(d.awaited(visit, seen))
	}
	return seen.Record, err
}

func (d *Details) isDrawn() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.drawn
}

// awaited returns the fields that a page lacks and a script may yet draw. One that the server sends for other
// records is taken to be one that this record does not have.
func (d *Details) awaited(visit *Visit, seen look) (names []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, field := range visit.Rules.DetailFields() {
		mayLack := d.served[field.Name] || !d.drawn && d.inVain >= mostInVain
		if !seen.has(field.Name) && (!mayLack || field.Required || len(seen.found) == 0 && d.inVain < mostInVain) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (d *Details) learn(seen look, inChrome bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for field := range seen.found {
		if !inChrome {
			d.served[field] = true
		} else if !d.served[field] && !d.drawn {
			d.drawn = true
			d.note("reading the detail pages in the browser: plain HTTP does not show the field " + field)
		}
	}
	if inChrome && !d.drawn {
		d.inVain++
	}
}

func (d *Details) serve(ctx context.Context, visit *Visit, address string) (look, error) {
	response, err := visit.Send(ctx, message.Request{URL: address})
	if err = cmp.Or(err, response.Err()); err != nil {
		return look{}, err
	}
	return d.lookAt(visit, response)
}

func (d *Details) lookAt(visit *Visit, response message.Response) (look, error) {
	seen, raw := look{text: response.Text(), response: response}, record.Raw{Base: response.URL}
	switch {
	case jsonpath.Valid(seen.text):
		raw.JSON = strings.TrimSpace(seen.text)
	case response.Download():
		return seen, cause.Refused.Errorf("%s is not a page but %s", message.Public(response.URL), cmp.Or(response.MediaType(), "a download"))
	default:
		page, err := dom.Parse(seen.text, response.URL)
		if err != nil {
			return seen, cause.TooLarge.Errorf("%s: %w", message.Public(response.URL), err)
		}
		raw.HTML, raw.Base = cards.Markup(page.Root()), page.Base()
		raw.JSON = `{"scripts":` + payload.Scripts(raw.HTML) + `}`
		seen.text, seen.scripted = dom.Text(page.Root()), page.Scripted()
	}
	seen.Record, seen.found = visit.Rules.Detail(raw, time.Now())
	maps.DeleteFunc(seen.found, func(field, text string) bool { standIn, is := d.standIns[field]; return is && text == standIn })
	return seen, nil
}

func (d *Details) draw(ctx context.Context, visit *Visit, address string) (seen look, err error) {
	screen, err := visit.load(ctx, address)
	if err != nil {
		return seen, err
	}
	defer screen.Close()
	var problem error
	document, err := screen.await(ctx, func(frames []browser.Page) bool {
		if len(frames) == 0 {
			return false
		}
		seen, problem = d.lookAt(visit, message.Response{URL: frames[0].URL, Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}, Body: []byte(frames[0].HTML)})
		return len(d.awaited(visit, seen)) == 0
	})
	switch {
	case err != nil && !errors.Is(err, browser.ErrNeverShown):
		return seen, err
	case document != nil && document.Status >= 400:
		return seen, infer.Response(*document).Err()
	}
	if call := d.failedCall(screen.early, seen, err != nil); call != nil {
		return seen, screen.explain(&browser.CallError{Call: *call})
	}
	return seen, problem
}

// failedCall returns a call that may have been meant to bring a field, in place of which the page now shows nothing,
// or an apology. One that has never worked is taken for a broken widget, as long as no field is lacking.
func (d *Details) failedCall(calls []netcapture.Call, seen look, lacking bool) *netcapture.Call {
	d.mu.Lock()
	defer d.mu.Unlock()
	failed := map[string]netcapture.Call{}
	for _, call := range calls {
		switch endpoint := infer.Endpoint(call); {
		case call.Kind != netcapture.XHR:
		case call.Failure == "" && call.Status/100 == 2 && len(call.Body) > 0:
			d.working[endpoint] = true
			delete(failed, endpoint) // the page has tried again
		case call.Failure == "" && call.Status < 500 && call.Status != http.StatusTooManyRequests:
		case d.working[endpoint] && call.Status != 0 || lacking && (d.working[endpoint] || message.Origin(call.URL) == message.Origin(seen.response.URL)):
			failed[endpoint] = call
		}
	}
	for _, call := range failed {
		return &call
	}
	return nil
}
