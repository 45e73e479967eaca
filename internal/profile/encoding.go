package profile

import (
	"bytes"
	"strings"
)

const byteOrderMark = "\ufeff"

var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// DecodeText returns the content of a profile's file, valid or not, in UTF-8 and without a byte-order mark.
func DecodeText(file []byte) (string, error) {
	d, err := decodeDocument(file)
	return strings.TrimLeft(d.text, byteOrderMark), err
}

// EncodeLike returns a text with the encoding, the byte-order mark and the line endings of an existing file.
// If that is empty, the result is plain UTF-8 with line feeds.
func EncodeLike(file []byte, text string) ([]byte, error) {
	d, err := decodeDocument(file)
	if err != nil {
		return nil, err
	}
	old, hasMark := strings.CutPrefix(d.text, byteOrderMark)
	text = toLineFeeds.Replace(strings.TrimLeft(text, byteOrderMark))
	if text == toLineFeeds.Replace(old) {
		return bytes.Clone(file), nil // its line endings may be mixed
	}
	if firstLine, _, _ := strings.Cut(old, "\n"); strings.HasSuffix(firstLine, "\r") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if hasMark {
		text = byteOrderMark + text
	}
	return d.encoding.NewEncoder().Bytes([]byte(text))
}
