package pager

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// Shown is a control that a browser shows, with its place relative to the list's cards.
type Shown struct {
	Control
	Href      string // absolute; empty if only a script knows what a click does
	After     bool   // it comes after the last card
	Distance  int    // how many of the cards' ancestors do not contain it
	Section   string // names the section of the list that it ends, if another section follows
	Group     int    // the same for controls that stand side by side in one element; 0 if there is none
	Row       string // for a control with a number, the text of that element
	Radio     bool   // it is the label of a radio button
	Field     string // the name of that radio button
	Aside     bool   // it is in side matter, or it opens another window
	Beside    bool   // it is drawn to the left or the right of the list
	InPager   bool   // an element around it is named for pagination
	Submits   bool   // it sends a form that has fields to fill in
	Toggles   bool   // it opens a menu or switches an option
	Tab       bool   // it is marked up as a tab
	TabByRole bool   // and that by its role, so that it only shows a panel, even if it is called "Archive"
	Current   bool   // it is marked as the chosen one of its group
	Disabled  bool
	Selected  bool // it matches a selector that the user gave
}

// Distances from the cards, in levels of elements.
const (
	// adjacentDistance is that of a control in the cards' own container, or right beside that container.
	adjacentDistance = 1
	// nearDistance also allows for a wrapper or two, such as a carousel's track or a table's body.
	nearDistance = 3
	// A control beyond farDistance may well belong to something else, so a link there must show where it leads.
	farDistance = 7
)

func (c Shown) placeSigns(address string) (found signs) {
	if !c.After {
		found |= beforeCards
	}
	if c.Section != "" && c.Href == "" {
		found |= endsSection
	}
	if c.Aside || c.Beside && !found.has(endsSection) { // sections may stand side by side
		found |= inSideMatter
	}
	if c.Submits {
		found |= submitsForm
	}
	// Most radio buttons filter, sort or rate, whatever their labels say.
	if c.Radio && !c.InPager && !pageKey.MatchString(c.Field) {
		found |= choosesOption
	}
	if c.Href != "" && !c.mayContinue(address) {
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

// mayContinue reports whether a link may lead to more of the list at address. Near the list it asks less than
// [relate] does, since a script may have changed the address in any way, and the effect of a click can be seen.
func (c Shown) mayContinue(address string) bool {
	from, fromErr := url.Parse(address)
	to, toErr := url.Parse(c.Href)
	switch {
	case fromErr != nil || toErr != nil || to.Host != from.Host:
		return false
	case c.Distance > farDistance:
		return sameListPath(from, to)
	}
	return to.Path == from.Path || to.RawQuery != "" || strings.ContainsAny(to.Path, "0123456789")
}

// isBareArrow reports whether the control has no words, and nothing about it speaks against its turning pages.
func (c Shown) isBareArrow() bool {
	turnsPages := []labels.Meaning{labels.Unknown, labels.Next, labels.Previous, labels.First, labels.Last}
	return c.Caption() == "" && !c.Toggles && !c.Current && slices.Contains(turnsPages, c.Meaning())
}

var carouselName = regexp.MustCompile(`(?i)slide|carousel|swiper|slick|owl-|splide|glide|flickity|embla`)

// showsNextSlide reports whether the control is the forward arrow of a carousel around the cards.
// Such an arrow is often drawn beside the cards, and may come before them.
func (c Shown) showsNextSlide() bool {
	said := append(c.texts(), c.Names...)
	pointsOn := slices.ContainsFunc(said, labels.MentionsNext) || c.arrowMeans() == labels.Next || c.hasRightwardIcon()
	isNear := c.Distance <= nearDistance && !c.Aside && !c.Submits
	return isNear && pointsOn && c.Meaning() != labels.Risky && carouselName.MatchString(strings.Join(said, " ")+" "+c.Context)
}

// groupOf returns the indexes of the controls that stand side by side with one, including that one.
func groupOf(controls []Shown, index int) (group []int) {
	for i, c := range controls {
		if i == index || c.Group != 0 && c.Group == controls[index].Group {
			group = append(group, i)
		}
	}
	return group
}
