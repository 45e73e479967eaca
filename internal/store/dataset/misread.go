package dataset

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// isMisreadingOf reports whether a stored text is what a release that decoded the site's answer wrongly would have
// made of the current value. The site has then changed nothing.
func isMisreadingOf(stored string, current gjson.Result) bool {
	return isGarbled(stored, current.Str) || isUnresolvedReference(stored, current)
}

// legacyCharsets are those that a server may wrongly declare for JSON that is in UTF-8.
var legacyCharsets = slices.Concat(charmap.All, japanese.All, korean.All, simplifiedchinese.All, traditionalchinese.All)

// isGarbled reports whether stored is the text's UTF-8 read in a legacy charset, as "CafÃ©" is for "Café".
func isGarbled(stored, text string) bool {
	isASCII := utf8.RuneCountInString(text) == len(text)
	if isASCII || len(stored) <= len(text) { // garbling makes more characters of each one that is not ASCII
		return false
	}
	return slices.ContainsFunc(legacyCharsets, func(charset encoding.Encoding) bool {
		garbled, err := charset.NewDecoder().String(text)
		return err == nil && garbled == stored
	})
}

// These match the texts that stand for other values in React's Flight format; package payload describes them.
var (
	flightReference = regexp.MustCompile(`^\$([@LQW]?[0-9a-f]+(:.*)?|undefined|NaN|-?Infinity|-0)$`)
	flightEscape    = regexp.MustCompile(`^\$(\$.*)$|^\$[Dn](-?\d.*)$`)
	wholeDollars    = regexp.MustCompile(`^\$\d+$`)
)

// minOutlinedText is the length from which React moves a text into a row of its own, and refers to that row.
const minOutlinedText = 1024

// isUnresolvedReference reports whether stored is React's stand-in for the current value.
func isUnresolvedReference(stored string, current gjson.Result) bool {
	if !strings.HasPrefix(stored, "$") || strings.HasPrefix(current.Str, "$") && !strings.HasPrefix(stored, "$$") {
		return false
	}
	if isPriceLevel := strings.Trim(stored, "$") == ""; isPriceLevel { // a restaurant that goes from $$$ to $$ has changed
		return false
	}
	if escaped := flightEscape.FindStringSubmatch(stored); escaped != nil {
		return current.Str == escaped[1]+escaped[2]
	}
	if wholeDollars.MatchString(stored) { // "$12" is a price, unless it has become something that React would refer to
		return current.Type == gjson.JSON || len(current.Str) >= minOutlinedText
	}
	return flightReference.MatchString(stored)
}
