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

// SessionIn takes the session from the form fields of a served page. It reports whether the page has all of it,
// apart from the cookies, which the client keeps.
func (r Recipe) SessionIn(page message.Response) (_ Session, isWhole bool) {
	session, leaves, answer := Session{}, leaf.Index(leaf.Of(r.Request)), newAnswer(page)
	for _, address := range r.Session {
		if address == "header.Cookie" {
			continue
		}
		if session[address] = answer.Value(Source("html." + leaves[address].Name)); session[address] == "" {
			return nil, false
		}
	}
	return session, true
}

// Refresh updates the session with the values that a response renews, such as a token that is good for one call.
func (r Recipe) Refresh(session Session, response message.Response) {
	if len(r.Refreshed) == 0 {
		return
	}
	answer, _ := r.open(response, nil) // a refusal may bring a token too
	for _, token := range r.Refreshed {
		if value := token.Take(answer); value != "" {
			session[token.At] = token.AsSent(value)
		}
	}
}

// WithoutSecrets returns the recipe with its session leaves emptied, as it may be stored or shown.
func (r Recipe) WithoutSecrets() Recipe {
	r = r.Clone()
	r.Request = r.withoutSession(r.Request)
	return r
}

func (r Recipe) withoutSession(request message.Request) message.Request {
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

// Whether a request is the recipe's own.
const (
	// Some leaves, such as tracking ids, may differ: this many, or half as many as agree.
	toleratedDifferences = 2
	// A path segment this long may be a cursor. A shorter one names the endpoint.
	minCursorInPathLength = 16
)

// Resembles reports whether the request is the recipe's own, apart from its position, its session and a little noise.
func (r Recipe) Resembles(request message.Request) bool {
	sameMethod := cmp.Or(request.Method, http.MethodGet) == cmp.Or(r.Method, http.MethodGet)
	if !sameMethod || message.Origin(request.URL) != message.Origin(r.URL) {
		return false
	}
	theirs := leaf.Index(leaf.Of(request))
	same, different := 0, 0
	for _, l := range leaf.Flat(leaf.Of(r.Request)) {
		isNumberOrEmpty := strings.Trim(l.Value, "0123456789") == ""
		inPath := leaf.Within(l.Address, "path")
		switch {
		case len(l.Inside) > 0 || strings.HasPrefix(l.Address, "header."): // only innermost values of the URL and body count
		case isNumberOrEmpty: // may be a position, a time or an emptied secret
		case theirs[l.Address].Value == l.Value:
			same++
		case r.IsPaging(l.Address) && (!inPath || len(l.Value) >= minCursorInPathLength): // a cursor is bound to differ
		case inPath, namesOperation(l.Name):
			return false
		default:
			different++
		}
	}
	return different <= max(toleratedDifferences, same/2)
}

// namesOperation reports whether a leaf of this name tells apart the calls that share one address.
func namesOperation(name string) bool {
	switch strings.ToLower(name) {
	case "operationname", "action", "method", "op":
		return true
	}
	return false
}
