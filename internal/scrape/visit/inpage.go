package visit

import (
	"context"
	_ "embed"
	"slices"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// InPage says how to hand a request to a page, so that the page sends it as it sends its own. It is stored with a plan.
type InPage struct {
	Frame       string   `json:"frame,omitempty"` // its address without the query, or "" for the main frame
	Client      Client   `json:"client"`
	Argument    Argument `json:"argument"`
	Credentials bool     `json:"credentials,omitempty"` // cookies also go to an API on another origin
	// Added are the leaves that the page's wrapper writes, such as a signature. They are left out of what it is handed.
	Added []string `json:"added,omitempty"`
}

// Client is what a page's scripts make a call with. The values are the initiator types of the Resource Timing API.
type Client string

// The clients.
const (
	Fetch Client = "fetch"
	XHR   Client = "xmlhttprequest"
)

// Name is the client's name in JavaScript.
func (c Client) Name() string {
	if c == XHR {
		return "XMLHttpRequest"
	}
	return "fetch"
}

// Argument is the form in which a client is given the address. A wrapper often handles only the form that its app uses.
type Argument string

// The forms of an address.
const (
	AsPath    Argument = "path" // without the origin, if that is the frame's own
	AsURL     Argument = "url"
	AsRequest Argument = "request" // a Request object, which only fetch takes
)

// Caller is the frame and the client that have made some of a page's calls.
type Caller struct {
	InPage
	// Wrapped is set if the page's scripts have replaced the client, or a service worker sees its calls.
	Wrapped bool
}

//go:embed js/clients.js
var clientsScript string

// frameClients is what js/clients.js tells of a frame.
type frameClients struct {
	URL              string
	Used             Client // for the calls in question, or "" if the frame has no record of them
	Wrapped          []Client
	HasServiceWorker bool

	frame  browser.Frame
	isMain bool
}

// clientsOfFrames describes each frame that answers. addresses are those of the calls in question.
func (t *Tab) clientsOfFrames(ctx context.Context, addresses []string) ([]frameClients, error) {
	frames, err := t.chrome.Frames(ctx)
	if err != nil {
		return nil, t.Explain(err)
	}
	var described []frameClients
	for i, frame := range frames {
		clients := frameClients{frame: frame, isMain: i == 0}
		// A frame that fails has navigated. If the whole tab is lost, its next command reports that.
		if frame.Run(ctx, clientsScript, append([]string{}, addresses...), &clients) == nil {
			described = append(described, clients)
		}
	}
	return described, ctx.Err()
}

// CallerOf finds out who has made the calls to these addresses. A frame keeps a record of only its first few hundred
// requests. Where no frame has one, the answer is the list's frame, with the client that is wrapped there.
func (t *Tab) CallerOf(ctx context.Context, addresses []string) (Caller, error) {
	frames, err := t.clientsOfFrames(ctx, addresses)
	if err != nil || len(frames) == 0 {
		return Caller{InPage: InPage{Client: Fetch}}, err
	}
	at := slices.IndexFunc(frames, func(f frameClients) bool { return f.Used != "" })
	if at < 0 {
		at = max(0, slices.IndexFunc(frames, func(f frameClients) bool { return f.URL == t.frame }))
	}
	frame := frames[at]
	caller := Caller{InPage: InPage{Client: Fetch}}
	switch {
	case frame.Used != "":
		caller.Client = frame.Used
	case len(frame.Wrapped) > 0:
		caller.Client = frame.Wrapped[0]
	}
	caller.Wrapped = frame.HasServiceWorker || slices.Contains(frame.Wrapped, caller.Client)
	if !frame.isMain {
		caller.Frame = message.Public(frame.URL)
	}
	return caller, nil
}

// findFrame returns the frame that [InPage.Frame] names. The frames of a site's other lists may differ in their paths,
// so failing that, it takes one from the same origin.
func (t *Tab) findFrame(ctx context.Context, address string) (browser.Frame, error) {
	frames, err := t.clientsOfFrames(ctx, nil)
	if err != nil {
		return browser.Frame{}, err
	}
	wantsMain := address == ""
	for _, reduce := range []func(string) string{message.Public, message.Origin} {
		for _, f := range frames {
			if f.isMain == wantsMain && (wantsMain || reduce(f.URL) == reduce(address)) {
				return f.frame, nil
			}
		}
	}
	return browser.Frame{}, cause.Shape.Errorf("the page no longer has the frame that made the list's calls")
}
