package pager

import "github.com/pagedrain/pagedrain/internal/explain/clue"

// signs is a set of observations that speak for or against a control as the way to more of the list.
type signs uint

const (
	saysNext signs = 1 << iota
	saysMore
	looksNext
	relNext
	headNext
	lazy
	nextNumber
	spellsNumber
	inPager
	headline
	notNext

	// claims are the signs that make a control a candidate. The others only support or weaken a claim.
	claims = saysNext | saysMore | looksNext | relNext | headNext | lazy | nextNumber
)

func (s signs) has(anyOf signs) bool { return s&anyOf != 0 }

// weights ranks the candidates. What a reader would press outweighs what only the markup says.
// A sign without a weight only helps to decide whether a candidate is credible.
var weights = []struct {
	sign signs
	clue clue.Clue
}{
	{saysNext, clue.Clue{Name: "says_next", Weight: 5, Text: `its label means "next"`}},
	{relNext, clue.Clue{Name: "rel_next", Weight: 4, Text: `it has rel="next"`}},
	{nextNumber, clue.Clue{Name: "next_number", Weight: 3, Text: "it is the page number after the current one"}},
	{looksNext, clue.Clue{Name: "looks_next", Weight: 2, Text: `its arrow, icon or class means "next"`}},
	{saysMore, clue.Clue{Name: "says_more", Weight: 2, Text: `its label or class means "load more"`}},
	{lazy, clue.Clue{Name: "lazy", Weight: 2, Text: "a script would fetch it as the reader scrolls"}},
	{inPager, clue.Clue{Name: "in_pager", Weight: 2, Text: "it is among page numbers, or in an element named for pagination"}},
	{headNext, clue.Clue{Name: "head_next", Weight: 1, Text: `the page's head names it with rel="next"`}},
	{spellsNumber, clue.Clue{Name: "number_in_address", Text: "its page number is in its address too"}},
	{headline, clue.Clue{Name: "headline", Text: "its text reads as a title"}},
	{notNext, clue.Clue{Name: "not_next", Text: "a label or a class says that it leads somewhere else"}},
}

// relationWeights ranks the candidates by their addresses.
var relationWeights = map[relation]clue.Clue{
	follows:   {Name: "address_follows", Weight: 5, Text: "its address names the page after this one"},
	paged:     {Name: "address_paged", Weight: 4, Text: "its address names a page, an offset or a cursor"},
	counts:    {Name: "address_counts_up", Weight: 3, Text: "its address differs only in a number that goes up by one"},
	near:      {Name: "address_same_path", Weight: 2, Text: "its address has the same path and another query"},
	below:     {Name: "address_below", Weight: 1, Text: "its address is below this page's path"},
	unrelated: {Name: "address_unrelated", Text: "its address is unrelated to this page's"},
	leaps:     {Name: "address_leaps", Weight: -1, Text: "its address names a page beyond the next"},
	back:      {Name: "address_back", Weight: -2, Text: "its address names an earlier page"},
	same:      {Name: "address_same", Weight: -3, Text: "its address is this page's own"},
}

func (s signs) clues() clue.List {
	var clues clue.List
	for _, row := range weights {
		if s.has(row.sign) {
			clues = append(clues, row.clue)
		}
	}
	return clues
}
