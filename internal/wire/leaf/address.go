package leaf

import (
	"fmt"
	"strconv"
	"strings"
)

// formCodec reads a query string or a form body.
type formCodec struct{}

func (formCodec) split(text string) []part {
	var parts []part
	at := 0
	for pair := range strings.SplitSeq(text, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			parts = append(parts, part{
				name: unescape(name, true), value: unescape(value, true), entry: at, start: at + len(name) + 1, end: at + len(pair),
			})
		}
		at += len(pair) + 1
	}
	return numbered(parts)
}

func (formCodec) encode(raw string, p part, value string) string {
	return splicePercent(raw, p.value, value, true, escapeLike(raw))
}

func (formCodec) add(text, name, value string) (string, bool) {
	if text != "" {
		text += "&"
	}
	return text + escapeLike("[]$")(name) + "=" + escapeLike("")(value), true
}

func (formCodec) remove(text string, parts []part, at int) string {
	p := parts[at]
	if p.entry == 0 {
		return strings.TrimPrefix(text[p.end:], "&")
	}
	return text[:p.entry-1] + text[p.end:]
}

// pathCodec reads a path. Its segments count from 1.
type pathCodec struct{}

func (pathCodec) split(text string) []part {
	var parts []part
	at, before := 0, ""
	for i, segment := range strings.Split(text, "/") {
		if i > 0 {
			parts = append(parts, part{step: strconv.Itoa(i), name: before, value: unescape(segment, false), entry: at - 1, start: at, end: at + len(segment)})
		}
		at, before = at+len(segment)+1, segment
	}
	return parts
}

func (pathCodec) encode(raw string, p part, value string) string {
	return splicePercent(raw, p.value, value, false, escapeLike(strings.ReplaceAll(raw, "+", "")))
}

func (pathCodec) add(text, _, _ string) (string, bool) { return text, false }

func (pathCodec) remove(text string, parts []part, at int) string {
	return text[:parts[at].entry] + text[parts[at].end:]
}

// addressCodec reads an address that is itself a value.
type addressCodec struct{}

func (addressCodec) split(text string) []part {
	origin, path, query := splitURL(text)
	parts := append(shifted(pathCodec{}.split(path), len(origin)), shifted(formCodec{}.split(query), len(origin)+len(path)+1)...)
	for i := range parts {
		parts[i].piece = true
	}
	return numbered(parts)
}

func (addressCodec) encode(raw string, p part, value string) string {
	return formCodec{}.encode(raw, p, value)
}

func shifted(parts []part, by int) []part {
	for i := range parts {
		parts[i].start += by
		parts[i].end += by
	}
	return parts
}

// unescape is lenient, as servers are: a percent sign that escapes nothing stays.
func unescape(raw string, plusIsSpace bool) string {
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

func percentByte(raw string) (byte, bool) {
	if len(raw) < 3 || raw[0] != '%' {
		return 0, false
	}
	b, err := strconv.ParseUint(raw[1:3], 16, 8)
	return byte(b), err == nil
}

// splicePercent is [splice], unless a percent sign that escaped nothing would come to escape what now follows it.
func splicePercent(raw, old, value string, plusIsSpace bool, escape func(string) string) string {
	if spliced := splice(raw, old, value, percentWidth, escape); unescape(spliced, plusIsSpace) == value {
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

// escapeLike returns a function that escapes as example was escaped: it spares the punctuation that example spares.
func escapeLike(example string) func(string) string {
	return func(text string) string {
		var raw strings.Builder
		for _, b := range []byte(text) {
			switch {
			case 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z', '0' <= b && b <= '9', strings.IndexByte("-_.~", b) >= 0,
				strings.IndexByte("=/:,;@$!*'()[]{}|", b) >= 0 && strings.IndexByte(example, b) >= 0:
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
