package source

import (
	"context"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Visit is the way to one list, and what is known about it only in memory: its session.
type Visit struct {
	Access
	Address string
	Route   *route.Route
	Client  *fetch.Client
	Chrome  *Seat
	Moves   Moves
	Rules   *transform.Rules
	Media   bool // the list needs its images
	Session recipe.Session

	mu        sync.Mutex
	kept      map[string]message.Response
	api       string // an origin; see [Visit.Trust]
	forwarder *route.Forwarder
	trail     trail
	wasMember atomic.Bool
}

// Moves is what a profile says about moving a list on in the browser.
type Moves struct {
	Click      string
	ScrollOnly bool
}

// Close stops what the visit started.
func (v *Visit) Close() {
	if v.forwarder != nil {
		v.forwarder.Close()
	}
}

// Keep saves a response for the next time that its request is sent, so that discovery costs the site no request twice.
func (v *Visit) Keep(request message.Request, response message.Response) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.kept == nil {
		v.kept = map[string]message.Response{}
	}
	v.kept[keyOf(request)] = response
}

// Forget drops the kept responses and the cookies that the site has set.
func (v *Visit) Forget() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.kept, v.Client = nil, v.Client.Fresh()
}

// Send sends a request once, or returns the response that was kept for it.
func (v *Visit) Send(ctx context.Context, request message.Request) (response message.Response, err error) {
	v.mu.Lock()
	client, isKept := v.Client, false
	if len(v.kept) > 0 {
		response, isKept = v.kept[keyOf(request)]
		delete(v.kept, keyOf(request))
	}
	v.mu.Unlock()
	if isKept {
		return response, nil
	}
	response, err = client.Do(ctx, v.withHeaders(request))
	if ctx.Err() == nil {
		v.trail.add(request, response, err)
	}
	return response, err
}

func keyOf(r message.Request) string { return fmt.Sprint(r.Method, r.URL, r.Headers, r.Body) }

// proxy is the way for Chrome to take the visit's route, or nil if it may go directly.
func (v *Visit) proxy(ctx context.Context) (_ *url.URL, err error) {
	if v.Route.Direct(ctx) {
		return nil, nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.forwarder == nil {
		if v.forwarder, err = v.Route.Forward(); err != nil {
			return nil, err
		}
	}
	address, err := url.Parse(v.forwarder.Address)
	if err != nil {
		return nil, err
	}
	address.User = url.UserPassword(v.forwarder.User, v.forwarder.Password)
	return address, nil
}
