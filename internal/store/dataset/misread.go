package dataset

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// isMisreadingOf reports whether a stored text is what a release that decoded the site's answer wrongly would have
// made of the current value. The site has then changed nothing.
func isMisreadingOf(stored string, current gjson.Result) bool {
	return isGarbled(stored, current.Str) || isUnresolvedReference(stored, current)
}

// isGarbled reports whether stored is a text in a legacy charset that was read as UTF-8, which spoils all of the text
// but its ASCII characters.
func isGarbled(stored, text string) bool {
	const replacement = string(utf8.RuneError)
	if !strings.Contains(stored, replacement) || strings.Contains(text, replacement) {
		return false
	}
	wanted := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return -1
		}
		return r
	}, text)
	if wanted == text {
		return false
	}
	// In charsets such as Shift JIS, a character's second byte may look like an ASCII character from @ on.
	const firstTrailByte = '@'
	afterLeadByte := false
	for _, r := range stored {
		switch {
		case r >= utf8.RuneSelf:
		case wanted != "" && rune(wanted[0]) == r:
			wanted = wanted[1:]
		case !afterLeadByte || r < firstTrailByte:
			return false
		}
		afterLeadByte = r >= utf8.RuneSelf
	}
	return wanted == ""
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
	if escaped := flightEscape.FindStringSubmatch(stored); escaped != nil {
		return current.Str == escaped[1]+escaped[2]
	}
	if wholeDollars.MatchString(stored) { // "$12" is a price, unless it has become something that React would refer to
		return current.Type == gjson.JSON || len(current.Str) >= minOutlinedText
	}
	return flightReference.MatchString(stored)
}
