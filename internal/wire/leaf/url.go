package leaf

import (
	"strconv"
	"strings"
)

func percentEncodes(c codec) bool { return c == formCodec{} || c == pathCodec{} || c == urlCodec{} }

// formCodec reads a query string or a form body.
type formCodec struct{}

func (formCodec) split(text string) []part {
	var parts []part
	at := 0
	for pair := range strings.SplitSeq(text, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			parts = append(parts, part{
				name: Unescape(name, true), value: Unescape(value, true),
				nameStart: at, start: at + len(name) + 1, end: at + len(pair),
			})
		}
		at += len(pair) + 1
	}
	return withUniqueSteps(parts)
}

func (formCodec) encode(raw string, p part, value string) string {
	return splicePercent(raw, p.value, value, true, escapeLike(raw))
}

func (formCodec) add(text, name, value string) (string, bool) {
	if text != "" {
		text += "&"
	}
	escapeName := escapeLike("[]$") // names such as page[size] and $skip are usually sent unescaped
	return text + escapeName(name) + "=" + escapeLike("")(value), true
}

func (formCodec) remove(text string, parts []part, at int) string {
	p := parts[at]
	if p.nameStart == 0 {
		return strings.TrimPrefix(text[p.end:], "&")
	}
	return text[:p.nameStart-1] + text[p.end:]
}

// pathCodec reads a path. Its segments count from 1, and each is named after the one before it, as in /page/2.
type pathCodec struct{}

func (pathCodec) split(text string) []part {
	var parts []part
	at, previous := 0, ""
	for i, segment := range strings.Split(text, "/") {
		if i > 0 {
			parts = append(parts, part{
				step: strconv.Itoa(i), name: previous, value: Unescape(segment, false),
				nameStart: at - 1, start: at, end: at + len(segment),
			})
		}
		at, previous = at+len(segment)+1, segment
	}
	return parts
}

func (pathCodec) encode(raw string, p part, value string) string {
	// In a path, a plus sign is no space, so the example must not have one.
	return splicePercent(raw, p.value, value, false, escapeLike(strings.ReplaceAll(raw, "+", "")))
}

func (pathCodec) add(text, _, _ string) (string, bool) { return text, false }

func (pathCodec) remove(text string, parts []part, at int) string {
	return text[:parts[at].nameStart] + text[parts[at].end:]
}

// urlCodec reads a URL that is itself a value, such as a redirect target.
type urlCodec struct{}

func (urlCodec) split(text string) []part {
	origin, path, query := splitURL(text)
	segments := shifted(pathCodec{}.split(path), len(origin))
	parameters := shifted(formCodec{}.split(query), len(origin+path+"?"))
	parts := append(segments, parameters...)
	for i := range parts {
		parts[i].piece = true
	}
	return withUniqueSteps(parts)
}

func (urlCodec) encode(raw string, p part, value string) string {
	return formCodec{}.encode(raw, p, value)
}

func shifted(parts []part, by int) []part {
	for i := range parts {
		parts[i].start += by
		parts[i].end += by
	}
	return parts
}
