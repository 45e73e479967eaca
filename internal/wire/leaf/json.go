package leaf

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// jsonCodec reads an object or an array. Numbers stay text, so that none is rounded.
type jsonCodec struct{}

func (jsonCodec) split(text string) []part {
	var parts []part
	whole := gjson.Parse(text)
	whole.ForEach(func(key, value gjson.Result) bool {
		p := part{name: key.Str, value: value.Raw, nameStart: key.Index, start: value.Index, end: value.Index + len(value.Raw)}
		if whole.IsArray() {
			p.step, p.nameStart = strconv.Itoa(len(parts)), p.start
		}
		switch value.Type {
		case gjson.String:
			p.value = value.Str
		case gjson.Null:
			p.value, p.null = "", true
		}
		parts = append(parts, p)
		return true
	})
	if whole.IsArray() {
		return parts
	}
	return withUniqueSteps(parts)
}

func (jsonCodec) encode(raw string, p part, value string) string {
	if raw[0] != '"' {
		return bareOrQuoted(value)
	}
	escape := func(text string) string {
		quoted := jsonpath.Quote(text)
		return quoted[1 : len(quoted)-1]
	}
	return `"` + splice(raw[1:len(raw)-1], p.value, value, jsonWidth, escape) + `"`
}

func (jsonCodec) add(text, name, value string) (string, bool) {
	end := strings.LastIndexByte(text, '}')
	if !gjson.Parse(text).IsObject() {
		return text, false
	}
	comma := ","
	if strings.HasSuffix(strings.TrimSpace(text[:end]), "{") {
		comma = ""
	}
	return text[:end] + comma + jsonpath.Quote(name) + ":" + bareOrQuoted(value) + text[end:], true
}

func (jsonCodec) remove(text string, parts []part, at int) string {
	switch {
	case at > 0:
		return text[:parts[at-1].end] + text[parts[at].end:]
	case len(parts) > 1:
		return text[:parts[0].nameStart] + text[parts[1].nameStart:]
	}
	return text[:parts[0].nameStart] + text[parts[0].end:]
}

// linesCodec reads several JSON values, one on each line.
type linesCodec struct{}

func isLines(text string) bool {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if !isJSON(line) {
			return false
		}
	}
	return strings.Contains(strings.TrimSpace(text), "\n")
}

func (linesCodec) split(text string) []part {
	var parts []part
	at := 0
	for line := range strings.Lines(text) {
		value := strings.TrimRight(line, "\r\n")
		parts = append(parts, part{step: strconv.Itoa(len(parts)), value: value, start: at, end: at + len(value)})
		at += len(line)
	}
	return parts
}

func (linesCodec) encode(_ string, _ part, value string) string { return value }

// bareOrQuoted writes a number, a boolean, an object or an array as it is, and anything else as a string.
func bareOrQuoted(value string) string {
	if jsonpath.Valid(value) && value[0] != '"' {
		return value
	}
	return jsonpath.Quote(value)
}

// surrogatePair matches the first bytes of an escaped character beyond U+FFFF, such as \ud83d\ude00.
var surrogatePair = regexp.MustCompile(`^\\u[dD][89a-fA-F]..\\u`)

// jsonWidth returns the length of the character or escape that the inside of a JSON string starts with,
// and the length of what it decodes to.
func jsonWidth(raw string) (encoded, decoded int) {
	const escapeWidth = len(`\u0000`)
	width := len(`\n`)
	switch {
	case raw[0] != '\\':
		_, width = utf8.DecodeRuneInString(raw)
		return width, width
	case len(raw) >= 2*escapeWidth && surrogatePair.MatchString(raw):
		width = 2 * escapeWidth
	case len(raw) >= escapeWidth && raw[1] == 'u':
		width = escapeWidth
	}
	return width, len(gjson.Parse(`"` + raw[:width] + `"`).Str)
}
