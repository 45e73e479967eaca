package message

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

const utf8Name = "utf-8"

// Text is the body as UTF-8. See [Response.Charset] for how it is decoded.
func (r Response) Text() string {
	text := r.Body
	if name := r.Charset(); name != utf8Name || !utf8.Valid(text) {
		encoding, _ := charset.Lookup(name)
		if decoded, err := encoding.NewDecoder().Bytes(text); err == nil {
			text = decoded
		}
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	return string(bytes.TrimPrefix(text, []byte("\ufeff")))
}

// Charset names the body's charset: that of the byte-order mark, else the header, else a meta element.
//
// JSON that is valid UTF-8 is taken as that whatever its header says. A script's fetch() does the same, and so
// a wrong header goes unnoticed on many sites. Other JSON needs its header, which XMLHttpRequest heeds.
func (r Response) Charset() string {
	_, name, certain := charset.DetermineEncoding(r.Body, r.Header.Get("Content-Type"))
	// The library guesses from the first kilobyte only. A whole body that is valid UTF-8 is better evidence, because
	// text in another charset hardly ever is. The exceptions are ISO-2022-JP and UTF-16, whose bytes may all be ASCII.
	passesForUTF8 := name == "iso-2022-jp" || strings.HasPrefix(name, "utf-16")
	mayBeUTF8 := name != utf8Name && !passesForUTF8 && (!certain || r.looksLikeJSON())
	switch {
	case mayBeUTF8 && utf8.Valid(r.Body):
		return utf8Name
	case !certain && name == "windows-1252": // the library's default when it finds no sign of a charset
		return charsetOfWhole(r.Body)
	}
	return name
}

var opensWithBracket = regexp.MustCompile(`^\s*[{[]`)

// looksLikeJSON also goes by the body, because many servers send JSON as text/html or text/plain.
func (r Response) looksLikeJSON() bool {
	return strings.Contains(r.MediaType(), "json") || opensWithBracket.Match(r.Body)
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
		return utf8Name
	}
	return "windows-1252"
}
