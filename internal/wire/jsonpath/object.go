package jsonpath

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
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
	o.text = AppendQuoted(o.text, key)
	o.text = append(o.text, ':')
	o.text = append(o.text, raw...)
}

// String is the object as JSON.
func (o *Object) String() string { return "{" + string(o.text) + "}" }

// HasKey reports whether an object has a key. It is quick to say no.
func HasKey(object gjson.Result, key string) bool {
	mayBeEscaped := strings.Contains(object.Raw, `\`)
	return (mayBeEscaped || strings.Contains(object.Raw, key)) && object.Get(gjson.Escape(key)).Exists()
}

// Quote returns text as a JSON string. It escapes what JSON demands, and the control characters that a terminal would obey.
func Quote(text string) string { return string(AppendQuoted(make([]byte, 0, len(text)+2), text)) }

// AppendQuoted appends what [Quote] returns.
func AppendQuoted(to []byte, text string) []byte {
	// Most texts need no escaping, so their start is copied in one go.
	plain := 0
	for plain < len(text) && isPlainASCII(text[plain]) {
		plain++
	}
	to = append(to, '"')
	to = append(to, text[:plain]...)
	for _, r := range text[plain:] {
		switch {
		case r == '"' || r == '\\':
			to = append(to, '\\', byte(r))
		case r == '\n':
			to = append(to, `\n`...)
		case unicode.IsControl(r):
			to = fmt.Appendf(to, `\u%04x`, r)
		default:
			to = utf8.AppendRune(to, r)
		}
	}
	return append(to, '"')
}

func isPlainASCII(b byte) bool { return ' ' <= b && b <= '~' && b != '"' && b != '\\' }
