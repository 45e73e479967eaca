package visit

import (
	"cmp"
	"context"
	_ "embed"
	"net/url"
	"slices"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

//go:embed js/send.js
var sendScript string

// An exchange is one request that is handed to a page, and the calls that the page makes of it. There may be several,
// as when a wrapper refreshes its token and tries again. Their answers are taken from the network and not from the
// page, so they have the bytes and headers that discovery saw.
type exchange struct {
	tab    *Tab
	isOurs func(sent message.Request) bool

	started  int               // how many calls the page has made of the request
	ended    []netcapture.Call // those of them that have ended
	reported int               // how many of those the pacer has been told of
	stopped  error             // why the request may not be sent, or not again
}

// A callGate lets an exchange decide on a call that the page is about to make.
type callGate struct {
	questions chan callQuestion
	closed    chan struct{}
}

type callQuestion struct {
	call    netcapture.Call
	allowed chan bool
}

// allowsCall is the tab's [browser.TabOptions.AllowCall]. Outside an exchange, the page makes what calls it likes.
func (t *Tab) allowsCall(call netcapture.Call) bool {
	gate := t.gate.Load()
	if gate == nil {
		return true
	}
	question := callQuestion{call, make(chan bool, 1)}
	select {
	case gate.questions <- question:
		return <-question.allowed
	case <-gate.closed:
		return true
	}
}

// run hands the request over, and returns when the page is done with it. After an error, the page is unfit for use.
func (e *exchange) run(ctx context.Context, frame browser.Frame, inPage InPage, request message.Request) error {
	chrome := e.tab.chrome
	e.stopped = e.tab.visit.noteCalls(ctx, chrome.Calls())
	err := e.whileGated(ctx, func() error {
		return frame.Run(ctx, sendScript, map[string]any{
			"client": inPage.Client, "argument": inPage.Argument, "credentials": inPage.Credentials, "maxBytes": fetch.MaxBody,
			"method": request.Method, "url": request.URL, "headers": request.Headers, "body": []byte(request.Body),
		}, new(any))
	})
	e.collect(ctx, chrome.Calls())
	for err == nil && len(e.ended) < e.started { // Chrome may report the end of a call after the page has seen it
		var calls []netcapture.Call
		calls, err = chrome.AwaitCalls(ctx)
		e.collect(ctx, calls)
	}
	return e.tab.Explain(err)
}

// whileGated runs work, and meanwhile decides on each call that the page is about to make.
func (e *exchange) whileGated(ctx context.Context, work func() error) error {
	gate := &callGate{make(chan callQuestion), make(chan struct{})}
	e.tab.gate.Store(gate)
	defer close(gate.closed)
	done := make(chan error)
	go func() { done <- work() }()
	for {
		select {
		case question := <-gate.questions:
			question.allowed <- e.allows(ctx, question.call)
		case err := <-done:
			return err
		}
	}
}

// allows keeps Chrome from following a redirect of the request, which is for the HTTP client to check and follow.
// It holds a call of the request to robots.txt as the wrapper has written it, and a repeated one to the pace.
func (e *exchange) allows(ctx context.Context, call netcapture.Call) bool {
	e.collect(ctx, e.tab.chrome.Calls())
	if slices.ContainsFunc(e.ended, func(earlier netcapture.Call) bool { return redirectsTo(earlier, call.URL) }) {
		return false
	}
	if !e.isOurs(infer.Request(call)) {
		return true
	}
	visit := e.tab.visit
	e.stopped = cmp.Or(e.stopped, visit.noteCalls(ctx, e.ended[e.reported:]), visit.client.Allow(ctx, call.URL))
	e.reported = len(e.ended)
	if e.stopped == nil && e.started > 0 {
		e.stopped = visit.client.Wait(ctx, call.URL)
	}
	if e.stopped != nil {
		return false
	}
	e.started++
	return true
}

// collect keeps the calls that were made of the request, and notes the others as any of the page's own.
func (e *exchange) collect(ctx context.Context, calls []netcapture.Call) {
	for _, call := range calls {
		if e.isOurs(infer.Request(call)) {
			e.ended = append(e.ended, call)
		} else {
			e.stopped = cmp.Or(e.stopped, e.tab.visit.noteCalls(ctx, []netcapture.Call{call}))
		}
	}
}

// hasWholeAnswer reports whether the page's latest call of the request has been answered in full.
func (e *exchange) hasWholeAnswer() bool {
	return len(e.ended) > 0 && len(e.ended) >= e.started && e.ended[len(e.ended)-1].Failure == ""
}

// redirectsTo reports whether a call's answer sends the browser on to an address. Chrome escapes a Location in its
// own way, so the query is not compared.
func redirectsTo(call netcapture.Call, address string) bool {
	from, err := url.Parse(call.URL)
	if err != nil || call.Status/100 != 3 || call.Header.Get("Location") == "" {
		return false
	}
	to, toErr := from.Parse(call.Header.Get("Location"))
	asked, askedErr := url.Parse(address)
	if toErr != nil || askedErr != nil {
		return true // a redirect that cannot be read might lead anywhere
	}
	return message.Origin(to.String()) == message.Origin(address) && cmp.Or(to.Path, "/") == asked.Path
}
