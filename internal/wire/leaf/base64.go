package leaf

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// base64Codec reads text in base64: standard or URL-safe, with or without padding.
type base64Codec struct{}

var base64Shape = regexp.MustCompile(`^[\w+/-]{3,}={0,2}$`)

func isBase64(value string) bool {
	if !base64Shape.MatchString(value) {
		return false
	}
	text, err := base64VariantOf(value).DecodeString(value)
	if err != nil || !utf8.Valid(text) {
		return false
	}
	printable := !strings.ContainsFunc(string(text), func(r rune) bool { return !unicode.IsPrint(r) })
	// Short words decode to printable text by chance, but rarely to text with a digit or a brace in it.
	return printable && strings.ContainsAny(string(text), "0123456789{")
}

// base64VariantOf returns the encoding that raw is in. If raw happens to need no padding,
// the padded variant is assumed, because that is what JavaScript's btoa writes.
func base64VariantOf(raw string) *base64.Encoding {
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
	decoded, _ := base64VariantOf(text).DecodeString(text)
	return []part{{step: "base64", value: string(decoded), end: len(text), piece: true}}
}

func (base64Codec) encode(raw string, _ part, value string) string {
	return base64VariantOf(raw).EncodeToString([]byte(value))
}
