package browse

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/value"
)

// A numeral is a number as someone has written it. Whose convention it follows is not known, so "1,299" has two readings.
type numeral struct {
	readings []float64 // none, if the text is no number
	digits   []byte    // see [significantDigits]
}

// writtenNumber matches a folded number, with or without a currency's sign: "12,50", "-3", "us$1,299.00", "5€".
var writtenNumber = regexp.MustCompile(`^(-?)(?:[a-z]{0,2}\p{Sc})?(\d(?:[\d.,' ]*\d)?)\p{Sc}?$`)

// One locale for each decimal separator. The names are valid.
var (
	withPoint, _ = value.ParseLocale("en")
	withComma, _ = value.ParseLocale("de")
)

func parseNumeral(text string) (n numeral) {
	parts := writtenNumber.FindStringSubmatch(text)
	if parts == nil {
		return n
	}
	sign, figures := parts[1], parts[2]
	n.digits = significantDigits(nil, []byte(figures))
	for _, locale := range []value.Locale{withPoint, withComma} {
		if number, err := locale.Number(sign + figures); err == nil {
			n.readings = append(n.readings, number.InexactFloat64())
		}
	}
	// A float cannot tell one long id from the next. Such a number has one spelling, and is found as a text.
	const exactDigits = 15
	if len(n.digits) > exactDigits {
		return numeral{}
	}
	return n
}

func (n numeral) mayMean(number float64) bool { return slices.Contains(n.readings, number) }

// isIn reports whether a folded text has the same number.
func (n numeral) isIn(text []byte) bool {
	var buffer [32]byte
	for start := 0; start < len(text); start++ {
		if !isDigit(text[start]) {
			continue
		}
		figures := text[start : start+numeralLength(text[start:])]
		// Reading a number is slow, so it is left for the few that have the right digits.
		if bytes.Equal(significantDigits(buffer[:0], figures), n.digits) && slices.ContainsFunc(parseNumeral(string(figures)).readings, n.mayMean) {
			return true
		}
		start += len(figures)
	}
	return false
}

// numeralLength returns the length of the number that a text starts with. A space is part of it only before a group of
// three digits, as in "1 299,00".
func numeralLength(text []byte) int {
	const groupSize = 3
	end := countDigits(text)
	for end < len(text) {
		next := countDigits(text[end+1:])
		continues := next > 0 && strings.IndexByte(".,'", text[end]) >= 0 || next == groupSize && text[end] == ' '
		if !continues {
			break
		}
		end += 1 + next
	}
	return end
}

func countDigits(text []byte) (count int) {
	for count < len(text) && isDigit(text[count]) {
		count++
	}
	return count
}

// significantDigits returns what all spellings of a number share: its digits, without the zeros at both ends.
func significantDigits(buffer, figures []byte) []byte {
	for _, b := range figures {
		if isDigit(b) {
			buffer = append(buffer, b)
		}
	}
	return bytes.Trim(buffer, "0")
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
