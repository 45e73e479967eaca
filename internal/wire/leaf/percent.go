package leaf

import (
	"fmt"
	"strconv"
	"strings"
)

// Unescape undoes percent-encoding. Like servers, and unlike net/url, it keeps a percent sign that escapes nothing.
func Unescape(raw string, plusIsSpace bool) string {
	if !strings.ContainsAny(raw, "%+") {
		return raw
	}
	var text []byte
	for i := 0; i < len(raw); i++ {
		b := raw[i]
		if escaped, ok := percentByte(raw[i:]); ok {
			b, i = escaped, i+2
		} else if b == '+' && plusIsSpace {
			b = ' '
		}
		text = append(text, b)
	}
	return string(text)
}

// percentByte decodes the escape, such as %2F, that raw starts with.
func percentByte(raw string) (byte, bool) {
	if len(raw) < 3 || raw[0] != '%' {
		return 0, false
	}
	b, err := strconv.ParseUint(raw[1:3], 16, 8)
	return byte(b), err == nil
}

// splicePercent is [splice] for percent-encoding. A stray percent sign that is kept may form an escape with the new
// text after it. In that case the whole value is escaped afresh.
func splicePercent(raw, old, value string, plusIsSpace bool, escape func(string) string) string {
	if spliced := splice(raw, old, value, percentWidth, escape); Unescape(spliced, plusIsSpace) == value {
		return spliced
	}
	return escape(value)
}

func percentWidth(raw string) (int, int) {
	if _, ok := percentByte(raw); ok {
		return 3, 1
	}
	return 1, 1
}

// escapeLike returns a function that percent-encodes in the style of the example: it leaves alone the punctuation
// that the example has unescaped, and writes a space as + if the example has one.
func escapeLike(example string) func(string) string {
	const optionallyEscaped = "=/:,;@$!*'()[]{}|"
	return func(text string) string {
		var raw strings.Builder
		for _, b := range []byte(text) {
			plainInExample := strings.IndexByte(optionallyEscaped, b) >= 0 && strings.IndexByte(example, b) >= 0
			switch {
			case isUnreserved(b) || plainInExample:
				raw.WriteByte(b)
			case b == ' ' && strings.Contains(example, "+"):
				raw.WriteByte('+')
			default:
				fmt.Fprintf(&raw, "%%%02X", b)
			}
		}
		return raw.String()
	}
}

// isUnreserved reports whether a byte never needs escaping (RFC 3986, 2.3).
func isUnreserved(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte("-_.~", b) >= 0
}
