package fields

import (
	"cmp"
	"strings"
)

// An Outline is a place as plain data, for a program that has CSS selectors and none of this package's rules.
// It may mean more or other text than the place does, so a caller has to check what it gives.
type Outline struct {
	Label     string // where the steps start, if not at the card
	Steps     []OutlineStep
	Without   []OutlineStep // the children that are no part of the text
	Line      *int          // if set, the value is a line of the text, which this number picks as Nth does
	Attribute string        // "" for the text
}

// An OutlineStep picks some of an element's children.
type OutlineStep struct {
	CSS string
	Nth int // counts the children that match CSS, from the last if it is negative; 0 for all of them
}

// OutlineOf returns the outline of a place. There is none for a kind such as li:price.
// CSS cannot say "without a stable class", so classesOf returns the classes that a bare tag is not to match.
func OutlineOf(text string, classesOf func(tag string) []string) (_ Outline, ok bool) {
	p, ok := parsePlace(cmp.Or(text, cardItself)) // version 1 has an empty path for the card
	if !ok {
		return Outline{}, false
	}
	outline := func(s step) OutlineStep {
		ok = ok && s.kind == "" && s.tag != lineTag
		if len(s.classes) == 0 && !cellTags[s.tag] {
			s.not = classesOf(s.tag)
		}
		return OutlineStep{s.css(), s.nth}
	}
	var line *int
	if last := p.last(); last.tag == lineTag && last.kind == "" {
		line, p.path = &last.nth, p.path[:len(p.path)-1]
	}
	steps, without := mapped(p.path[1:], outline), mapped(p.last().without, outline)
	return Outline{p.label, steps, without, line, strings.TrimPrefix(attributeSuffixes[p.attr], "@")}, ok
}
