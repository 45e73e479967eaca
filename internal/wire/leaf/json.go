package leaf

import (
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
		p := part{name: key.Str, value: value.Raw, entry: key.Index, start: value.Index, end: value.Index + len(value.Raw)}
		if whole.IsArray() {
			p.step, p.entry = strconv.Itoa(len(parts)), p.start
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
	return numbered(parts)
}

func (jsonCodec) encode(raw string, p part, value string) string {
	if raw[0] != '"' {
		return bareOrQuoted(value)
	}
	unquoted := func(text string) string { quoted := jsonpath.Quote(text); return quoted[1 : len(quoted)-1] }
	return `"` + splice(raw[1:len(raw)-1], p.value, value, jsonWidth, unquoted) + `"`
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
		return text[:parts[0].entry] + text[parts[1].entry:]
	}
	return text[:parts[0].entry] + text[parts[0].end:]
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

func bareOrQuoted(value string) string {
	if jsonpath.Valid(value) && value[0] != '"' {
		return value
	}
	return jsonpath.Quote(value)
}

func jsonWidth(raw string) (int, int) {
	width := 2
	switch {
	case raw[0] != '\\':
		_, width = utf8.DecodeRuneInString(raw)
		return width, width
	case len(raw) >= 12 && strings.EqualFold(raw[:3], `\ud`) && raw[3] > '7' && raw[6:8] == `\u`:
		width = 12 // a surrogate pair
	case len(raw) >= 6 && raw[1] == 'u':
		width = 6
	}
	return width, len(gjson.Parse(`"` + raw[:width] + `"`).Str)
}
