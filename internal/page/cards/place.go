package cards

import "strings"

// IsAddress reports whether a place holds a link or an image.
func IsAddress(place string) bool {
	return strings.HasSuffix(place, "@href") || strings.HasSuffix(place, "@src")
}

// LabelOf returns the label at which a place starts, or "".
func LabelOf(place string) string {
	rest, isLabelled := strings.CutPrefix(place, labelPrefix)
	if !isLabelled {
		return ""
	}
	return rest[:strings.IndexAny(rest+" ", " @")]
}
