package visit

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Tab is a page of the site in Chrome. It keeps the site's pace, and gives the browser's errors their causes.
type Tab struct {
	// Calls are those that the page has made while it was awaited, and that no [List] has handed over yet.
	Calls []netcapture.Call

	visit   *Visit
	chrome  *browser.Tab
	release func(crashed bool)
	crashed bool
	gate    atomic.Pointer[callGate] // that of the latest exchange, if there has been one
	frame   string                   // the address of the frame with the list, once that is known
}

// Images says whether a tab loads images, fonts and media.
type Images bool

// Most lists show without their images, and load faster so.
const (
	SkipImages Images = false
	LoadImages Images = true
)

// Open opens an address in a new tab, which starts with the login and none of the session's other cookies.
// The caller must close the tab.
func (s *Session) Open(ctx context.Context, address string, images Images) (*Tab, error) {
	v := s.Visit
	v.page.close() // a site may end the session of one page when it serves another
	if err := v.client.Allow(ctx, address); err != nil {
		return nil, err
	}
	proxy, err := v.proxy.address(ctx)
	if err != nil {
		return nil, err
	}
	options := browser.TabOptions{Proxy: proxy, Allow: v.client.Allow, Media: bool(images), Storage: login.ForPage(v.Login, v.Address), Headers: s.headersFor}
	var paceErr error
	t := &Tab{visit: v}
	options.AllowCall = t.allowsCall
	v.begin(AwaitingChrome)
	t.chrome, t.release, err = v.seat.Open(ctx, address, options, func() error {
		v.begin(Asking)
		paceErr = v.client.Wait(ctx, address)
		return paceErr
	})
	if paceErr != nil {
		return nil, paceErr
	}
	if err == nil {
		v.begin(Watching)
	}
	err = t.Explain(err)
	if cause.Of(err) == cause.Machine && ctx.Err() == nil { // no cause is known, so the page did not load
		err = v.unreachable(err)
	}
	return t, err
}

// Close closes the tab.
func (t *Tab) Close() { t.release(t.crashed) }

// TakeSteps takes the profile's steps, on a page that has just been opened.
func (t *Tab) TakeSteps(ctx context.Context) (err error) {
	v := t.visit
	if len(v.Steps) == 0 {
		return nil
	}
	t.Calls, err = t.chrome.Perform(ctx, v.Steps, func(ctx context.Context) error { return v.client.Wait(ctx, v.Address) })
	if _, stepFailed := errors.AsType[*browser.StepError](err); !stepFailed {
		return t.Explain(err)
	}
	if err := v.noteCalls(ctx, t.Calls); err != nil {
		return err
	}
	// On an error page no step can work, and the page's status says more than the step's failure.
	if at := slices.IndexFunc(t.Calls, loadsPage); at >= 0 && t.Calls[at].Status >= http.StatusBadRequest {
		return infer.Response(t.Calls[at]).Err()
	}
	return hint.Wrap(cause.Step.Errorf("%w", err), "try it with "+hint.Headed+" to watch the steps")
}

// Perform takes further steps on a page that shows its list, and returns the calls that they cause.
func (t *Tab) Perform(ctx context.Context, steps []browser.Step) ([]netcapture.Call, error) {
	v := t.visit
	calls, err := t.chrome.Perform(ctx, steps, func(ctx context.Context) error { return v.client.Wait(ctx, v.Address) })
	if _, stepFailed := errors.AsType[*browser.StepError](err); stepFailed {
		err = cause.Step.Errorf("%w", err)
	}
	return calls, cmp.Or(v.noteCalls(ctx, calls), t.Explain(err))
}

// loadsPage reports whether a call has brought a page or a frame, and not just a redirect to one.
func loadsPage(call netcapture.Call) bool {
	return call.Kind == netcapture.Document && call.Status/100 != 3
}

// Await is [browser.Tab.Await]. It also returns the call that brought the main frame, or nil if none was seen.
func (t *Tab) Await(ctx context.Context, found func([]browser.Page) bool) (document *netcapture.Call, err error) {
	return t.awaitBy(ctx, t.chrome.Await, found)
}

// AwaitSettled is to [browser.Tab.AwaitSettled] what [Tab.Await] is to [browser.Tab.Await].
func (t *Tab) AwaitSettled(ctx context.Context, found func([]browser.Page) bool) (document *netcapture.Call, err error) {
	return t.awaitBy(ctx, t.chrome.AwaitSettled, found)
}

type awaiter func(context.Context, func([]browser.Page) bool) error

func (t *Tab) awaitBy(ctx context.Context, await awaiter, found func([]browser.Page) bool) (document *netcapture.Call, err error) {
	err = await(ctx, func(frames []browser.Page) bool {
		t.Calls = append(t.Calls, t.chrome.Calls()...)
		for _, call := range t.Calls {
			isMainFrame := len(frames) > 0 && call.URL == frames[0].URL
			if loadsPage(call) && (document == nil || isMainFrame) {
				document = &call
			}
		}
		return found(frames)
	})
	return document, cmp.Or(t.visit.noteCalls(ctx, t.Calls), t.Explain(err))
}

// Frames returns what the tab shows now, the main frame first.
func (t *Tab) Frames(ctx context.Context) ([]browser.Page, error) {
	frames, err := t.chrome.Pages(ctx)
	return frames, t.Explain(err)
}

// Photograph is [browser.Tab.Photograph]. It waits for the site's pace, since scrolling may make the page call its server.
func (t *Tab) Photograph(ctx context.Context, heightFor func([]browser.Page) int) (browser.Photo, error) {
	if err := t.visit.client.Wait(ctx, t.visit.Address); err != nil {
		return browser.Photo{}, err
	}
	photo, err := t.chrome.Photograph(ctx, heightFor)
	return photo, t.Explain(err)
}

// WithCookies returns a request that the page has made, with the values that its cookies have now.
// The site may have replaced some in its answer.
func (t *Tab) WithCookies(ctx context.Context, request message.Request) (message.Request, error) {
	if request.Headers["Cookie"] == "" {
		return request, nil
	}
	cookies, err := t.chrome.Cookies(ctx, request.URL)
	if err != nil {
		return request, t.Explain(err)
	}
	values := map[string][]string{}
	for _, cookie := range cookies {
		values[cookie.Name] = append(values[cookie.Name], cookie.Value)
	}
	pairs := strings.Split(request.Headers["Cookie"], "; ")
	for i, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		if len(values[name]) == 1 { // of two cookies with one name, there is no telling which is meant
			pairs[i] = name + "=" + values[name][0]
		}
	}
	request = request.Clone()
	request.Headers["Cookie"] = strings.Join(pairs, "; ")
	return request, nil
}

// Explain gives an error of package browser its cause.
func (t *Tab) Explain(err error) error {
	failed, isCall := errors.AsType[*browser.CallError](err)
	switch {
	case err == nil, errors.Is(err, io.EOF), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, browser.ErrLost):
		t.crashed = true
		return cause.Browser.Errorf("%w", err)
	case isCall && failed.Call.Failure != "":
		return t.visit.unreachable(err)
	case isCall && failed.Call.Status >= http.StatusBadRequest:
		return infer.Response(failed.Call).Err()
	case isCall:
		return infer.Response(failed.Call).NotTheList("in a call of the page")
	case errors.Is(err, browser.ErrListGone):
		return cause.Shape.Errorf("%w", err)
	}
	return err
}

// unreachable explains a request of Chrome's that got no answer: by the proxy or the rule against private addresses
// if either has stopped one, and else by the network.
func (v *Visit) unreachable(err error) error {
	failure := cause.Network.Errorf("%w", err)
	if strings.Contains(err.Error(), unknownAuthority) {
		failure = hint.Wrap(failure, addAuthorityHint)
	}
	return cmp.Or(v.proxy.refusal(), failure)
}

const (
	// unknownAuthority is Chrome's error for a certificate whose chain ends in none of its roots.
	unknownAuthority = "net::ERR_CERT_AUTHORITY_INVALID"
	addAuthorityHint = "Chrome does not read SSL_CERT_FILE; give it the site's certificate authority on Linux with " +
		"mkdir -p ~/.pki/nssdb && certutil -d sql:$HOME/.pki/nssdb -A -t C,, -n site -i ca.pem, and elsewhere in the system's trust store"
)

// noteCalls adds the page's own calls to the trail, and tells the pacer of them, so that a 429 slows pagedrain too.
func (v *Visit) noteCalls(ctx context.Context, calls []netcapture.Call) error {
	for _, call := range calls {
		if call.Kind == netcapture.WebSocket {
			continue
		}
		var failure error
		if call.Failure != "" {
			failure = errors.New(call.Failure)
		}
		v.trail.add(infer.Request(call), infer.Response(call), failure)
		if err := v.client.Observe(ctx, infer.Response(call)); err != nil {
			return err
		}
	}
	return nil
}
