package source

import (
	"hash/maphash"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/page/cards"
)

// contextOf returns what Chrome has seen around a card.
func (s *Screen) contextOf(card browser.Card) cards.Context {
	return cards.ParseContext(card.Context.Before, card.Context.After, card.Context.Spanning, s.headings.above(card))
}

// A headingMemory supplies the headings that have left the page, because it was turned, or because it draws only
// the rows in sight.
type headingMemory struct {
	latest cards.Above
	byCard map[uint64]cards.Above // by a hash of the card's markup, for when the card is drawn again later
}

func (m *headingMemory) above(card browser.Card) cards.Above {
	if len(card.Context.Above) == 0 && len(m.latest) == 0 {
		return nil
	}
	hash := maphash.String(seed, card.HTML)
	if known, isRedrawn := m.byCard[hash]; isRedrawn {
		return cards.Above(card.Context.Above).Or(known)
	}
	if m.byCard == nil {
		m.byCard = map[uint64]cards.Above{}
	}
	m.latest = cards.Above(card.Context.Above).Or(m.latest)
	m.byCard[hash] = m.latest
	return m.latest
}
