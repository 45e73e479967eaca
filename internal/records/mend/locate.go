package mend

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A List is the cards that a selector finds on today's pages, and the stored records that they show.
type List struct {
	Card  string
	Known []*Known // for each card; nil if no run has stored its record

	layout cards.Layout
	pages  []*dom.Page
	cards  [][]*html.Node // by page
	weight int            // of the stored values on the cards
}

// Recognised counts the cards that show a stored record.
func (l List) Recognised() (count int) {
	for _, known := range l.Known {
		if known != nil {
			count++
		}
	}
	return count
}

// strangers counts the cards between the recognised ones that show no stored record. New records come at either end
// of most lists, so these are likelier to be adverts or headings.
func (l List) strangers() (count int) {
	run := 0
	for _, known := range l.Known[max(slices.IndexFunc(l.Known, func(k *Known) bool { return k != nil }), 0):] {
		if known == nil {
			run++
		} else {
			count, run = count+run, 0
		}
	}
	return count
}

// minKeptShare is how many of the stored records on a page the profile's own card must find to be kept. It may be
// written to leave some out, such as those that are sold by now.
const minKeptShare = 0.9

// Locate returns the list that shows the stored records. That is the one of the given card, as a profile has it,
// unless another selector finds many more of them.
func (x *Index) Locate(pages []*dom.Page, card string, alike bool) List {
	own := x.listOf(pages, card, alike)
	best := own
	for _, candidate := range x.shortlist(pages) {
		if list := x.listOf(pages, candidate.Card, alike); list.isBetterThan(best) {
			best = list
		}
	}
	if float64(own.Recognised()) >= minKeptShare*float64(best.Recognised()) && 2*own.weight > best.weight {
		return own
	}
	if strings.Contains(card, ":not(") { // the old selector left out some cards, so the strangers may be those
		for _, class := range best.classesOfStrangers() {
			if list := x.listOf(pages, best.Card+":not(."+class+")", alike); list.isBetterThan(best) {
				return list
			}
		}
	}
	return best
}

// classesOfStrangers returns a few classes that only cards without a stored record have.
func (l List) classesOfStrangers() []string {
	var known, others []string
	for i, card := range slices.Concat(l.cards...) {
		if l.Known[i] != nil {
			known = append(known, dom.Classes(card)...)
		} else {
			others = append(others, dom.StableClasses(card)...)
		}
	}
	others = slices.DeleteFunc(distinct(others), func(class string) bool { return slices.Contains(known, class) })
	return others[:min(len(others), shortlistLength)]
}

func (l List) isBetterThan(other List) bool { return compareLists(l, other) < 0 }

// compareLists puts first the list that shows most of the stored values, and then the one with the fewest strangers.
func compareLists(a, b List) int { return cmp.Or(b.weight-a.weight, a.strangers()-b.strangers()) }

// shortlistLength is how many selectors are tried as a run would apply them, which is slow.
const shortlistLength = 3

// shortlist returns the likeliest lists, judged by all that their selectors match.
func (x *Index) shortlist(pages []*dom.Page) (lists []List) {
	for _, card := range x.cardSelectors(pages) {
		lists = append(lists, x.gather(pages, card, func(page *dom.Page) []*html.Node {
			found, _ := cards.Select(page, card) // the selector has been made from the page
			return found
		}))
	}
	slices.SortStableFunc(lists, compareLists)
	return lists[:min(len(lists), shortlistLength)]
}

// listOf returns the cards that a run would take by a selector: without adverts, and with lookalikes if alike is set.
func (x *Index) listOf(pages []*dom.Page, card string, alike bool) List {
	var layout cards.Layout
	list := x.gather(pages, card, func(page *dom.Page) []*html.Node {
		found, _ := cards.Select(page, card) // a selector that cannot be read finds nothing
		if len(found) == 0 {
			return nil
		}
		if layout.Card == "" {
			layout = cards.Learn(card, found)
			layout.Alike = alike
		}
		found, _, _ = layout.Cards(page, true)
		return found
	})
	list.layout = layout
	return list
}

// gather matches the cards of some pages with the stored records.
func (x *Index) gather(pages []*dom.Page, card string, cardsOf func(*dom.Page) []*html.Node) List {
	list := List{Card: card, pages: pages}
	var shown [][]string
	seen := map[string]bool{}
	for _, page := range pages {
		found := cardsOf(page)
		// A page that has been scrolled still has the cards that it had before.
		found = slices.DeleteFunc(found, func(n *html.Node) bool { return seen[dom.HTML(n)] })
		for _, n := range found {
			seen[dom.HTML(n)] = true
			shown = append(shown, x.shownIn(page, n))
		}
		list.cards = append(list.cards, found)
	}
	list.Known, list.weight = x.match(shown)
	return list
}

// maxSamples bounds the cards on which each proposal is tried.
const maxSamples = 200

// read returns the cards as a run would stage them, if the profile's fields had these selectors as above.
func (l List) read(above []string) (layout cards.Layout, samples []Sample) {
	layout = l.layout
	layout.Fields, layout.Above = slices.Clone(layout.Fields), above // reading a card may add fields
	var earlier cards.Above
	known := l.Known
	for i, page := range l.pages {
		if dom.IsLegacyCharset(page.Charset) {
			layout.Charset = page.Charset
		}
		var assembled []*html.Node
		assembled, earlier = layout.AssembleAll(l.cards[i], earlier)
		for _, card := range assembled {
			isWanted := len(samples) < maxSamples || known[0] != nil && len(samples) < 2*maxSamples
			if isWanted {
				raw := record.Raw{Card: cmp.Or(layout.Read(page, card), "{}"), HTML: layout.Markup(card), Base: page.Base()}
				samples = append(samples, Sample{raw, known[0]})
			}
			known = known[1:]
		}
	}
	return layout, samples
}
