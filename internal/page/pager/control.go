package pager

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// Control is what a link or a button says about itself, whether it was read from served HTML or from Chrome.
type Control struct {
	Text   string
	Labels []string // its aria-label, title and alt, and those of the elements in it
	// Names are its classes, id and the like, then those of the elements in it. Each is read by itself.
	Names []string
	// Context is its names and its parent's classes in one text. Read together they can tell more than each does
	// alone: "next" inside "gallery-nav" turns no page. Served links do without, as their addresses tell more still.
	Context string
	Rel     string
	Icon    []string // the attribute values of a control without text, one of which may name an icon
}

// maxLabelLength is in bytes. A longer text is prose, or a whole card that is one link, and is not worth reading.
const maxLabelLength = 120

// Meaning returns what pressing the control would do. Words outrank names, and names outrank arrows and icons.
func (c Control) Meaning() labels.Meaning {
	meaning, _ := c.read()
	return meaning
}

func (c Control) read() (meaning labels.Meaning, inWords bool) {
	if meaning := c.wordsMean(); meaning != labels.Unknown {
		return meaning, true
	}
	if meaning := c.namesMean(); meaning != labels.Unknown {
		return meaning, false
	}
	if slices.ContainsFunc(c.Icon, func(name string) bool { return labels.OfName(name) == labels.Risky }) {
		return labels.Risky, false
	}
	if c.hasRightwardIcon() {
		return labels.Next, false
	}
	return c.arrowMeans(), false
}

func (c Control) hasRightwardIcon() bool {
	return slices.ContainsFunc(c.Icon, rightwardIcon.MatchString)
}

var rightwardIcon = regexp.MustCompile(`(?i)(arrow|chevron|angle|caret)[\w-]*(right|forward)|right[-_]?arrow`)

// texts returns the control's text and labels, without the empty ones.
func (c Control) texts() []string {
	return slices.DeleteFunc(append([]string{c.Text}, c.Labels...), func(text string) bool { return text == "" })
}

// Caption returns the control's text, else its first label, else "".
func (c Control) Caption() string {
	if texts := c.texts(); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// wordsMean takes the first label that it understands, unless another one warns against the control,
// as the title "Next article" does on a link that says "Next".
func (c Control) wordsMean() labels.Meaning {
	meaning := labels.Unknown
	for _, text := range c.texts() {
		if !hasLetter(text) {
			continue
		}
		switch said := labels.Of(text); {
		case said == labels.Risky:
			return said
		case said == labels.Elsewhere, said == labels.Last, meaning == labels.Unknown:
			meaning = said
		}
	}
	return meaning
}

func (c Control) namesMean() labels.Meaning {
	// A control shares its parent with the arrow that points the other way, so an arrow outranks the context.
	if c.Context != "" && c.arrowMeans() == labels.Unknown {
		if meaning := labels.OfName(c.Context); meaning != labels.Unknown {
			return meaning
		}
	}
	for _, name := range c.Names {
		if name == "" || len(name) > maxLabelLength {
			continue
		}
		if meaning := labels.OfName(name); meaning != labels.Unknown {
			return meaning
		}
	}
	return labels.Unknown
}

func (c Control) arrowMeans() labels.Meaning {
	for _, text := range c.texts() {
		if hasLetter(text) {
			continue
		}
		if meaning := labels.Of(text); meaning != labels.Unknown {
			return meaning
		}
	}
	return labels.Unknown
}

// signs returns what the control itself shows. Its address and its place in the page add more signs.
func (c Control) signs() signs {
	found := relSigns(c.Rel)
	meaning, inWords := c.read()
	switch meaning {
	case labels.Unknown:
	case labels.Next:
		if inWords {
			found |= saysNext
		} else {
			found |= looksNext
		}
	case labels.More:
		found |= saysMore
	case labels.Previous, labels.Elsewhere, labels.Risky:
		found |= notNext
	default:
		found |= otherPurpose
	}
	if inWords {
		return found | inKnownWords
	}
	// A name such as "carousel-next" does not cancel the arrow, since the carousel may be the list.
	if c.arrowMeans() == labels.Next && (meaning == labels.Next || meaning == labels.Elsewhere) {
		found |= forwardArrow
	}
	return found
}

func relSigns(rel string) (found signs) {
	if hasRel(rel, "next") {
		found |= relNext
	}
	if hasRel(rel, "prev") || hasRel(rel, "previous") {
		found |= notNext
	}
	return found
}

func hasRel(attribute, rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(attribute)), rel)
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
