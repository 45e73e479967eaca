package value

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Folder removes from texts the differences that a person does not type into a search box: those of case, accents,
// width and ligatures, and between the kinds of quotation marks, dashes and spaces. The zero value is ready to use.
// It is not safe for concurrent use.
type Folder struct {
	known map[rune]string // folding a character takes several searches of Unicode's tables
}

// Append appends the folded form of a text.
func (f *Folder) Append(to []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r >= 'A' && r <= 'Z':
			to = append(to, byte(r)+'a'-'A')
		case r >= ' ' && r < utf8.RuneSelf && r != '"':
			to = append(to, byte(r))
		default:
			to = append(to, f.folded(r)...)
		}
	}
	return to
}

func (f *Folder) folded(r rune) string {
	folded, isKnown := f.known[r]
	if !isKnown {
		if f.known == nil {
			f.known = map[rune]string{}
		}
		// The first pass is for characters such as ´, which decomposition would turn into a space and an accent.
		folded = strings.Map(plainest, cases.Fold().String(norm.NFKD.String(strings.Map(plainest, string(r)))))
		f.known[r] = folded
	}
	return folded
}

// plainest extends [fold] to what is not part of an amount or a date. It returns -1 for a character to leave out.
func plainest(r rune) rune {
	switch folded := fold(r); {
	case unicode.IsSpace(r):
		return ' '
	case folded == 0, isInvisible(r):
		return -1
	case unicode.Is(unicode.Quotation_Mark, r):
		return '\''
	case unicode.Is(unicode.Dash, r):
		return '-'
	default:
		return folded
	}
}
