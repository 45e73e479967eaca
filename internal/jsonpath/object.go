package jsonpath

import (
	"fmt"
	"strings"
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
func Quote(text string) string {
	var quoted strings.Builder
	quoted.Grow(len(text) + 2)
	quoted.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteByte('\\')
			quoted.WriteRune(r)
		case r == '\n':
			quoted.WriteString(`\n`)
		case r < ' ' || r >= 0x7f && r <= 0x9f:
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}
