package cards

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
)

// A place is the address of a value in a card. Places are stored, and stand in profiles, so their spelling is fixed:
//
//	div.info > h3       the text of the element at the end of this path from the card, without its inner fields
//	div.info > a@href   that element's link; @src is its image
//	label=ships_from    the text that the card labels "Ships from:", wherever in the card that is
//
// The path of the card itself is empty.
const (
	stepSeparator = " > "
	labelPrefix   = "label="
	// cardItself spells the empty place in a profile's field, where an empty text would mean no place at all.
	cardItself = ":scope"
)

func labelPlace(name string) string { return labelPrefix + name }

// place tells a value apart from the card's other values. Values that share a place form an array.
func (v cardValue) place() string {
	switch {
	case v.label != "":
		return labelPlace(v.label)
	case v.attr != "":
		return v.path + "@" + v.attr
	}
	return v.path
}

// IsAddress reports whether a place holds a link or an image.
func IsAddress(place string) bool {
	return strings.HasSuffix(place, "@href") || strings.HasSuffix(place, "@src")
}

// FormatPlaces writes places as a profile's field has them. [ParsePlaces] is its inverse.
func FormatPlaces(places []string) string {
	places = slices.Clone(places)
	if at := slices.Index(places, ""); at >= 0 {
		places[at] = cardItself
	}
	return strings.Join(places, ", ")
}

// ParsePlaces reads places that are separated by commas. A label may be written as the card shows it.
func ParsePlaces(text string) (places []string, err error) {
	for written := range strings.SplitSeq(text, ",") {
		place, ok := parsePlace(strings.TrimSpace(written))
		if !ok {
			return nil, fmt.Errorf("%.60q is no place; write one such as div.info > h3, a@href or label=area, or use css", written)
		}
		places = append(places, place)
	}
	return places, nil
}

func parsePlace(text string) (place string, ok bool) {
	if label, isLabel := strings.CutPrefix(text, labelPrefix); isLabel {
		return labelPlace(snake(label)), snake(label) != ""
	}
	if text == cardItself || text == "@href" || text == "@src" {
		return strings.TrimPrefix(text, cardItself), true
	}
	steps := strings.Split(text, ">")
	for i := range steps {
		steps[i] = strings.TrimSpace(steps[i])
	}
	place = strings.Join(steps, stepSeparator)
	return place, placeShape.MatchString(place)
}

// A step is a tag with either one class or its number among the siblings of that tag.
const stepShape = `[^\s.#@,>\[]+(\.[\w-]+)?`

var placeShape = regexp.MustCompile(`^` + stepShape + `( > ` + stepShape + `)*(@href|@src)?$`)

// SelectorsFor returns CSS selectors for the elements at the places, from the loosest to the strictest: the last
// step of each path, the last two, and so on. CSS cannot say all that a place does, so a caller has to check
// what they find. There are none for a label or for the card itself.
func SelectorsFor(places []string) (selectors []string) {
	var paths [][]string
	depth := 0
	for _, place := range places {
		path, _, _ := strings.Cut(place, "@")
		if _, err := cascadia.Compile(path); err != nil || strings.HasPrefix(place, labelPrefix) {
			return nil
		}
		steps := strings.Split(path, stepSeparator)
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
