package jsonpath

import (
	"fmt"
	"unicode/utf8"
)

// Object builds a JSON object whose keys keep their order. The zero value is empty.
type Object struct {
	text []byte
	keys map[string]bool
}

// Add adds a key whose value is given as JSON, unless the object has that key.
func (o *Object) Add(key, raw string) {
	if o.keys[key] {
		return
	}
	if o.keys == nil {
		o.keys = map[string]bool{}
	} else {
		o.text = append(o.text, ',')
	}
	o.keys[key] = true
	o.text = append(append(append(o.text, Quote(key)...), ':'), raw...)
}

// String is the object as JSON.
func (o *Object) String() string { return "{" + string(o.text) + "}" }

// Quote returns text as a JSON string. It escapes what JSON demands, and the controls that a terminal would obey.
func Quote(text string) string { return string(AppendQuoted(make([]byte, 0, len(text)+2), text)) }

// AppendQuoted appends what [Quote] returns.
func AppendQuoted(to []byte, text string) []byte {
	plain := 0
	for plain < len(text) && text[plain] >= ' ' && text[plain] < 0x7f && text[plain] != '"' && text[plain] != '\\' {
		plain++
	}
	to = append(append(to, '"'), text[:plain]...)
	for _, r := range text[plain:] {
		switch {
		case r == '"' || r == '\\':
			to = append(to, '\\', byte(r))
		case r == '\n':
			to = append(to, `\n`...)
		case r < ' ' || r >= 0x7f && r <= 0x9f:
			to = fmt.Appendf(to, `\u%04x`, r)
		default:
			to = utf8.AppendRune(to, r)
		}
	}
	return append(to, '"')
}
