package pager

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
)

// Shown is a control that a browser shows, with its place relative to the list's cards.
type Shown struct {
	Control
	Href     string // absolute; empty if only a script knows what a click does
	After    bool   // it comes after the last card
	Distance int    // how many of the cards' ancestors do not contain it
	Aside    bool   // it is in side matter or beside the list, or it opens another window
	Submits  bool   // it sends a form that has fields to fill in
	Selected bool   // it matches a selector that the user gave
}

// Effect is what a click is expected to do to the list.
type Effect int

// The effects.
const (
	AddsCards Effect = iota // "Load more", or the control that the user selected
	TurnsPage               // "Next" or a page number, which replaces the cards
	Unknown                 // the only button after the list, in words that are in no dictionary
)

// Click is a control that may bring more of the list.
type Click struct {
	Index  int // among the controls that were given to [Clicks]
	Effect Effect
	Rating
}

const (
	// maxDistance leaves room for the wrappers that component libraries put between a table's rows and its pager.
	maxDistance = 7
	// adjacentDistance is that of a control in the cards' own container, or right beside that container.
	adjacentDistance = 1
)

// Clicks returns the controls that may bring more of the list, likeliest first, and in the order given where they tie.
// The list was opened at address. page is the number of the page that is shown, counted from 1 by the pages turned.
func Clicks(controls []Shown, address string, page int) []Click {
	found := make([]signs, len(controls))
	hasNextButton := false
	for i, c := range controls {
		found[i] = c.signs() | c.placeSigns(address)
		if number, ok := pageNumber(c.Caption()); ok {
			found[i] |= isNumber
			if number == page+1 && c.After && !found[i].hasAll(inKnownWords|notNext) {
				found[i] |= countedNumber
			}
		}
		hasNextButton = hasNextButton || c.Href == "" && found[i].meansNext() && !found[i].has(misplaced)
	}
	lone := loneButton(controls)
	var clicks []Click
	for i, c := range controls {
		s, click := found[i], Click{Index: i}
		switch {
		case c.Selected:
			s |= selected
			click.Effect, click.Credible = AddsCards, true
		case s.meansMore():
			// Before the cards, "more" counts only as a button right above them, as in a chat.
			isAbove := c.Distance <= adjacentDistance && c.Href == ""
			click.Effect, click.Credible = AddsCards, !s.has(misplaced) && (c.After || isAbove)
		case s.meansNext():
			click.Effect, click.Credible = TurnsPage, !s.has(misplaced)
		case s.has(countedNumber):
			// The count is wrong if the list did not open at its first page, and a "next" button needs no count.
			click.Effect, click.Credible = TurnsPage, !s.has(misplaced) && !hasNextButton
		case i == lone && !s.has(anyMeaning|isNumber):
			s |= standsAlone
			click.Effect, click.Credible = Unknown, !s.has(misplaced)
		default:
			continue
		}
		click.Clues = append(s.clues(), c.distanceClue())
		clicks = append(clicks, click)
	}
	slices.SortStableFunc(clicks, func(a, b Click) int { return a.compare(b.Rating) })
	return clicks
}

// meansMore and meansNext ignore the names of a page number, which may have a class such as "next-pagination-item".
func (s signs) meansMore() bool {
	return s.has(saysMore) && (s.has(inKnownWords) || !s.has(isNumber))
}

func (s signs) meansNext() bool {
	byMarkup := s.has(relNext) || s.has(looksNext) && !s.has(isNumber)
	return s.has(saysNext|forwardArrow) || byMarkup && !s.has(notNext|otherPurpose)
}

func (c Shown) placeSigns(address string) (found signs) {
	if !c.After {
		found |= beforeCards
	}
	if c.Aside {
		found |= inSideMatter
	}
	if c.Submits {
		found |= submitsForm
	}
	if c.Distance > maxDistance {
		found |= tooFar
	}
	if c.Href != "" && !mayContinue(address, c.Href) {
		found |= leavesList
	}
	return found
}

func (c Shown) distanceClue() clue.Clue {
	return clue.Clue{
		Name: "distance", Weight: weightPerLevel * float64(c.Distance),
		Text: fmt.Sprintf("its distance from the cards, in levels of elements, is %d", c.Distance),
	}
}

// mayContinue reports whether a link may lead to more of the list at address. It asks less than [relate] does,
// since a script may have changed the address in any way, and the effect of a click can be seen.
func mayContinue(address, link string) bool {
	from, fromErr := url.Parse(address)
	to, toErr := url.Parse(link)
	if fromErr != nil || toErr != nil || to.Host != from.Host {
		return false
	}
	return to.Path == from.Path || to.RawQuery != "" || strings.ContainsAny(to.Path, "0123456789")
}

// loneButton returns the index of the first control right after the cards, if it is the only button there, or else -1.
func loneButton(controls []Shown) int {
	first := -1
	for i, c := range controls {
		switch isButton := c.Href == ""; {
		case !c.After || c.Aside || c.Distance > adjacentDistance:
		case first < 0 && isButton:
			first = i
		case first < 0 || isButton:
			return -1
		}
	}
	return first
}
