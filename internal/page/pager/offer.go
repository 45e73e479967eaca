package pager

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// An Offer is an enabled control after the cards that says in plain words, or by its page number, that the list has more.
type Offer struct {
	Index  int  // among the controls that were given to [FindOffer]
	Barred bool // it may not be pressed, since it would log in, subscribe or send a form
}

// FindOffer returns the likeliest offer, unless the page numbers show that this page is the last. provenKey is the
// [Click.Key] of a control that has brought cards before, or "". address and page are as for [Clicks].
func FindOffer(controls []Shown, address string, page int, provenKey string) (Offer, bool) {
	for _, click := range Clicks(controls, address, page) {
		c := controls[click.Index]
		isPlain := click.Credible && c.signs().has(inKnownWords) && c.After && !c.Toggles && click.Effect != MovesSlides
		if click.Credible && click.followsMark && click.Key == provenKey {
			return Offer{Index: click.Index}, true
		}
		// A bare "More" is as often a menu, and a second "Next" is of something else.
		isAboutList := labels.OffersMore(c.Caption()) || click.Effect == TurnsPage && provenKey == ""
		if isPlain && (click.Key == provenKey || isAboutList && c.Distance <= nearDistance) {
			return Offer{Index: click.Index}, !showsLastPage(controls, click.Index, page)
		}
	}
	barred := slices.IndexFunc(controls, func(c Shown) bool {
		isUnderList := c.After && c.Distance <= adjacentDistance && !c.Aside && !c.Beside
		return isUnderList && !c.Disabled && labels.OffersMore(c.Caption()) && (c.Submits || c.Meaning() == labels.Risky)
	})
	return Offer{Index: barred, Barred: true}, barred >= 0
}

// showsLastPage reports whether page numbers stand as near the cards as a control does, and end with the current page.
func showsLastPage(controls []Shown, index, page int) bool {
	highest := 0
	for _, c := range controls {
		if number, ok := pageNumber(c.Caption()); ok && c.After && c.Distance == controls[index].Distance {
			highest = max(highest, number)
			if c.Current {
				page = number
			}
		}
	}
	return highest > 0 && highest <= page
}
