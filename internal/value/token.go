package value

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	nothing kind = iota // beyond either end of the text
	digits
	word
	sign
)

// A token is a run of digits, a word or one sign. In scripts that use no spaces, each letter is a word.
type token struct {
	text      string // in lower case and ASCII digits, without accents
	kind      kind
	spaced    bool // a space comes before it
	capitals  bool // it was written with no lower-case letter
	lowercase bool // it was written with no capital
}

type tokens []token

// at returns the token at i, or the zero token beyond either end, so that patterns need no bounds checks.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// isSign reports whether the token is one of the given signs.
func (t token) isSign(signs string) bool { return t.kind == sign && strings.Contains(signs, t.text) }

// hasDigits reports whether the token is a run of minLen to maxLen digits.
func (t token) hasDigits(minLen, maxLen int) bool {
	return t.kind == digits && len(t.text) >= minLen && len(t.text) <= maxLen
}

// number returns the value of a short run of digits.
func (t token) number() (n int) {
	for _, digit := range t.text {
		n = n*10 + int(digit-'0')
	}
	return n
}

func (t token) firstRune() rune {
	r, _ := utf8.DecodeRuneInString(t.text)
	return r
}

// joins reports whether the token at i is one of signs, with digits and no space on both sides, as in 3.5.
func (ts tokens) joins(i int, signs string) bool {
	return ts.at(i).isSign(signs) && !ts[i].spaced && ts.at(i-1).kind == digits && ts.at(i+1).kind == digits && !ts[i+1].spaced
}

const dashes = "-–—−"

// tooLong is the error for a text of more than this number of bytes.
type tooLong int

func (limit tooLong) Error() string {
	return fmt.Sprintf("it is longer than %d bytes; narrow it with css or regex", int(limit))
}

// scan splits a text that has at most limit bytes once it is clean.
func scan(text string, limit int) (tokens, error) {
	text = Clean(text)
	if len(text) > limit {
		return nil, tooLong(limit)
	}
	return split(text), nil
}

// split returns the tokens of a text that has been through [Clean].
func split(text string) tokens {
	ts := make(tokens, 0, min(len(text), 16))
	var folded strings.Builder
	folded.Grow(len(text))
	start, spaced, previous := 0, false, rune(0)
	for i, written := range text {
		r := fold(written)
		if isSuperscript(written) && (isSuperscript(previous) || startsWithSuperscript(text[i+utf8.RuneLen(written):])) {
			r = '0' + rune(strings.Index(superscripts, string(written))/3)
			spaced = spaced || !isSuperscript(previous) // superscript cents, as in $12⁹⁹, are a run of their own
		}
		if r == ' ' {
			spaced = true
		}
		if r == ' ' || r == 0 {
			continue
		}
		k, last := kindOf(r), ts.at(len(ts)-1)
		sameRun := !spaced && k == last.kind && k != sign
		letterIsWord := k == word && !unicode.IsMark(r) && (isUnspaced(r) || isUnspaced(previous))
		if !sameRun || letterIsWord {
			start = folded.Len()
			ts = append(ts, token{kind: k, spaced: spaced, capitals: true, lowercase: true})
		}
		folded.WriteRune(r)
		t := &ts[len(ts)-1]
		t.text = folded.String()[start:]
		t.capitals = t.capitals && !unicode.IsLower(written)
		t.lowercase = t.lowercase && !unicode.IsUpper(written)
		spaced, previous = false, written
	}
	return ts
}

// Superscript returns digits as raised ones, which are read as cents after a number, and not as more of its digits.
func Superscript(digits string) string { return raiseDigits.Replace(digits) }

var raiseDigits = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// superscripts has the superscript digits in order, each padded to three bytes.
const superscripts = "⁰¹ ² ³ ⁴⁵⁶⁷⁸⁹"

func isSuperscript(r rune) bool {
	return r == '¹' || r == '²' || r == '³' || r == '⁰' || r >= '⁴' && r <= '⁹'
}

func startsWithSuperscript(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isSuperscript(r)
}

func kindOf(r rune) kind {
	switch {
	case r >= '0' && r <= '9':
		return digits
	case unicode.IsLetter(r), r >= 0x300 && unicode.IsMark(r):
		return word
	}
	return sign
}

// isUnspaced reports whether r is of a script with no spaces between words: Thai, Lao, Chinese or Japanese.
// Korean counts too, because it attaches suffixes to numbers and nouns.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && r <= 0xeff || r >= 0x2e80 && r <= 0xd7ff
}

// fold returns the plainest form of r, or 0 if r changes no meaning.
func fold(r rune) rune {
	if r >= '！' && r <= '～' {
		r -= '！' - '!'
	}
	r = unicode.ToLower(r)
	if r < utf8.RuneSelf {
		return r
	}
	if i := strings.Index(variants, string(r)); i >= 0 && variants[i-1] == ' ' {
		r, _ = utf8.DecodeRuneInString(variants[i+utf8.RuneLen(r):])
		return r
	}
	switch {
	case r >= 0x300 && r <= 0x36f, r >= 0x64b && r <= 0x655, r >= 0xfe00 && r <= 0xfe0f,
		r == 0x640, r == 0x93c, r == 0x9bc, r == 0x200c, r == 0x200d: // accents, vowel points, nuktas and joiners
		return 0
	case unicode.IsDigit(r):
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	case r < 0x900, r >= 0x1e00 && r < 0x2000: // alphabets whose accented letters decompose into a letter and accents
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	return r
}

// variants has pairs of a character and the one it stands for.
const variants = " ıi łl øo ςσ ’' ‘' ´' ʼ' ׳' ‐- ‑- ‒- ،, 、, ￥¥ ￡£ ￦₩ ﹩$ ٪% ∶: ॰. یي ىي کك ীি"
