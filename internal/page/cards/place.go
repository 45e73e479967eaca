package cards

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// IsAddress reports whether a place holds a link or an image.
func IsAddress(place string) bool {
	return strings.HasSuffix(place, "@href") || strings.HasSuffix(place, "@src")
}

// FormatPlaces writes places as a profile's field has them. [ParsePlaces] is its inverse.
func FormatPlaces(places []string) string { return strings.Join(places, ", ") }

// ParsePlaces reads places that are separated by commas. A label may be written as the card shows it.
func ParsePlaces(text string) ([]string, error) { return fields.ParsePlaces(text) }

// SelectorsFor returns CSS selectors for the elements at the places, from the loosest to the strictest: the last
// step of each path, the last two, and so on. CSS cannot say all that a place does, so a caller has to check
// what they find. There are none for a label or for the card itself.
func SelectorsFor(places []string) (selectors []string) {
	var paths [][]string
	depth := 0
	for _, place := range places {
		steps := fields.CSSPath(place)
		if len(steps) == 0 {
			return nil
		}
		paths, depth = append(paths, steps), max(depth, len(steps))
	}
	for length := 1; length <= depth; length++ {
		var tails []string
		for _, steps := range paths {
			if tail := strings.Join(steps[max(len(steps)-length, 0):], stepSeparator); !slices.Contains(tails, tail) {
				tails = append(tails, tail)
			}
		}
		if length == depth || !slices.Contains(tails, "a") { // a later card may have another link before this one
			selectors = append(selectors, strings.Join(tails, ", "))
		}
	}
	return selectors
}
