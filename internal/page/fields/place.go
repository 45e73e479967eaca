package fields

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A place is the address of a value in a card. Places are stored, and stand in profiles, so their spelling is fixed:
//
//	div.info > h3               the text of the element at the end of this path from the card
//	h3 > a@href                 its link, or those in it; @src is its image, and @title and @alt are those attributes
//	p:nth(2)                    the second p that has no class; :nth(-1) is the last
//	span.price:not(.old)        as in CSS
//	li:price                    an li whose text is of this [kind]
//	div.info -h3 -p.by          the text of div.info without these children
//	div.info -h3 > text():nth(2)  the second line of that text
//	label=ships_from            what the card labels "Ships from", wherever that is; a path may go on from there
//	:scope                      the card itself
type place struct {
	label string // where the path starts, if not at the card
	path  []step // the first step stands for the start, and has no tag
	attr  attribute
}

// An attribute is what is read of a node. Attributes are bits, so that one value can hold a set of them.
type attribute uint8

const (
	textOf attribute = 1 << iota
	linkIn
	imageIn
	tooltipOf
	altOf
)

var attributeSuffixes = map[attribute]string{textOf: "", linkIn: "@href", imageIn: "@src", tooltipOf: "@title", altOf: "@alt"}

// A step picks some of a node's children.
type step struct {
	tag          string
	classes, not []string
	kind         kind // "" for any
	nth          int  // counts the children that match the rest of the step; 0 for all of them
	without      []step
}

const (
	stepSeparator    = " > "
	withoutSeparator = " -"
	labelPrefix      = "label="
	cardItself       = ":scope"
)

func startAt(label string) place { return place{label: label, path: []step{{}}, attr: textOf} }

func (p place) last() step { return p.path[len(p.path)-1] }

func (p place) child(s step) place {
	p.path = append(slices.Clip(p.path), s)
	return p
}

func (p place) without(children []step) place {
	p.path = slices.Clone(p.path)
	p.path[len(p.path)-1].without = children
	return p
}

func (p place) reading(attr attribute) place {
	p.attr = attr
	return p
}

func (p place) String() string {
	steps := mapped(p.path, step.String)
	switch {
	case p.label != "":
		steps[0] = labelPrefix + p.label + steps[0]
	case steps[0] != "" || len(steps) == 1:
		steps[0] = cardItself + steps[0]
	default:
		steps = steps[1:]
	}
	return strings.Join(steps, stepSeparator) + attributeSuffixes[p.attr]
}

func (s step) String() string {
	text := s.css()
	if s.kind != "" {
		text += ":" + string(s.kind)
	}
	if s.nth != 0 {
		text += ":nth(" + strconv.Itoa(s.nth) + ")"
	}
	for _, child := range s.without {
		text += withoutSeparator + child.String()
	}
	return text
}

// css returns the part of the step that is spelled as in CSS.
func (s step) css() string {
	text := strings.Join(append([]string{s.tag}, s.classes...), ".")
	for _, class := range s.not {
		text += ":not(." + class + ")"
	}
	return text
}

func parsePlace(text string) (p place, ok bool) {
	p.attr = textOf
	if at := strings.LastIndexByte(text, '@'); at >= 0 {
		for attr, suffix := range attributeSuffixes {
			if suffix == text[at:] {
				p.attr, text = attr, cmp.Or(text[:at], cardItself)
				break
			}
		}
	}
	for i, written := range strings.Split(text, ">") {
		own, children, hasChildren := strings.Cut(strings.TrimSpace(written), withoutSeparator)
		var s step
		switch label, isLabel := strings.CutPrefix(own, labelPrefix); {
		case i == 0 && isLabel:
			p.label = Name(label)
			ok = p.label != ""
		case i == 0 && own == cardItself:
			ok = true
		case i == 0:
			p.path = []step{{}}
			fallthrough
		default:
			s, ok = parseStep(own)
		}
		for child := range strings.FieldsSeq(children) {
			left, isStep := parseStep(strings.TrimPrefix(child, "-"))
			s.without, ok = append(s.without, left), ok && isStep
		}
		if !ok || hasChildren && children == "" {
			return place{}, false
		}
		p.path = append(p.path, s)
	}
	return p, true
}

func parseStep(text string) (s step, ok bool) {
	parts := strings.Split(text, ":")
	names := strings.Split(parts[0], ".")
	s.tag, s.classes = names[0], names[1:]
	for _, part := range parts[1:] {
		name, argument, _ := strings.Cut(strings.TrimSuffix(part, ")"), "(")
		nth, _ := strconv.Atoi(argument) // 0 is refused below
		switch {
		case name == "not" && strings.HasPrefix(argument, "."):
			s.not = append(s.not, argument[1:])
		case name == "nth" && nth != 0:
			s.nth = nth
		case slices.Contains(kinds, kind(part)):
			s.kind = kind(part)
		default:
			return s, false
		}
	}
	return s, !slices.Contains(names, "") && !strings.ContainsAny(parts[0], " #@[,=")
}

// FormatPlaces writes places as a profile's field has them. [ParsePlaces] is its inverse.
func FormatPlaces(places []string) string { return strings.Join(places, ", ") }

// ParsePlaces reads places that are separated by commas, and returns them in their usual spelling. A label may be
// written as the card shows it.
func ParsePlaces(text string) (places []string, err error) {
	for written := range strings.SplitSeq(text, ",") {
		p, ok := parsePlace(strings.TrimSpace(written))
		if !ok {
			return nil, fmt.Errorf("%.60q is no place; write one such as div.info > h3, a@href or label=area, or use css", written)
		}
		places = append(places, p.String())
	}
	return places, nil
}
