package visit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// A Sender sends a recipe's requests: by plain HTTP, which a [Session] does itself, or from inside the list's page.
type Sender interface {
	// Send sends a request, with no second try. If the session has kept a response for it, it returns that instead.
	Send(context.Context, message.Request) (message.Response, error)
}

// Sender returns the session's sender for plain HTTP if inPage is nil, and else the one that uses the session's page.
func (s *Session) Sender(inPage *InPage) Sender {
	if inPage == nil {
		return s
	}
	s.Visit.trail.setSignatures(inPage.Added)
	return pageSender{s, *inPage}
}

// A sendingPage is the tab from which a visit sends requests, if it has one. The visit closes the tab when it opens
// another or ends.
type sendingPage struct {
	mu    sync.Mutex // held for the whole of a request
	owner *Session   // whose tokens are from this tab
	tab   *Tab
	frame browser.Frame
	api   string // the only origin that the page is handed requests for, since a wrapper may add its token to any
}

func (p *sendingPage) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeTab()
}

func (p *sendingPage) closeTab() {
	if p.tab != nil {
		p.tab.Close()
	}
	p.owner, p.tab = nil, nil
}

// SendFrom makes a tab the session's page, from which it sends requests to an API. Unless that fails, the visit
// will close the tab.
func (s *Session) SendFrom(ctx context.Context, tab *Tab, inPage InPage, api string) error {
	frame, err := tab.findFrame(ctx, inPage.Frame)
	if err != nil {
		return err
	}
	page := s.Visit.page
	page.mu.Lock()
	defer page.mu.Unlock()
	page.closeTab()
	page.owner, page.tab, page.frame, page.api = s, tab, frame, message.Origin(api)
	return nil
}

// HasPage reports whether the session has a page to send from. It loses one that crashes, hangs or navigates.
func (s *Session) HasPage() bool {
	page := s.Visit.page
	page.mu.Lock()
	defer page.mu.Unlock()
	return page.owner == s
}

// A pageSender sends requests from inside a session's page. It does so as the carrier for the session's HTTP client,
// which therefore sees to robots.txt, the pace, redirects and the limits, as it does for plain requests.
type pageSender struct {
	session *Session
	inPage  InPage
}

func (p pageSender) Send(ctx context.Context, request message.Request) (message.Response, error) {
	carrier := &pageCarrier{pageSender: p, isOurs: p.isSameRequest}
	return carrier.send(ctx, request)
}

// isSameRequest reports whether a request on the network is the one that the page was handed, with the wrapper's additions.
func (p pageSender) isSameRequest(handed, sent message.Request) bool {
	sent = leaf.Without(sent, p.inPage.Added)
	isLeftOutOrChanged := len(leaf.Written(sent, handed)) > 0
	sent.Headers = nil // Chrome adds headers of its own
	return isSameEndpoint(handed, sent) && !isLeftOutOrChanged && len(leaf.Written(handed, sent)) == 0
}

func isSameEndpoint(a, b message.Request) bool {
	return a.Method == b.Method && message.Public(a.URL) == message.Public(b.URL)
}

// ProbeWrapper sends a request from the session's page, and returns the leaves that the page wrote into it on the way.
func (s *Session) ProbeWrapper(ctx context.Context, inPage InPage, request message.Request) (added []string, _ message.Response, _ error) {
	carrier := &pageCarrier{pageSender: pageSender{s, inPage}, isOurs: isSameEndpoint}
	response, err := carrier.send(ctx, request)
	if len(carrier.firstHop) == 0 {
		return nil, response, err
	}
	writtenInto := func(call netcapture.Call) []string {
		return leaf.Written(withoutBrowserHeaders(request), withoutBrowserHeaders(infer.Request(call)))
	}
	// The page may have called the same endpoint meanwhile. The call that is most like the request is ours.
	ours := slices.MinFunc(carrier.firstHop, func(a, b netcapture.Call) int { return len(writtenInto(a)) - len(writtenInto(b)) })
	return writtenInto(ours), response, err
}

// browserHeaders are those that Chrome writes, and no script can.
var browserHeaders = []string{"header.Cookie", "header.Origin", "header.Referer", "header.User-Agent", "header.Accept-Encoding"}

func withoutBrowserHeaders(request message.Request) message.Request {
	return leaf.Without(request, browserHeaders)
}

// A pageCarrier hands one request to the page, and then each redirect that the HTTP client follows.
type pageCarrier struct {
	pageSender
	isOurs func(handed, sent message.Request) bool

	firstHop []netcapture.Call // the calls that the page made of the request, before any redirect
	failure  error             // has a cause of its own, where the HTTP client would blame the network
}

var errNoPage = cause.Browser.Errorf("the page that sends the list's calls is closed")

func (c *pageCarrier) send(ctx context.Context, request message.Request) (message.Response, error) {
	return c.session.sendBy(ctx, request, func(client *fetch.Client) (message.Response, error) {
		page := c.session.Visit.page
		page.mu.Lock()
		defer page.mu.Unlock()
		if page.owner != c.session {
			return message.Response{}, errNoPage
		}
		response, err := client.DoVia(ctx, c.carry, page.api, request)
		if c.failure != nil {
			err = cmp.Or(ctx.Err(), c.failure)
		}
		return response, err
	})
}

// carry is a [fetch.Carrier].
func (c *pageCarrier) carry(ctx context.Context, request message.Request) (message.Response, error) {
	visit, page := c.session.Visit, c.session.Visit.page
	if page.tab == nil { // it was lost with the hop before
		c.failure = errNoPage
		return message.Response{}, c.failure
	}
	handed := leaf.Without(withoutBrowserHeaders(request), c.inPage.Added)
	e := &exchange{tab: page.tab, isOurs: func(sent message.Request) bool { return c.isOurs(handed, sent) }}
	pageErr := e.run(ctx, page.frame, c.inPage, handed)
	if pageErr != nil || e.stopped != nil {
		page.closeTab() // or its scripts might send the request later, out of turn
	}
	if c.firstHop == nil {
		c.firstHop = e.ended
	}
	switch {
	case ctx.Err() != nil:
		return message.Response{}, ctx.Err()
	case e.stopped != nil:
		c.failure = e.stopped
	case pageErr != nil && !e.hasWholeAnswer():
		c.failure = cause.Browser.Errorf("%w", pageErr)
	case len(e.ended) == 0:
		c.failure = cause.Refused.Errorf("the page's %s did not send the request for %s as it was given", c.inPage.Client.Name(), message.PublicPage(handed.URL))
	default:
		answer := e.ended[len(e.ended)-1]
		return infer.Response(answer), visit.failureOf(answer)
	}
	return message.Response{}, c.failure
}

// failureOf returns why a call has no whole answer, or nil.
func (v *Visit) failureOf(call netcapture.Call) error {
	switch call.Failure {
	case "":
		return nil
	case message.BodyTooLarge:
		return fetch.ErrTooLarge
	}
	return cmp.Or(v.proxy.refusal(), errors.New(call.Failure))
}
