package fields

import (
	"regexp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/value"
)

// A kind is what a text is, as far as it tells by itself. Kinds tell apart siblings that have the same markup.
type kind string

const (
	priceKind  kind = "price"
	dateKind   kind = "date"
	numberKind kind = "number" // also with a unit, as in "3 rooms"
	wordsKind  kind = "words"
)

// isFigure reports whether the kind is a price or a date, which are never just words.
func (k kind) isFigure() bool { return k == priceKind || k == dateKind }

var kinds = []kind{priceKind, dateKind, numberKind, wordsKind}

// counted matches a number, and the one or two words that may follow it: "4.5", "(1,204 reviews)", "29K".
var counted = regexp.MustCompile(`^[(\[#+~-]?\d[\d.,\s\x{a0}]*(?:[kKM]\b)?\+?\s*([\pL%²]+\.?(?: \p{Ll}+)?)?[)\].]?$`)

// kindOf returns "" for a text without words.
func kindOf(text string) kind {
	text = trimSeparators(value.Clean(text))
	switch {
	case !hasWords(text):
		return ""
	case value.IsPriceOrRange(text):
		return priceKind
	case value.IsDate(text):
		return dateKind
	case counted.MatchString(text):
		return numberKind
	}
	return wordsKind
}

func (n *node) kind() kind { return kindOf(n.text()) }

// unitOf returns the words after a number, as a name: "reviews" for "12 reviews".
func unitOf(text string) string {
	if found := counted.FindStringSubmatch(trimSeparators(text)); found != nil {
		return strings.ReplaceAll(Name(found[1]), "²", "2")
	}
	return ""
}

// unitStem is the same for "1 vote" and "2 votes".
func unitStem(unit string) string { return strings.TrimSuffix(unit, "s") }
