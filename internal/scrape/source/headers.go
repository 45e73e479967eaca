package source

import (
	"maps"
	"net"
	"net/url"

	"golang.org/x/net/publicsuffix"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Trust lets the profile's headers go to the origin of an API that the profile names, as they do to the list's own.
func (v *Visit) Trust(api string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.api = message.Origin(api)
}

// TrustFound is Trust for an API that discovery has found, if that is under the list's own domain: a stranger's
// widget may show the same records.
func (v *Visit) TrustFound(api string) {
	if domainOf(api) == domainOf(v.Address) {
		v.Trust(api)
	}
}

func domainOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil && net.ParseIP(parsed.Hostname()) == nil {
		return domain
	}
	return parsed.Hostname()
}

// headersFor returns the profile's headers, if they may go to an address.
func (v *Visit) headersFor(address string) map[string]string {
	if len(v.Headers) == 0 {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if origin := message.Origin(address); origin != message.Origin(v.Address) && origin != v.api {
		return nil
	}
	return v.Headers
}

func (v *Visit) withHeaders(request message.Request) message.Request {
	headers := v.headersFor(request.URL)
	if headers == nil {
		return request
	}
	own := request.Headers
	request.Headers = map[string]string{}
	maps.Copy(request.Headers, own)
	maps.Copy(request.Headers, headers)
	return request
}
