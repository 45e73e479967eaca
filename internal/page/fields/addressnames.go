package fields

import (
	"regexp"
	"slices"
	"strings"
)

var imageFile = regexp.MustCompile(`(?i)\.(jpe?g|png|webp|avif|gif)(\?|$)`)

// linkNames names a link after its text's column, its own fixed words, or where it leads.
func (t *table) linkNames(c *column) (names []candidate) {
	suffix := "_url"
	if c.isList {
		suffix = "_urls"
	}
	add := func(stem string) {
		if stem != "" && stem != "display_url" {
			names = append(names, candidate{singular(stem) + suffix, true})
		}
	}
	for _, text := range filter(t.columns, func(other *column) bool { return other.attr == textOf && c.isLinkOf(other) }) {
		add(text.name)
	}
	if most(c.texts, imageFile.MatchString) && !c.isList {
		names = append(names, candidate{"full_image", true})
	}
	add(c.captionName())
	add(c.heading)
	if c.isAuthor() {
		add("author")
	}
	if most(c.texts, func(link string) bool { return strings.HasPrefix(link, "mailto:") }) {
		add("email")
	}
	if text := t.nameOfTextAt(c); text != "" {
		names = append(names, candidate{text + "_links", true})
	}
	if c.mostly(func(n *node) bool {
		return !n.hasWords() && n.contains(func(inner *node) bool { return inner.image != "" })
	}) {
		names = append(names, candidate{"image_link", true})
	}
	add(c.markupName)
	add(c.linkTargetName())
	add(c.className())
	return append(names, candidate{name: "link"})
}

func (t *table) imageNames(c *column) (names []candidate) {
	suffix := "_image"
	if c.isList {
		suffix = "_images"
	}
	for _, stem := range []string{c.heading, t.nameOfTextAt(c), c.markupName, c.className()} {
		if slices.Contains([]string{"avatar", "logo", "image"}, stem) {
			names = append(names, candidate{stem, true})
		} else if stem != "" {
			names = append(names, candidate{stem + suffix, true})
		}
	}
	if c.isList {
		names = append(names, candidate{name: "images"})
	}
	return append(names, candidate{"image", true})
}

// nameOfTextAt returns the name of the text that the column's links, images or tooltips are within, or "".
func (t *table) nameOfTextAt(c *column) string {
	path := func(p place) []string {
		return mapped(p.path, func(s step) string { s.without = nil; return s.String() })
	}
	for _, text := range t.columns {
		if text.attr == textOf && text.places[0].label == c.places[0].label && slices.Equal(path(text.places[0]), path(c.places[0])) {
			return text.name
		}
	}
	return ""
}
