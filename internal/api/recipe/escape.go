package recipe

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A carried value is normally escaped once, as its place in the request demands. These conversions are for pages that
// do otherwise, and are named for the JavaScript function that such a page calls.
const (
	// These apply as the request is built, so a position holds the value as the answer gave it.
	verbatim           Conversion = "verbatim"             // pasted into the address with no escaping
	encodeURI          Conversion = "encode_uri"           // in place of the usual escaping; it leaves + and / alone
	encodeURIComponent Conversion = "encode_uri_component" // before the usual escaping, so twice in an address
	// These apply as the value is taken from the answer.
	decodeURIComponent Conversion = "decode_uri_component"
	decodeHTML         Conversion = "decode_html"
)

// escapings are in the order in which they are preferred where several explain a page's calls.
var escapings = []Conversion{verbatim, encodeURI, encodeURIComponent, decodeURIComponent, decodeHTML}

// IsEscaping reports whether the conversion only changes how a value's special characters are written.
func (c Conversion) IsEscaping() bool { return slices.Contains(escapings, c) }

// Punctuation that JavaScript's two functions leave unescaped.
const (
	keptByEncodeURIComponent = "-_.!~*'()"
	keptByEncodeURI          = keptByEncodeURIComponent + ";/?:@&=+$,#"
)

func percentEncode(text, kept string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte(kept, b) >= 0 {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}

func (c Conversion) escape(value string) string {
	switch c {
	case encodeURI:
		return percentEncode(value, keptByEncodeURI)
	case encodeURIComponent:
		return percentEncode(value, keptByEncodeURIComponent)
	}
	return value
}

// WritesRaw reports whether the leaf's own escaping is left out.
func (c Conversion) WritesRaw() bool { return c == verbatim || c == encodeURI }

// put returns the request with a value that [Carry.Take] has given.
func (c Carry) put(request message.Request, value string) (message.Request, error) {
	if c.As.WritesRaw() {
		return leaf.SetRaw(request, c.At, c.As.escape(value))
	}
	return leaf.Set(request, c.At, c.As.escape(value))
}

// AsSent returns what the leaf holds once a value that [Carry.Take] has given is put in. A + that was pasted into
// a query reads as a space, for one.
func (c Carry) AsSent(value string) string {
	if c.As.WritesRaw() {
		return leaf.Unescape(c.As.escape(value), !leaf.Within(c.At, "path"))
	}
	return c.As.escape(value)
}

// OtherEscapings returns the recipes that escape the cursors of a position in another way, and so send another request.
// The cursors that discovery saw may have had no character that shows which way the site wants.
func (r Recipe) OtherEscapings(at Position) (others []Recipe) {
	own, _ := r.Ask(at, nil)
	requests := []message.Request{own}
	ways := []Conversion{"", verbatim, encodeURI, encodeURIComponent}
	for _, escaping := range ways {
		other := r.Clone()
		for i, c := range other.Carried {
			if c.At != leaf.URL && slices.Contains(ways, c.As) {
				other.Carried[i].As = escaping
			}
		}
		request, err := other.Ask(at, nil)
		if err == nil && !slices.ContainsFunc(requests, func(known message.Request) bool { return reflect.DeepEqual(known, request) }) {
			others, requests = append(others, other), append(requests, request)
		}
	}
	return others
}
