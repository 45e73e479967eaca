package source

import (
	"hash/maphash"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A drawing is one state of a card. A page may draw a card in stages, draw it again, or reuse its element for
// another record.
type drawing struct {
	element int64
	raw     record.Raw
	places  []string // where it has a text or a link
	content uint64   // a hash of all that is read from it
	hasLink bool
	hasEcho bool // see [drawing.withoutEcho]
	fingerprint
}

// A fingerprint is what is remembered of a card to know it again.
type fingerprint struct {
	name  uint64 // a hash of its title and link, or 0 if it has neither
	texts textSet
}

// A textSet holds the hashes of the texts and links that a card shows.
type textSet []uint64

// fillsIn reports whether a card shows all that an earlier one did, and more.
func (s textSet) fillsIn(earlier textSet) bool {
	lacks := func(text uint64) bool { return !slices.Contains(s, text) }
	return len(earlier) > 0 && len(s) > len(earlier) && !slices.ContainsFunc(earlier, lacks)
}

func (f fingerprint) hasNameOf(other fingerprint) bool { return f.name != 0 && f.name == other.name }

var seed = maphash.MakeSeed()

// newDrawing takes a card's texts by their places, and its texts for the profile's fields.
func newDrawing(element int64, raw record.Raw, texts map[string]string, profileTexts string) drawing {
	d := drawing{element: element, raw: raw, content: maphash.String(seed, raw.Card+profileTexts), hasLink: gjson.Get(raw.Card, "url").Exists()}
	d.name = nameOf(raw.Card)
	for place, text := range texts {
		d.places, d.texts = append(d.places, place), append(d.texts, maphash.String(seed, text))
	}
	return d
}

func nameOf(card string) uint64 {
	if name := gjson.Get(card, "[title,url]").Raw; name != "[]" {
		return maphash.String(seed, name)
	}
	return 0
}

// drawnCards turns the states of a page's elements into records. It holds the states back until it is told to release
// them, so that only a card's last state counts.
//
// Cards are deduplicated by what they say. Counting elements would not do: a virtual list reuses the same twenty
// however far it is scrolled.
type drawnCards struct {
	held []drawing
	gone map[int64]bool // the elements that have left the page since the last release

	released  int                    // how many cards; a card's number is how many came before it
	contents  map[uint64]bool        // of every state that was released
	names     map[uint64]bool        // likewise
	inElement map[int64]releasedCard // what each element on the page showed last
}

type releasedCard struct {
	number int // unknownCard if the card was first shown by another element
	fingerprint
}

const unknownCard = -1

func newDrawnCards() *drawnCards {
	return &drawnCards{gone: map[int64]bool{}, contents: map[uint64]bool{}, names: map[uint64]bool{}, inElement: map[int64]releasedCard{}}
}

// hold adds the states that a page shows at one moment, each in place of an earlier state of the same card.
// It reports whether any was such a later state.
func (c *drawnCards) hold(states []drawing, gone []int64) (replaced bool) {
	for _, element := range gone {
		c.gone[element] = true
	}
	earlier := c.held
	for _, d := range states {
		at := slices.IndexFunc(earlier, func(before drawing) bool {
			if before.element == d.element {
				return d.texts.fillsIn(before.texts) || d.hasNameOf(before.fingerprint)
			}
			return c.gone[before.element] && (d.texts.fillsIn(before.texts) || d.hasLink && d.hasNameOf(before.fingerprint))
		})
		if at < 0 {
			c.held = append(c.held, d)
			continue
		}
		replaced = replaced || d.content != c.held[at].content
		c.held[at], earlier[at] = d, d // an append may have moved c.held
	}
	return replaced
}

func (c *drawnCards) hasShown(d drawing) bool {
	return c.contents[d.content] || d.hasEcho && c.names[d.name]
}

// unseen returns the held states that are of no card released before, as far as their contents and elements tell.
func (c *drawnCards) unseen() []drawing {
	return slices.DeleteFunc(slices.Clone(c.held), func(d drawing) bool {
		return c.hasShown(d) || d.hasLink && d.hasNameOf(c.inElement[d.element].fingerprint)
	})
}

// minCardsOfPageTurn is how many elements must change at once before that counts as a turned page, on which
// an element shows another record even if its name stays the same. Fewer are cards that were updated.
const minCardsOfPageTurn = 3

// areMostReused reports whether most of the page's elements have been reused for cards with other names.
func (c *drawnCards) areMostReused() bool {
	reused := 0
	for _, d := range c.held {
		if before, known := c.inElement[d.element]; known && d.name != before.name && !d.texts.fillsIn(before.texts) {
			reused++
		}
	}
	return reused >= minCardsOfPageTurn && 2*reused > len(c.inElement)
}

// release returns the held states as new cards, and as changes to earlier ones.
func (c *drawnCards) release() (sight Sight) {
	// A title alone is a weak name, so for a card without a link any large change counts as a turned page.
	hasTurned, mayHaveTurned := c.areMostReused(), len(c.held)+len(c.gone) >= minCardsOfPageTurn
	for _, d := range c.held {
		before, known := c.inElement[d.element]
		keepsName := d.hasNameOf(before.fingerprint) && !hasTurned && (d.hasLink || !mayHaveTurned)
		isSameCard := known && before.number != unknownCard && (keepsName || d.texts.fillsIn(before.texts))
		switch {
		case isSameCard && before.texts.fillsIn(d.texts): // it is being drawn again, and its gaps must not replace values
			continue
		case c.contents[d.content] && isSameCard: // it has gone back to a state that is known
		case c.hasShown(d) && !isSameCard:
			before.number = unknownCard
			sight.redrawn++
		case isSameCard:
			sight.Changed = append(sight.Changed, Change{before.number, d.raw})
		default:
			before.number = c.released
			c.released++
			sight.Cards, sight.texts = append(sight.Cards, d.raw), append(sight.texts, d.texts)
		}
		c.contents[d.content], c.names[d.name] = true, true
		c.inElement[d.element] = releasedCard{before.number, d.fingerprint}
	}
	for element := range c.gone {
		delete(c.inElement, element)
	}
	c.held = nil
	clear(c.gone)
	return sight
}
