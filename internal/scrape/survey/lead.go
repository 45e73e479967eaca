package survey

import "github.com/pagedrain/pagedrain/internal/page/cards"

// HasLead reports whether a record seems to stand above the list. The next page tells whether it belongs to the list.
func (c Candidate) HasLead() bool {
	_, found := c.list.Lead()
	return found
}

// takesLead reports whether the lead is the list's first record: the list goes on in the next page, which has no lead.
func (c Candidate) takesLead() bool {
	lead, _ := c.list.Lead()
	return lead.Distinct && c.next != nil && c.goesOnIn(c.next) && c.nextLead() == cards.Lead{}
}

// repeatsLead reports whether the next page has the same lead, which makes it a part of the site's template.
func (c Candidate) repeatsLead() bool {
	lead, found := c.list.Lead()
	return found && c.next != nil && c.nextLead() == lead
}

func (c Candidate) nextLead() cards.Lead {
	lead, _ := cards.List{Cards: c.next.cardsOf(c.Card)}.Lead()
	return lead
}
