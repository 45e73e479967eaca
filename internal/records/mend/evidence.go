package mend

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A tally compares a reading with the stored values, sample by sample.
type tally struct {
	agreed  int  // the reading gives the stored value, and that is not blank
	changed int  // it gives another value or none, as it would after a change on the site
	misread int  // it gives another value or none, and the sample shows that this is no change on the site
	missed  int  // of the misread, those on which it gives nothing
	varied  bool // the samples on which it agrees, blank ones included, do not all have the same value
}

func (t tally) mismatches() int { return t.changed + t.misread }

// agreement counts the samples on which a reading gives a field's stored value.
func agreement(r reading, stored []want) (agreed int) {
	for i, w := range stored {
		if w.text != "" && r.values[i] == w.text {
			agreed++
		}
	}
	return agreed
}

// mostlyGives reports whether a reading gives more than half of the stored values.
func mostlyGives(r reading, s *subject) bool { return 2*agreement(r, s.stored) > len(s.examples()) }

// tallyOf compares a reading with a field's stored values. stillShown says on which samples the stored value is
// still to be found, by any selector.
func (b *bench) tallyOf(s *subject, r reading, stillShown []bool) (t tally) {
	agreedOn := map[string]bool{}
	for i, w := range s.stored {
		switch text := r.values[i]; {
		case !w.isKnown:
		case text == w.text && b.readsOldPrice(s, r, i):
			t.misread++
		case text == w.text:
			agreedOn[text] = true
			t.agreed += min(len(text), 1)
		case stillShown[i] && text == "":
			t.misread++
			t.missed++
		case stillShown[i] || text != "" && !b.isPlausible(s, i, text):
			t.misread++
		default:
			t.changed++
		}
	}
	t.varied = len(agreedOn) > 1
	return t
}

// readsOldPrice reports whether a reading has found the stored price only because the price has changed since,
// and the card shows the old one struck out.
func (b *bench) readsOldPrice(s *subject, r reading, sample int) bool {
	return s.kind == amount && slices.ContainsFunc(r.elements[sample], b.isStruckOut) && !s.isForOldPrices()
}

func (b *bench) isStruckOut(n *html.Node) bool {
	if _, isCached := b.struckOut[n]; !isCached {
		b.struckOut[n] = n.Type == html.ElementNode && fields.IsStruckOut(n)
	}
	return b.struckOut[n]
}

// isForOldPrices reports whether a field is meant to read what is struck out: its name or its selector says so.
func (s *subject) isForOldPrices() bool {
	return fields.NamesOldPrice(s.Name+" "+s.CSS+" "+s.Place) || s.CSS == "s" || s.Place == "s"
}

// minTellingLength is the length from which a text is not on a card by chance.
const minTellingLength = 8

// stillShown reports, for each sample, whether it still has a field's stored value somewhere.
func (b *bench) stillShown(s *subject, readings []reading) []bool {
	shown := make([]bool, len(s.stored))
	for _, r := range readings {
		isByChance := agreement(r, s.stored) < 2
		for _, i := range s.examples() {
			if r.values[i] == s.stored[i].text && !b.readsOldPrice(s, r, i) && (!isByChance || len(r.values[i]) >= minTellingLength) {
				shown[i] = true
			}
		}
	}
	for _, i := range s.examples() {
		first, _, _ := strings.Cut(s.stored[i].text, elementSeparator)
		shown[i] = shown[i] || len(first) >= minTellingLength && b.hasText(i, first)
	}
	return shown
}

// hasText reports whether a sample has a text anywhere but in an old price, or has it as a link or an image.
func (b *bench) hasText(sample int, text string) bool {
	probe := b.probes[sample]
	for n := range probe.Root.Descendants() {
		if leadsTo(probe.Page(), dom.Attr(n, "href"), text) || n.Data == "img" && leadsTo(probe.Page(), dom.Image(n), text) {
			return true
		}
	}
	return strings.Contains(value.Clean(dom.Text(dom.Without(probe.Root, b.isStruckOut))), text)
}

func leadsTo(page *dom.Page, reference, address string) bool {
	if reference == "" {
		return false
	}
	resolved := page.Resolve(reference)
	return resolved != nil && resolved.String() == address
}

// isPlausible reports whether a field may have changed to a text on a sample. The text must not be another field's,
// and must look like the field's stored values. Where the field had no value, only a figure or a badge
// that other records have is likely to be new: a link or a free text could be anything.
func (b *bench) isPlausible(s *subject, sample int, text string) bool {
	isOthers := func(other *subject) bool { return other != s && other.stored[sample].text == text && len(text) > 2 }
	isSeen := slices.ContainsFunc(s.stored, func(w want) bool { return w.text == text })
	kind := kindOf(text)
	if s.stored[sample].text == "" {
		return !slices.ContainsFunc(b.subjects, isOthers) && (kind == s.kind && kind.isFigure() || isSeen && kind == words)
	}
	return !slices.ContainsFunc(b.subjects, isOthers) && (kind == s.kind || isSeen)
}

// A kind is what a value looks like.
type kind int

const (
	words kind = iota
	address
	amount
	date
)

func kindOf(text string) kind {
	switch {
	case strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "/"):
		return address
	case value.IsDate(text) || value.IsRelativeTime(text):
		return date
	case value.IsPrice(text) || value.IsQuantity(text) || strings.Trim(text, "-+.,0123456789") == "":
		return amount
	}
	return words
}

// isFigure reports whether values of the kind change as a matter of course, and are often equal by chance.
func (k kind) isFigure() bool { return k == amount || k == date }

// commonKind returns the kind of most of the texts that are not blank.
func commonKind(texts []string) (common kind) {
	counts := map[kind]int{}
	for _, text := range texts {
		if text != "" {
			kind := kindOf(text)
			if counts[kind]++; counts[kind] > counts[common] {
				common = kind
			}
		}
	}
	return common
}

func (s *subject) storedTexts() (texts []string) {
	for _, w := range s.stored {
		texts = append(texts, w.text)
	}
	return texts
}

// readsApartFrom reports whether two readings take their values from different places on most samples.
// An element and one inside it are the same place.
func (r reading) readsApartFrom(other reading) bool {
	if r.field.JSON != "" {
		return r.field.JSON.BeforeWildcard() != other.field.JSON.BeforeWildcard()
	}
	apart, together := 0, 0
	for i, elements := range r.elements {
		if len(elements) == 0 || len(other.elements[i]) == 0 {
			continue
		}
		if a, b := elements[0], other.elements[i][0]; contains(a, b) || contains(b, a) || rootOf(a) != rootOf(b) {
			together++ // a heading, or a card with a label lifted out, is a copy whose elements cannot be compared
		} else {
			apart++
		}
	}
	return apart > together
}

func rootOf(n *html.Node) *html.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}
