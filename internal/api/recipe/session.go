package recipe

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Session holds the values of a recipe's session leaves, by address. It is never stored.
type Session map[string]string

// SessionOf takes the session from a request that the page made.
func (r Recipe) SessionOf(request message.Request) Session {
	session, leaves := Session{}, leaf.Index(leaf.Of(request))
	for _, address := range r.Session {
		if l, ok := leaves[address]; ok {
			session[address] = l.Value
		}
	}
	return session
}

// Refresh puts into the session the values that a response hands on, such as a token that is good for one call.
func (r Recipe) Refresh(session Session, response message.Response) {
	if len(r.Refreshed) == 0 {
		return
	}
	answer, _ := r.open(response) // a refusal may bring a token too
	for _, token := range r.Refreshed {
		if value := token.Take(answer); value != "" {
			session[token.At] = value
		}
	}
}

// WithoutSecrets returns the recipe with its session leaves blank, as it may be stored or shown.
func (r Recipe) WithoutSecrets() Recipe {
	r = r.Clone()
	r.Request = r.blank(r.Request)
	return r
}

func (r Recipe) blank(request message.Request) message.Request {
	if len(r.Session) == 0 {
		return request
	}
	for address := range r.SessionOf(request) {
		// Neither can fail, as the leaf is there.
		if strings.HasPrefix(address, "header.") {
			request, _ = leaf.Remove(request, address)
		} else {
			request, _ = leaf.Set(request, address, "")
		}
	}
	return request
}

// Resembles reports whether the request is the recipe's own, but for its position, its session and a little noise.
func (r Recipe) Resembles(request message.Request) bool {
	if cmp.Or(request.Method, http.MethodGet) != cmp.Or(r.Method, http.MethodGet) || message.Origin(request.URL) != message.Origin(r.URL) {
		return false
	}
	theirs, own := leaf.Index(leaf.Of(request)), leaf.Flat(leaf.Of(r.Request))
	same, different := 0, 0
	for _, l := range own {
		isNumber := strings.Trim(l.Value, "0123456789") == ""
		switch {
		case len(l.Inside) > 0 || strings.HasPrefix(l.Address, "header."):
		case isNumber: // a position, a time or a blank; under a next address, pages may be numbered anywhere
		case theirs[l.Address].Value == l.Value:
			same++
		case r.Moves(l.Address) && (!leaf.Within(l.Address, "path") || len(l.Value) > 15):
		case leaf.Within(l.Address, "path"), namesOperation(l.Name):
			return false
		default:
			different++
		}
	}
	return different <= max(2, same/2)
}

// namesOperation reports whether a leaf of this name tells apart the calls that share one address.
func namesOperation(name string) bool {
	switch strings.ToLower(name) {
	case "operationname", "action", "method", "op":
		return true
	}
	return false
}
