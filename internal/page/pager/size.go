package pager

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// Extent is how long a list says it is. Zero means not said.
type Extent struct {
	Records int // in the whole list
	Pages   int // in the whole list
	Page    int // the number of this page, from 1
	Shown   int // the highest page number that the pager reaches from this page without a gap; there may be more
}

// Size returns what the page says about the length of the list that cards belong to.
// A wrong total would make a good run look incomplete, so estimates, and figures that
// contradict each other or the cards, count as not said. next is what [Next] says of the page.
func Size(page *dom.Page, cards []*html.Node, next string) Extent {
	isCard := setOf(cards)
	var ranges, totals, besidePages, pages, current votes
	for _, text := range notices(page, isCard) {
		if at, of, ok := readPageOf(text); ok {
			current.add(at)
			pages.add(of)
			// "Page 1 of 25 (20 items)" counts this page. The pages of a total are at least about half full.
			if total, ok := readCountBesidePages(text); ok && 2*total >= of*len(cards) {
				besidePages.add(total)
			}
		}
		if _, total, ok := readRange(text, len(cards)); ok {
			ranges.add(total)
		} else if total, ok := readCount(text); ok {
			totals.add(total)
		}
	}
	links := slices.DeleteFunc(findLinks(page), func(l link) bool { return within(l.node, isCard) })
	rows := findRows(page, links)
	for _, row := range rows {
		current.add(row.current)
	}
	if len(ranges) > 0 {
		totals = ranges // "21-40 of 485" is checked against the cards, and "485 products" cannot be
	} else if len(totals) == 0 {
		totals = besidePages
	}
	size := Extent{Records: totals.agreed(), Pages: pages.agreed(), Page: current.agreed()}
	if len(pages) == 0 {
		size.Pages = lastPage(page, links, rows, size.Page, next)
	}
	size.Shown = highestShown(rows, size.Page, next)
	if size.Records < len(cards) {
		size.Records = 0
	}
	if size.Pages < size.Page {
		size.Pages = 0
	}
	// A bare count that equals the cards may count only this page.
	hasOtherPages := size.Page > 1 || size.Pages > 1 || next != ""
	if len(ranges) == 0 && size.Records == len(cards) && hasOtherPages {
		size.Records = 0
	}
	return size
}

// highestShown returns [Extent.Shown].
// It trusts a row of numbers only if it leads where the list's next link does, or ends at this page.
func highestShown(rows []row, current int, next string) int {
	for _, row := range rows {
		if row.current == current && (row.ended() || row.next() != nil && row.next().String() == next) {
			highest := current
			for _, n := range row.numbers {
				if n.value == highest+1 { // a number after a gap may be a count or a page size
					highest++
				}
			}
			return highest
		}
	}
	return 0
}

func setOf(nodes []*html.Node) map[*html.Node]bool {
	set := make(map[*html.Node]bool, len(nodes))
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

func within(n *html.Node, set map[*html.Node]bool) bool {
	for n != nil && !set[n] {
		n = n.Parent
	}
	return n != nil
}

// votes are the values that a page gives for one figure.
type votes map[int]bool

func (v *votes) add(value int) {
	if *v == nil {
		*v = votes{}
	}
	(*v)[value] = true
}

// agreed returns the value if the page gives only one, and else 0.
func (v votes) agreed() int {
	for value := range v {
		if len(v) == 1 {
			return value
		}
	}
	return 0
}

// lastPage reads the number in the address of the link to the last page. Some sites count from zero,
// or by records, so another link must show that the numbers in addresses are those that readers see.
func lastPage(page *dom.Page, links []link, rows []row, current int, next string) int {
	lasts := headLinks(page, "last")
	pagers := pagerAreasOf(rows)
	for _, link := range links {
		if c := link.control(); hasRel(c.Rel, "last") || c.Meaning() == labels.Last && pagers.contain(link.node) {
			lasts = append(lasts, link.address)
		}
	}
	var found votes
	for _, address := range lasts {
		if value := counterOf(address); value > 0 {
			found.add(value)
		}
	}
	if len(found) == 0 {
		return 0
	}
	for _, row := range rows {
		for _, n := range row.numbers {
			if n.address != nil && n.value > 1 && counterOf(n.address) != n.value {
				return 0
			}
		}
	}
	if len(rows) == 0 && !countsFromOne(page, links, current, next) {
		return 0
	}
	return found.agreed()
}

// countsFromOne looks for proof on a page that shows no page numbers:
// the first page leads to a 2, or a later one leads back to a 1.
func countsFromOne(page *dom.Page, links []link, current int, next string) bool {
	here := counterOf(page.Address)
	if here < 0 {
		address := resolve(page, next)
		return address != nil && counterOf(address) == 2
	}
	return here == current || slices.ContainsFunc(links, func(l link) bool {
		c := l.control()
		return (c.Meaning() == labels.First || hasRel(c.Rel, "first")) && counterOf(l.address) == 1
	})
}
