package message

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Text is the body as UTF-8. The charset is that of the byte-order mark, else the header, else a meta element.
func (r Response) Text() string {
	contentType := r.Header.Get("Content-Type")
	encoding, name, certain := charset.DetermineEncoding(r.Body, contentType)
	// An uncertain guess rests on the first kilobyte only, while text in another charset is hardly ever valid UTF-8.
	// The exception is ISO-2022-JP, which uses only 7 bits.
	mayBeUTF8 := name == "utf-8" || !certain && name != "iso-2022-jp"
	if mayBeUTF8 && utf8.Valid(r.Body) {
		return string(bytes.TrimPrefix(r.Body, []byte("\ufeff")))
	}
	if !certain && name == "windows-1252" { // the library's default when it finds no sign of a charset
		encoding, _ = charset.Lookup(charsetOfWhole(r.Body))
	}
	text, err := encoding.NewDecoder().Bytes(r.Body)
	if err != nil {
		text = r.Body
	}
	return strings.TrimPrefix(strings.ToValidUTF8(string(text), "\ufffd"), "\ufeff")
}

var metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset\s*=\s*["']?([\w-]+)`)

// charsetOfWhole looks past the first kilobyte: for a late meta element, else for UTF-8 with a few bad bytes.
func charsetOfWhole(body []byte) string {
	if found := metaCharset.FindSubmatch(body); found != nil {
		if _, name := charset.Lookup(string(found[1])); name != "" && !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	invalid, multibyte := 0, 0
	for _, r := range string(body) {
		if r == utf8.RuneError {
			invalid++
		} else if r >= utf8.RuneSelf {
			multibyte++
		}
	}
	if multibyte > invalid {
		return "utf-8"
	}
	return "windows-1252"
}
