package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

func setSecurityHeaders(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "+
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin") // with no-referrer, our own forms would send Origin: null
	header.Set("Cache-Control", "no-store")
}

var crossOrigin = http.NewCrossOriginProtection()

// admit returns an error if a request must be refused.
func (s *server) admit(r *http.Request, route route) error {
	switch {
	case r.ContentLength > route.bodyLimit():
		return &http.MaxBytesError{Limit: route.bodyLimit()}
	case s.token == "" && !isLoopbackHost(r.Host):
		// This stops DNS rebinding, where a web page points its own host name at 127.0.0.1. If a token is required,
		// any host name is safe, because such a page has neither the token nor the cookie.
		return problem{http.StatusForbidden, "without a token, only localhost and loopback addresses are answered for; to use another name, give serve a --token"}
	case crossOrigin.Check(r) != nil:
		return problem{http.StatusForbidden, "another site's page cannot make this request"}
	}
	if !route.public {
		if err := s.authenticate(r); err != nil {
			return err
		}
	}
	if route.edits && !s.daemon.Edit {
		return s.daemon.EditRefusal()
	}
	return checkQuery(r.URL.RawQuery, route.params)
}

// checkQuery refuses a malformed query and unknown parameters, so that a misspelt filter is not silently ignored.
func checkQuery(query string, allowed []string) error {
	values, err := url.ParseQuery(query)
	if err != nil {
		return problem{http.StatusBadRequest, "the query cannot be read: " + err.Error()}
	}
	for name := range values {
		if allowed != nil && !slices.Contains(allowed, name) {
			return badParameter(name, fmt.Errorf("there is no such parameter; this address takes %s", strings.Join(allowed, ", ")))
		}
	}
	return nil
}

func isLoopbackHost(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	address, err := netip.ParseAddr(name)
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || err == nil && address.IsLoopback()
}
