package value

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Clean returns text in NFC, trimmed, with single spaces for white space and without invisible characters.
// The joiners that emoji and Persian need stay. Text that is clean already costs no allocation.
func Clean(text string) string {
	if !isTidy(text) {
		text = tidy(text)
	}
	if isComposed(text) {
		return text
	}
	return norm.NFC.String(text)
}

func isTidy(text string) bool {
	afterSpace := true
	for _, r := range text {
		switch {
		case r > ' ' && r < 0x7f:
		case r == ' ':
			if afterSpace {
				return false
			}
		case unicode.IsSpace(r), isInvisible(r):
			return false
		}
		afterSpace = r == ' '
	}
	return text == "" || !afterSpace && utf8.ValidString(text)
}

func tidy(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	gap := false
	for _, r := range text { // an invalid byte comes as U+FFFD
		switch {
		case unicode.IsSpace(r):
			gap = out.Len() > 0
		case !isInvisible(r):
			if gap {
				out.WriteByte(' ')
			}
			gap = false
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isInvisible(r rune) bool {
	switch r {
	case 0xad, 0x61c, 0x180e, 0x200b, 0x200e, 0x200f, 0xfeff:
		return true
	}
	return unicode.IsControl(r) || r >= 0x202a && r <= 0x202e || r >= 0x2060 && r <= 0x206f
}

// isComposed reports whether text is surely in NFC. The quick check alone gives up at many a Bengali or Tamil vowel.
func isComposed(text string) bool {
	text = text[norm.NFC.QuickSpanString(text):]
	if text == "" {
		return true
	}
	pieces := normalizers.Get().(*norm.Iter)
	defer normalizers.Put(pieces)
	for pieces.InitString(norm.NFC, text); !pieces.Done(); {
		piece := pieces.Next()
		if len(piece) > len(text) || text[:len(piece)] != string(piece) {
			return false
		}
		text = text[len(piece):]
	}
	return text == ""
}

var normalizers = sync.Pool{New: func() any { return new(norm.Iter) }}

// Shorten returns the first maxRunes characters of a text, and an ellipsis if the text has more.
func Shorten(text string, maxRunes int) string {
	for i := range text {
		if maxRunes == 0 {
			return text[:i] + "…"
		}
		maxRunes--
	}
	return text
}
