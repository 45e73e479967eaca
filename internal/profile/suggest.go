package profile

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// synonyms pairs what other tools call a key or a value with what a profile calls it.
var synonyms = [][2]string{
	{"selector", "css"}, {"pattern", "regex"}, {"multiple", "all"}, {"language", "locale"}, {"lang", "locale"},
	{"string", "text"}, {"str", "text"}, {"float", "number"}, {"decimal", "number"}, {"price", "money"}, {"null", "none"},
}

// What counts as a typo.
const (
	charactersPerEdit = 3 // a longer word may have more typos
	maxEdits          = 3
	minPrefixLength   = 3 // from which an abbreviation or a longer form counts too

	// The edit distance takes quadratic time.
	maxChoiceLength = 64
	maxTypedBytes   = utf8.UTFMax * maxChoiceLength
)

// closestMatch returns the choice that a text was most likely meant to be, or "".
func closestMatch(text string, choices []string) (best string) {
	if len(text) > maxTypedBytes {
		return ""
	}
	simplify := func(s string) string { return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(s), "-", "_")) }
	text = simplify(text)
	typed := []rune(text)
	editsToBeat := min(max(len(typed)/charactersPerEdit, 1), maxEdits) + 1
	for _, choice := range choices {
		if right := []rune(simplify(choice)); len(right) <= maxChoiceLength {
			if edits := editDistance(typed, right); edits < editsToBeat && edits < len(typed) {
				best, editsToBeat = choice, edits
			}
		}
	}
	if best != "" {
		return best
	}
	for _, choice := range choices {
		oneStartsOther := strings.HasPrefix(text, choice) || strings.HasPrefix(choice, text)
		longEnough := min(len(text), len(choice)) >= minPrefixLength
		if oneStartsOther && longEnough || slices.Contains(synonyms, [2]string{text, choice}) {
			return choice
		}
	}
	return ""
}

// editDistance counts the characters to insert, delete, replace or swap with their neighbour (optimal string alignment).
func editDistance(a, b []rune) int {
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			if i == 0 || j == 0 {
				edits[i][j] = i + j
				continue
			}
			changed := edits[i-1][j-1]
			if a[i-1] != b[j-1] {
				changed++
			}
			edits[i][j] = min(changed, edits[i-1][j]+1, edits[i][j-1]+1)
			if swapped := i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]; swapped {
				edits[i][j] = min(edits[i][j], edits[i-2][j-2]+1)
			}
		}
	}
	return edits[len(a)][len(b)]
}

// suggest returns the end of a message about a word that is none of the choices: the closest one, or a list of them.
func suggest(text string, choices []string) string {
	const maxListed = 24
	if meant := closestMatch(text, choices); meant != "" {
		return "did you mean " + display(meant) + "?"
	}
	if len(choices) > maxListed {
		choices = append(slices.Clip(choices[:maxListed]), "another")
	}
	return "write " + joinWithOr(choices)
}
