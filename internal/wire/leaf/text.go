package leaf

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// base64Codec reads text in any of base64's four spellings.
type base64Codec struct{}

var base64Shape = regexp.MustCompile(`^[\w+/-]{3,}={0,2}$`)

func isBase64(value string) bool {
	if !base64Shape.MatchString(value) {
		return false
	}
	text, err := spellingOf(value).DecodeString(value)
	// Short words decode to printable text by chance, but rarely to text with a digit or a structure in it.
	return err == nil && utf8.Valid(text) && strings.ContainsAny(string(text), "0123456789{") &&
		!strings.ContainsFunc(string(text), func(r rune) bool { return !unicode.IsPrint(r) })
}

// spellingOf is the encoding that raw is in. Where raw needed no padding, padding is assumed, as btoa adds it.
func spellingOf(raw string) *base64.Encoding {
	encoding := base64.StdEncoding
	if strings.ContainsAny(raw, "-_") {
		encoding = base64.URLEncoding
	}
	if len(raw)%4 != 0 {
		encoding = encoding.WithPadding(base64.NoPadding)
	}
	return encoding.Strict()
}

func (base64Codec) split(text string) []part {
	decoded, _ := spellingOf(text).DecodeString(text)
	return []part{{step: "base64", value: string(decoded), end: len(text), piece: true}}
}

func (base64Codec) encode(raw string, _ part, value string) string {
	return spellingOf(raw).EncodeToString([]byte(value))
}

// textCodec reads any other text, in the largest pieces that it has: quoted strings and numbers, as in a GraphQL
// query; else what stands between punctuation; else the stem of a file name; else runs of digits.
type textCodec struct{}

// A time is one piece, whatever its punctuation.
const moment = `(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)`

var (
	pieceShapes = []*regexp.Regexp{
		regexp.MustCompile(`"([^"\\]*)"|'([^'\\]*)'|` + moment + `|\b(\d+)\b`),
		regexp.MustCompile(moment + `|([^\s,;:|~=()<>{}\[\]]+)`),
		regexp.MustCompile(`^(.+)\.[a-z]{2,5}$`),
		regexp.MustCompile(`(\d+)`),
	}
	wordBefore = regexp.MustCompile(`([A-Za-z_]+)[^A-Za-z_\d]*$`)
)

func (textCodec) split(text string) []part {
	shapes := pieceShapes
	if !strings.ContainsAny(text, `"'`) {
		shapes = shapes[1:]
	}
	for _, shape := range shapes {
		var parts []part
		for _, found := range shape.FindAllStringSubmatchIndex(text, mostKids) {
			span := found[2:]
			for span[0] < 0 {
				span = span[2:]
			}
			p := part{step: "#" + strconv.Itoa(len(parts)+1), value: text[span[0]:span[1]], start: span[0], end: span[1], piece: true}
			if word := wordBefore.FindStringSubmatch(text[max(0, p.start-40):p.start]); word != nil {
				p.name = word[1]
			}
			parts = append(parts, p)
		}
		if len(parts) > 0 && parts[0].value != text {
			return parts
		}
	}
	return nil
}

func (textCodec) encode(_ string, _ part, value string) string { return value }

// multipartCodec reads a multipart form.
type multipartCodec struct{ boundary string }

var fieldName = regexp.MustCompile(`\bname="([^"]*)"`)

func (c multipartCodec) split(text string) []part {
	var parts []part
	at := 0
	for section := range strings.SplitSeq(text, "\r\n--"+c.boundary) {
		head, value, ok := strings.Cut(section, "\r\n\r\n")
		if name := fieldName.FindStringSubmatch(head); ok && name != nil {
			parts = append(parts, part{name: name[1], value: value, start: at + len(section) - len(value), end: at + len(section)})
		}
		at += len(section) + len("\r\n--"+c.boundary)
	}
	return numbered(parts)
}

func (multipartCodec) encode(_ string, _ part, value string) string { return value }
