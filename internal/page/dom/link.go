package dom

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

var (
	ignoredInAddress = strings.NewReplacer("\t", "", "\n", "", "\r", "")
	percent          = regexp.MustCompile(`%([0-9a-fA-F]{2})?`)
)

// Resolve makes a reference absolute, as a browser would. It returns nil for one that is not HTTP(S).
func (p *Page) Resolve(reference string) *url.URL { return p.ResolveIn(p.Charset, reference) }

// ResolveIn is [Page.Resolve] as if the page had this charset.
func (p *Page) ResolveIn(charset, reference string) *url.URL {
	reference = EncodeQuery(ignoredInAddress.Replace(strings.TrimSpace(reference)), charset)
	path := reference
	if end := strings.IndexAny(reference, "?#"); end >= 0 {
		path = reference[:end]
	}
	reference = strings.ReplaceAll(path, `\`, "/") + reference[len(path):]
	resolved, err := p.base.Parse(reference)
	if err != nil {
		// Browsers accept a percent sign that escapes nothing.
		resolved, err = p.base.Parse(percent.ReplaceAllStringFunc(reference, func(escape string) string {
			if escape == "%" {
				return "%25"
			}
			return escape
		}))
	}
	if err != nil || resolved.Scheme != "http" && resolved.Scheme != "https" {
		return nil
	}
	resolved.RawQuery = escapeQuery(resolved.RawQuery)
	return resolved
}

// escapeQuery escapes the bytes that may not stand in a request line, which net/url leaves alone.
func escapeQuery(query string) string {
	var out strings.Builder
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"#<>`, b) >= 0 {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// IsLegacyCharset reports whether links on a page in this charset have their queries in that charset, and not in UTF-8.
func IsLegacyCharset(charset string) bool {
	return charset != "" && !strings.HasPrefix(charset, "utf-")
}

var (
	nonASCII           = regexp.MustCompile(`[^\x00-\x7f]+`)
	characterReference = regexp.MustCompile(`&#(\d+);`)
)

// EncodeQuery escapes the query of a reference as the URL standard says for a page in a legacy charset:
// on a page in windows-1251, ?q=чай leads to ?q=%F7%E0%E9. The path and the fragment are always in UTF-8.
func EncodeQuery(reference, charset string) string {
	if !IsLegacyCharset(charset) {
		return reference
	}
	address, _, _ := strings.Cut(reference, "#")
	path, query, hasQuery := strings.Cut(address, "?")
	legacy, err := htmlindex.Get(charset)
	if !hasQuery || err != nil {
		return reference
	}
	query = nonASCII.ReplaceAllStringFunc(query, func(text string) string {
		// A character that the charset lacks is sent as a character reference, so encoding cannot fail.
		encoded, _ := encoding.HTMLEscapeUnsupported(legacy.NewEncoder()).String(text)
		return escapeQuery(characterReference.ReplaceAllString(encoded, "%26%23${1}%3B"))
	})
	return path + "?" + query + reference[len(address):]
}
