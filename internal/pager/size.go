package pager

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/dom"
	"github.com/pagedrain/pagedrain/internal/labels"
)

// Extent is how long a list says it is. Zero means not said.
type Extent struct {
	Records int // in the whole list
	Pages   int // in the whole list
	Page    int // the number of this page, from 1
}

// Size returns what the page says about the length of the list that cards belong to.
// A wrong total would make a good run look incomplete, so estimates, and figures that
// contradict each other or the cards, count as not said.
func Size(page *dom.Page, cards []*html.Node) Extent {
	var ranges, totals, pages, current votes
	for _, text := range notices(page, cards) {
		if at, of, ok := readPageOf(text); ok {
			current.add(at)
			pages.add(of)
		}
		if total, ok := readRange(text, len(cards)); ok {
			ranges.add(total)
		} else if total, ok := readCount(text); ok {
			totals.add(total)
		}
	}
	links := findLinks(page)
	rows := findRows(page, links)
	for _, row := range rows {
		current.add(row.current)
	}
	if len(ranges) > 0 {
		totals = ranges
	}
	size := Extent{Records: totals.agreed(), Pages: pages.agreed(), Page: current.agreed()}
	if len(pages) == 0 {
		size.Pages = lastPage(page, links, rows, size.Page)
	}
	if size.Records < len(cards) {
		size.Records = 0
	}
	if size.Pages < size.Page {
		size.Pages = 0
	}
	// A bare count that equals the cards may count only this page.
	if len(ranges) == 0 && size.Records == len(cards) && (size.Page > 1 || size.Pages > 1 || Next(page) != "") {
		size.Records = 0
	}
	return size
}

// votes are the values that a page gives for one figure.
type votes map[int]bool

func (v *votes) add(value int) {
	if *v == nil {
		*v = votes{}
	}
	(*v)[value] = true
}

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
func lastPage(page *dom.Page, links []link, rows []row, current int) int {
	lasts := headLinks(page, "last")
	for _, link := range links {
		if meaning, _ := link.meaning(); hasRel(link.node, "last") || meaning == labels.Last && inPagerBox(link.node, rows) {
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
	if current == 0 && counterOf(page.Address) < 0 {
		current = 1
	}
	if len(rows) == 0 && (current == 0 || counterOf(page.Resolve(Next(page))) != current+1) {
		return 0
	}
	return found.agreed()
}

var (
	asideTags = dom.Set("a aside button dialog label option select textarea")
	asideName = regexp.MustCompile(`(?i)(^|[\s_-])(facets?|filters?|refinements?|sidebar|menu|navbar|(mini)?cart|basket|bag|wishlist|compare|related|widget|recommend\w*)([\s_-]|$)`)
	siteTags  = dom.Set("header footer")
)

// longestNotice is in bytes. Anything longer is prose, whose figures are about something else.
const longestNotice = 160

// notices returns the short texts that may speak of the list: those outside the cards, the controls and the side matter.
func notices(page *dom.Page, cards []*html.Node) []string {
	isCard, holdsCards := map[*html.Node]bool{}, map[*html.Node]bool{}
	for _, card := range cards {
		isCard[card] = true
		for n := range card.Ancestors() {
			holdsCards[n] = true
		}
	}
	var texts []string
	var visit func(parent *html.Node) (clean bool)
	visit = func(parent *html.Node) bool {
		clean, before := true, len(texts)
		for n := range dom.Children(parent) {
			aside := isCard[n] || !holdsCards[n] && isAside(n)
			clean = !aside && visit(n) && clean
		}
		if !clean {
			texts = append(texts, ownText(parent)...)
			return false
		}
		// What stands around a figure can change its sense, as "about" does, so the whole outranks its parts.
		if text := dom.Text(parent); len(text) <= longestNotice && digits.MatchString(text) && isLine(parent) {
			texts = append(texts[:before], text)
		}
		return true
	}
	visit(page.Root())
	return texts
}

func isAside(n *html.Node) bool {
	return asideTags[n.Data] || siteTags[n.Data] && n.Parent.Data == "body" ||
		n.Data != "body" && n.Data != "html" && asideName.MatchString(dom.Attr(n, "class")+" "+dom.Attr(n, "id"))
}

var inlineTags = dom.Set("b bdi em font i mark output q small span strong u")

// isLine reports whether n is one run of text, not a box of several.
func isLine(n *html.Node) bool {
	for child := range dom.Elements(n) {
		if !inlineTags[child.Data] {
			return false
		}
	}
	return true
}

// ownText returns the runs of text between the links and blocks of n.
func ownText(n *html.Node) []string {
	var text strings.Builder
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.Type != html.ElementNode || dom.HidesItself(child):
		case inlineTags[child.Data] && isLine(child) && !isAside(child):
			text.WriteString(dom.Text(child))
		default:
			text.WriteByte(0)
		}
	}
	var runs []string
	for run := range strings.SplitSeq(text.String(), "\x00") {
		if run = strings.Join(strings.Fields(run), " "); len(run) <= longestNotice && digits.MatchString(run) {
			runs = append(runs, run)
		}
	}
	return runs
}

func integer(text string) int {
	value, _ := strconv.Atoi(strings.Join(digits.FindAllString(text, -1), "")) // the patterns bound its length
	return value
}
