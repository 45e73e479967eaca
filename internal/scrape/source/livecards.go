package source

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// cardRecords remembers the record that each card of a screen has become.
type cardRecords struct {
	all     []cardRecord     // by the card's number
	withKey map[string][]int // the number of the first card of each record, by its key
	areLive bool             // a card has changed its values while it was shown, as with live prices
}

type cardRecord struct {
	record.Identity
	steadyHash uint32
	texts      textSet
}

// earlier returns the record that a card with the same identity has become, or nil. A card that lacks its
// tie-breaker may be an unfinished state of any record with its key.
func (c *cardRecords) earlier(id record.Identity) *cardRecord {
	numbers := c.withKey[id.Key]
	at := slices.IndexFunc(numbers, func(number int) bool {
		tieBreaker := c.all[number].TieBreaker
		return tieBreaker == id.TieBreaker || tieBreaker == 0 || id.TieBreaker == 0
	})
	if at < 0 {
		return nil
	}
	return &c.all[numbers[at]]
}

// addCards adds the records of a sight's cards to the move.
func (l *Live) addCards(sight Sight) {
	newBefore, clashes := l.move.NewRecords, 0
	for i, r := range l.readCards(sight.Cards) {
		card := cardRecord{r.Identity(), r.SteadyHash, sight.texts[i]}
		switch earlier := l.cards.earlier(card.Identity); {
		case earlier == nil:
			l.cards.withKey[r.Key] = append(l.cards.withKey[r.Key], len(l.cards.all))
			l.addNew([]record.Record{r})
		case card.texts.fillsIn(earlier.texts):
			*earlier = card
			l.add(r)
		case !earlier.texts.fillsIn(card.texts) && earlier.steadyHash != card.steadyHash:
			clashes++
		}
		l.cards.all = append(l.cards.all, card)
	}
	for _, change := range sight.Changed {
		r := l.readCards([]record.Raw{change.Card})[0]
		// The change may have reached the fields of the key, and must not make a second record.
		known := l.cards.all[change.Number]
		l.cards.areLive = l.cards.areLive || r.SteadyHash != known.steadyHash
		r.Key, r.TieBreaker = known.Key, known.TieBreaker
		l.add(r)
	}
	// A card that comes again with another price, as when a list is drawn anew, comes among other known cards.
	// One that comes among new records is a record of its own, which its key cannot tell apart.
	if amongNew := sight.redrawn == 0 && l.move.NewRecords-newBefore > clashes; amongNew && !l.cards.areLive {
		l.move.KeyClashes += clashes
	}
	l.move.Adverts = append(l.move.Adverts, l.readCards(sight.Adverts)...)
}
