package fetch

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// urlParts splits an address into three parts: scheme and authority, path, and query.
var urlParts = regexp.MustCompile(`^((?:[a-zA-Z][a-zA-Z0-9+.-]*:)?//[^/?#]*)?([^?#]*)([^#]*)`)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// A target is an HTTP(S) address whose path is kept as it was written.
type target struct {
	url    *url.URL // RawPath is the path as written, even if net/url would escape it differently
	masked *url.URL // see parseMasked
	origin string
}

func parseTarget(address string) (target, error) {
	masked, err := parseMasked(address)
	if err != nil {
		return target{}, hint.Wrap(cause.Unsafe.Errorf("an address cannot be read"), "check the address in a browser")
	}
	return newTarget(masked)
}

// resolve returns where a Location header leads.
func (t target) resolve(location string) (target, error) {
	masked, err := parseMasked(location)
	if err != nil {
		return target{}, hint.Wrap(cause.Server.Errorf("%s redirects to an address that cannot be read", t), "check the address in a browser")
	}
	return newTarget(t.masked.ResolveReference(masked))
}

// parseMasked escapes the percent signs in an address's path, and then parses it. The result's Path is therefore the
// path as written: net/url can neither refuse a stray % nor turn %2F into a slash.
func parseMasked(address string) (*url.URL, error) {
	parts := urlParts.FindStringSubmatch(strings.TrimSpace(address))
	return url.Parse(parts[1] + strings.ReplaceAll(escapeUnsendable(parts[2]), "%", "%25") + escapeUnsendable(parts[3]))
}

func newTarget(masked *url.URL) (target, error) {
	if defaultPorts[masked.Scheme] == "" || masked.Hostname() == "" {
		what := "an address without a scheme or host"
		if masked.Scheme != "" && defaultPorts[masked.Scheme] == "" {
			what = "a " + masked.Scheme + ": address"
		}
		return target{}, hint.Wrap(cause.Unsafe.Errorf("%s is not fetched", what), "only http:// and https:// addresses are followed")
	}
	u := *masked
	u.RawPath = masked.Path
	if path, err := url.PathUnescape(u.RawPath); err == nil {
		u.Path = path
	}
	return target{&u, masked, message.Origin((&url.URL{Scheme: u.Scheme, Host: u.Host}).String())}, nil
}

// String returns the address for use in messages; see [message.PublicPage].
func (t target) String() string {
	return t.origin + t.url.RawPath + message.PublicQuery(t.url.RawQuery)
}

// address returns the full address, including credentials and query.
func (t target) address() string {
	address := (&url.URL{Scheme: t.url.Scheme, User: t.url.User, Host: t.url.Host}).String() + t.url.RawPath
	if t.url.ForceQuery || t.url.RawQuery != "" {
		address += "?" + t.url.RawQuery
	}
	return address
}

// host returns host:port, which is the pacer's key.
func (t target) host() string {
	return net.JoinHostPort(strings.ToLower(t.url.Hostname()), cmp.Or(t.url.Port(), defaultPorts[t.url.Scheme]))
}

func escapeUnsendable(text string) string {
	escaped := make([]byte, 0, len(text))
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}
