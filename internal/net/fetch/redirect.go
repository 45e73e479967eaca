package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const maxRedirects = 20

var errRedirectLoop = fmt.Errorf("redirects more than %d times", maxRedirects)

// A policy is what differs between fetching a page, a file and robots.txt.
type policy struct {
	admit func(context.Context, target) error // returns when a request may leave
	read  func(*http.Response) ([]byte, error)
	// cookieOrigin, if set, is the only origin that is sent cookies.
	cookieOrigin string
}

// A hop is one request in a chain of redirects.
type hop struct {
	method string
	to     target
	header http.Header
	body   string
}

func (c *Client) follow(ctx context.Context, request message.Request, policy policy) (message.Response, error) {
	first, err := parseTarget(request.URL)
	if err != nil {
		return message.Response{}, err
	}
	current := hop{cmp.Or(strings.ToUpper(request.Method), http.MethodGet), first, replayableHeaders(request), request.Body}
	address := request.URL
	for range maxRedirects + 1 {
		if err := policy.admit(ctx, current.to); err != nil {
			return message.Response{}, err
		}
		endWait := waiting.For(ctx, "an answer from "+current.to.String())
		response, err := c.send(ctx, current, policy)
		endWait(err != nil || response.Status >= http.StatusTooManyRequests)
		if err != nil {
			return message.Response{}, err
		}
		location := redirectLocation(response.Status, response.Header)
		if location == "" {
			response.URL = address
			return response, nil
		}
		to, err := current.to.resolve(location)
		if err != nil {
			return message.Response{}, err
		}
		if current, err = current.redirected(response.Status, to); err != nil {
			return message.Response{}, err
		}
		address = to.address()
	}
	return message.Response{}, hint.Wrap(cause.Server.Errorf("%s %w", first, errRedirectLoop),
		"open the address in a browser; the site may want a login or a consent first")
}

// redirectLocation returns a redirect's Location, or "" if the response is not a redirect.
func redirectLocation(status int, header http.Header) string {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return header.Get("Location")
	}
	return ""
}

// redirected returns the hop that follows a redirect. Headers that are dropped on leaving an origin stay dropped, even
// if a later redirect returns to it.
func (h hop) redirected(status int, to target) (hop, error) {
	next := hop{h.method, to, h.header.Clone(), h.body}
	// As in a browser, 303 turns any method but HEAD into GET, and 301 and 302 do so only for POST.
	seeOther := status == http.StatusSeeOther && h.method != http.MethodHead
	movedPost := status <= http.StatusFound && h.method == http.MethodPost
	if seeOther || movedPost {
		next.method, next.body = http.MethodGet, ""
		for _, name := range []string{"Content-Type", "Content-Encoding", "Content-Language", "Content-Location"} {
			next.header.Del(name)
		}
	}
	if to.origin != h.to.origin {
		// The body may hold a token, so it must not go to another origin. Dropping it would change the request, and
		// might fetch the first batch again.
		if next.body != "" {
			return hop{}, hint.Wrap(cause.Refused.Errorf("%s redirects to %s, and a request's body is not sent to another origin", h.to, to),
				"if you trust that address, write it as the url of the profile's api section")
		}
		// Any other header may be a token too.
		for name := range next.header {
			if name != "Accept" && name != "Accept-Language" {
				delete(next.header, name)
			}
		}
	}
	return next, nil
}
