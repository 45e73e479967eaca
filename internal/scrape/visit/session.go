package visit

import (
	"context"
	"fmt"
	"sync"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Session is what a site has handed out to one visitor: cookies, tokens, and answers that are yet to be used.
// It is never stored. Its methods are safe for concurrent use.
type Session struct {
	Visit *Visit
	// Tokens are the secret values that a recipe needs. They are nil until someone has fetched them from the page.
	Tokens recipe.Session

	mu         sync.Mutex
	client     *fetch.Client // holds the cookies
	trustedAPI string        // an origin that gets the profile's headers, as the list's own does
	prefetched map[string]message.Response
}

// NewSession returns a session with no cookies but those of the login.
func (v *Visit) NewSession() *Session {
	s := &Session{Visit: v, client: v.client.Fresh(), trustedAPI: v.namedAPI}
	v.trail.addSession(s)
	return s
}

// WithoutCookies returns a session that shares this one's tokens, and has none of the cookies that the site has set.
func (s *Session) WithoutCookies() *Session {
	other := s.Visit.NewSession()
	s.mu.Lock()
	defer s.mu.Unlock()
	other.Tokens, other.trustedAPI = s.Tokens, s.trustedAPI
	return other
}

// Restart gives the session new tokens, and drops the cookies and answers that went with the old ones.
func (s *Session) Restart(tokens recipe.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Tokens, s.client, s.prefetched = tokens, s.client.Fresh(), nil
}

// Keep saves a response for the next time that its request is sent. Discovery looks at a list's first batches,
// and this spares the site from serving them twice.
func (s *Session) Keep(request message.Request, response message.Response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.prefetched == nil {
		s.prefetched = map[string]message.Response{}
	}
	s.prefetched[Fingerprint(request)] = response
}

// Send sends a request by plain HTTP, with no second try. If a response was kept for the request, it returns that instead.
func (s *Session) Send(ctx context.Context, request message.Request) (message.Response, error) {
	return s.sendBy(ctx, request, func(client *fetch.Client) (message.Response, error) { return client.Do(ctx, s.withHeaders(request)) })
}

// sendBy returns the response that was kept for a request, or else the one that send gets with the session's client.
func (s *Session) sendBy(ctx context.Context, request message.Request, send func(*fetch.Client) (message.Response, error)) (response message.Response, err error) {
	s.mu.Lock()
	client, wasKept := s.client, false
	if len(s.prefetched) > 0 {
		response, wasKept = s.prefetched[Fingerprint(request)]
		delete(s.prefetched, Fingerprint(request))
	}
	s.mu.Unlock()
	if wasKept {
		return response, nil
	}
	s.Visit.begin(Asking)
	response, err = send(client)
	if ctx.Err() == nil {
		s.Visit.trail.add(request, response, err)
	}
	return response, err
}

// LoginCookies returns the login's cookies for an address, as the value of a Cookie header.
func (v *Visit) LoginCookies(address string) string { return v.client.LoginCookies(address) }

// Fingerprint is the same for two requests only if they are the same.
func Fingerprint(r message.Request) string { return fmt.Sprint(r.Method, r.URL, r.Headers, r.Body) }
