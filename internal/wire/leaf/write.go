package leaf

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Set returns the request with the leaf set. A missing query parameter, JSON key or header is added.
func Set(request message.Request, address, value string) (message.Request, error) {
	return change(request, address, edit{value: value})
}

// SetRaw is [Set] for a value that is already percent-encoded, or is meant not to be.
func SetRaw(request message.Request, address, value string) (message.Request, error) {
	return change(request, address, edit{value: value, raw: true})
}

// SetNull returns the request with the leaf set to null in JSON, and emptied elsewhere.
func SetNull(request message.Request, address string) (message.Request, error) {
	return change(request, address, edit{null: true})
}

// Remove returns the request without the leaf.
func Remove(request message.Request, address string) (message.Request, error) {
	return change(request, address, edit{remove: true})
}

// An edit is what to do to one leaf: set it to a value, set it to null, or remove it.
type edit struct {
	value        string
	raw          bool // the value is not to be percent-encoded
	null, remove bool
}

func change(request message.Request, address string, e edit) (message.Request, error) {
	request = request.Clone()
	steps := stepsOf(address)
	origin, path, query := splitURL(request.URL)
	tail := request.URL[len(origin+path+withQuestionMark(query)):] // a fragment, or a question mark with nothing after it
	var ok bool
	switch steps[0] {
	case URL:
		request.URL = e.value
		ok = len(steps) == 1
	case "path":
		path, ok = rewrite(path, pathCodec{}, steps[1:], e)
		request.URL = origin + path + withQuestionMark(query) + tail
	case "query":
		query, ok = rewrite(query, formCodec{}, steps[1:], e)
		if query != "" {
			tail = strings.TrimPrefix(tail, "?")
		}
		request.URL = origin + path + withQuestionMark(query) + tail
	case "body":
		request.Body, ok = rewrite(request.Body, bodyCodec(request), steps[1:], e)
	case "header":
		if len(steps) == 1 {
			break
		}
		name := http.CanonicalHeaderKey(steps[1])
		request.Headers[name], ok = rewrite(request.Headers[name], sniff(request.Headers[name]), steps[2:], e)
		if e.remove && len(steps) == 2 {
			delete(request.Headers, name)
		}
	}
	if !ok {
		return request, fmt.Errorf("the request has no place for %s", address)
	}
	return request, nil
}

// rewrite applies e to the leaf that the steps lead to in the text. It reports false if there is no such leaf,
// and none can be added.
func rewrite(text string, c codec, steps []string, e edit) (string, bool) {
	if len(steps) == 0 {
		return e.value, true
	}
	if c == nil {
		return text, false
	}
	parts := c.split(text)
	at := slices.IndexFunc(parts, func(p part) bool { return p.step == steps[0] })
	missing, last := at < 0, len(steps) == 1
	container, isContainer := c.(container)
	_, isJSON := c.(jsonCodec)
	switch {
	case missing && e.remove:
		return text, true
	case missing && last && isContainer:
		if isJSON && e.null {
			return container.add(text, steps[0], "null")
		}
		return container.add(text, steps[0], e.value)
	case missing:
		return text, false
	case last && e.remove && isContainer:
		return container.remove(text, parts, at), true
	}
	p := parts[at]
	if isJSON && last && e.null {
		return text[:p.start] + "null" + text[p.end:], true
	}
	if last && e.raw && percentEncodes(c) {
		return text[:p.start] + e.value + text[p.end:], true
	}
	value, ok := rewrite(p.value, sniffInside(p, text), steps[1:], e)
	if !ok || value == p.value && !p.null {
		return text, ok
	}
	return text[:p.start] + c.encode(text[p.start:p.end], p, value) + text[p.end:], true
}

// SetEach returns the request with the value in every leaf for which chosen is true. It splits the request only once,
// where [Set] would split it for each leaf. The function chosen is not called for the roots, and gets leaves without Inside.
func SetEach(request message.Request, value string, chosen func(Leaf) bool) message.Request {
	for _, root := range rootsOf(request) {
		if text := setInside(root.Leaf, root.codec, 0, value, chosen); text != root.Value {
			request, _ = Set(request, root.Address, text) // a root always has its place
		}
	}
	return request
}

// setInside returns l's value once the chosen leaves in it are set.
func setInside(l Leaf, c codec, depth int, value string, chosen func(Leaf) bool) string {
	var text strings.Builder
	copied := 0
	for _, p := range partsOf(l, c, depth) {
		changed := value
		if inner := l.inner(p); !chosen(inner) {
			changed = setInside(inner, sniffInside(p, l.Value), depth+1, value, chosen)
		}
		if changed != p.value {
			text.WriteString(l.Value[copied:p.start] + c.encode(l.Value[p.start:p.end], p, changed))
			copied = p.end
		}
	}
	return text.String() + l.Value[copied:]
}
