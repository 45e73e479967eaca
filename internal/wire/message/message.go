// Package message holds HTTP requests and responses as plain data, and reads what they say.
// It sends nothing; package fetch does.
package message

import (
	"bytes"
	"maps"
	"mime"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/net/publicsuffix"
)

// Request is what to send. Its address and body are kept byte for byte.
type Request struct {
	Method  string            `json:"method,omitempty" yaml:"method,omitempty"` // GET if empty
	URL     string            `json:"url" yaml:"url"`
	Headers map[string]string `json:"headers,omitempty" yaml:"headers,omitempty"` // by canonical name
	Body    string            `json:"body,omitempty" yaml:"body,omitempty"`
}

// Clone returns a copy whose headers can be written to.
func (r Request) Clone() Request {
	headers := make(map[string]string, len(r.Headers)+1)
	maps.Copy(headers, r.Headers)
	r.Headers = headers
	return r
}

// Response is a whole answer.
type Response struct {
	URL    string // after redirects
	Status int
	Header http.Header
	Body   []byte // decompressed, in the charset that the server used
}

// MediaType is the content type without its parameters, in lower case.
func (r Response) MediaType() string {
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Text is the body as UTF-8. The charset is that of the byte-order mark, else the header, else a meta element.
func (r Response) Text() string {
	contentType := r.Header.Get("Content-Type")
	encoding, name, certain := charset.DetermineEncoding(r.Body, contentType)
	// A guess rests on the first kilobyte only, and text in another charset is hardly ever valid UTF-8.
	if (name == "utf-8" || !certain && name != "iso-2022-jp") && utf8.Valid(r.Body) {
		return string(bytes.TrimPrefix(r.Body, []byte("\ufeff")))
	}
	if !certain && name == "windows-1252" { // which is what is assumed for want of a sign
		encoding, _ = charset.Lookup(charsetOfWhole(r.Body))
	}
	text, err := encoding.NewDecoder().Bytes(r.Body)
	if err != nil {
		text = r.Body
	}
	return strings.TrimPrefix(strings.ToValidUTF8(string(text), "\ufffd"), "\ufeff")
}

var metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset\s*=\s*["']?([\w-]+)`)

// charsetOfWhole looks past the first kilobyte: for a late meta element, else for UTF-8 with a few bad bytes.
func charsetOfWhole(body []byte) string {
	if found := metaCharset.FindSubmatch(body); found != nil {
		if _, name := charset.Lookup(string(found[1])); name != "" && !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	balance := 0
	for _, r := range string(body) {
		if r == utf8.RuneError {
			balance--
		} else if r >= utf8.RuneSelf {
			balance++
		}
	}
	if balance > 0 {
		return "utf-8"
	}
	return "windows-1252"
}

// Download reports whether a browser would save the answer, or show it as something other than a page.
func (r Response) Download() bool {
	disposition, _, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition"))
	mediaType := r.MediaType()
	if mediaType == "" {
		mediaType = http.DetectContentType(r.Body)
	}
	return disposition == "attachment" || !strings.Contains(mediaType, "html") && !strings.HasPrefix(mediaType, "text/plain")
}

// Public is an address as it may be shown or logged: without a password, and without its query, which may hold a token.
func Public(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "an unreadable address"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path, RawPath: parsed.RawPath}).String()
}

// Origin is the scheme and host of an address.
func Origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.ToLower(parsed.Host)
	switch parsed.Scheme {
	case "http":
		host = strings.TrimSuffix(host, ":80")
	case "https":
		host = strings.TrimSuffix(host, ":443")
	}
	return parsed.Scheme + "://" + host
}

// Site is the registrable domain of an address, by the public suffix list: api.shop.co.uk and www.shop.co.uk are both
// shop.co.uk. An IP address, or a name such as localhost, is its own site. The site of an unreadable address is "".
func Site(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.ToLower(parsed.Hostname())
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return domain
	}
	return host
}
