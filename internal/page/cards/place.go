package cards

import (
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

// LabelOf returns the label at which a place starts, or "".
func LabelOf(place string) string {
	rest, isLabelled := strings.CutPrefix(place, labelPrefix)
	if !isLabelled {
		return ""
	}
	return rest[:strings.IndexAny(rest+" ", " @")]
}
