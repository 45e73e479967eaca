package pager

import (
	"cmp"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
)

// Rating is how likely a candidate is to bring more of the list.
type Rating struct {
	// Credible says that the clues are enough to act on. A high score alone is not enough:
	// the link to a blog's next article scores well.
	Credible bool
	Clues    clue.List
}

// compare orders the credible before the others, and each by falling score.
func (r Rating) compare(other Rating) int {
	switch {
	case r.Credible == other.Credible:
		return cmp.Compare(other.Clues.Score(), r.Clues.Score())
	case r.Credible:
		return -1
	}
	return 1
}

// signs is a set of observations that speak for or against a control as the way to more of the list.
// The table [weights] says what each means, except for those that only qualify another.
type signs uint

const (
	// What a control says about itself.
	saysNext signs = 1 << iota
	saysMore
	looksNext
	relNext
	forwardArrow
	notNext
	otherPurpose // it leads to the first or the last page, or answers a consent dialog
	inKnownWords // its meaning comes from words, and not from a name, an arrow or an icon

	// What served HTML shows about a link.
	headNext
	lazy
	nextNumber
	numberInAddress
	inPager
	besidePageCount
	doubleArrow
	headline

	// What a browser shows about a control.
	selected
	isNumber // its caption is a page number
	countedNumber
	afterMarkedNumber
	dotsAfterNumbers
	forwardOfPair
	firstOfTwo
	endsSection
	standsAlone
	beforeCards
	inSideMatter
	submitsForm
	leavesList
	choosesOption

	// claims make a served link a candidate. Its other signs only support or weaken a claim.
	claims     = saysNext | saysMore | looksNext | relNext | headNext | lazy | nextNumber
	anyMeaning = claims | notNext | otherPurpose
	misplaced  = inSideMatter | submitsForm | leavesList | choosesOption
)

func (s signs) has(anyOf signs) bool  { return s&anyOf != 0 }
func (s signs) hasAll(all signs) bool { return s&all == all }

// weightPerLevel counts for each level of elements between a shown control and the cards. It outweighs all that
// a control can say, because a page may have a "Next" for each of several things, and the nearest is the list's.
const weightPerLevel = -10

// weights ranks the candidates. What a reader would press outweighs what only the markup says.
// A sign without a weight only helps to decide whether a candidate is credible.
var weights = []struct {
	sign   signs
	name   string
	weight float64
	text   string
}{
	// A number cannot skip pages, as a link called "next" does in pagers that move on by ten.
	{countedNumber, "counted_number", 6, "it is the number after that of the pages turned so far"},
	{afterMarkedNumber, "after_marked_number", 6, "it is the number after the one that its pager marks as current"},
	{saysNext, "says_next", 5, `its label means "next"`},
	{relNext, "rel_next", 4, `it has rel="next"`},
	{nextNumber, "next_number", 3, "it is the page number after the current one"},
	{looksNext, "looks_next", 2, `its arrow, icon or class means "next"`},
	{saysMore, "says_more", 2, `its label or class means "load more"`},
	{lazy, "lazy", 2, "a script would fetch it as the reader scrolls"},
	{inPager, "in_pager", 2, "it is among page numbers, or in an element named for pagination"},
	{doubleArrow, "double_arrow", -0.5, "its arrow is double, and beside a single one leads to the last page"},
	{headNext, "head_next", 1, `the page's head names it with rel="next"`},
	{forwardOfPair, "forward_of_pair", 1, "it stands where the forward one of a pager's arrows does"},
	{firstOfTwo, "first_of_two", -1, "a control right after it says the same, so this one may lead back"},
	// The nearest control before the cards ranks with a distant one after them.
	{beforeCards, "before_cards", farDistance * weightPerLevel, "it comes before the last card"},

	{selected, "selected", 0, "it matches the selector that was given"},
	{dotsAfterNumbers, "dots_after_numbers", 0, "it is the dots that follow the page numbers"},
	{endsSection, "ends_section", 0, "it ends one of the list's sections"},
	{standsAlone, "stands_alone", 0, "it is the only button right after the cards"},
	{forwardArrow, "forward_arrow", 0, "it shows an arrow that points forward"},
	{numberInAddress, "number_in_address", 0, "its page number, or the offset of that page, is in its address too"},
	{besidePageCount, "beside_page_count", 0, "a count of pages beside it says that more follow"},
	{headline, "headline", 0, "its text reads as a title"},
	{notNext, "not_next", 0, "a label or a class says that it leads somewhere else"},
	{inSideMatter, "in_side_matter", 0, "it is in side matter, or beside the list"},
	{submitsForm, "submits_form", 0, "it sends a form"},
	{choosesOption, "chooses_option", 0, "it is a radio button that nothing ties to pages"},
	{leavesList, "leaves_list", 0, "its address leads away from the list"},
}

// relationWeights ranks the served links by their addresses.
var relationWeights = map[relation]clue.Clue{
	followingPage: {Name: "address_follows", Weight: 5, Text: "its address names the page after this one"},
	somePage:      {Name: "address_paged", Weight: 4, Text: "its address names a page, an offset or a cursor"},
	numberGoesUp:  {Name: "address_counts_up", Weight: 3, Text: "its address differs only in a number that goes up by one"},
	samePath:      {Name: "address_same_path", Weight: 2, Text: "its address has the same path and another query"},
	subpath:       {Name: "address_below", Weight: 1, Text: "its address is below this page's path"},
	unrelated:     {Name: "address_unrelated", Text: "its address is unrelated to this page's"},
	laterPage:     {Name: "address_leaps", Weight: -1, Text: "its address names a page beyond the next"},
	earlierPage:   {Name: "address_back", Weight: -2, Text: "its address names an earlier page"},
	samePage:      {Name: "address_same", Weight: -3, Text: "its address is this page's own"},
}

func (s signs) clues() clue.List {
	var clues clue.List
	for _, row := range weights {
		if s.has(row.sign) {
			clues = append(clues, clue.Clue{Name: row.name, Weight: row.weight, Text: row.text})
		}
	}
	return clues
}
