package cards

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// withoutStrays returns the members of a cluster that are cards. A stray stands among the cards with their tag or
// class, and is no record: a pager, a "load more" row, a heading, a skeleton or an advert.
func (s shapes) withoutStrays(members []*html.Node) []*html.Node {
	members = slices.DeleteFunc(slices.Clone(members), func(n *html.Node) bool { return len(s.of(n).fields) == 0 })
	if len(members) == 0 {
		return nil
	}
	typical := s.typicalOf(members)
	return slices.DeleteFunc(members, func(n *html.Node) bool { return typical.isStray(n, s.of(n)) })
}

// typical is what most cards of a list are like.
type typical struct {
	parts, fields map[string]bool
	text          int             // the median length
	advert        map[string]bool // the parts of an advert among them, or nil
	hasColumns    bool            // they are table rows of several cells
	isIndex       bool            // they are the files of a directory index
}

// maxSpanningRows is the share of a table's rows that may be headings and the like. Where every other row spans
// the table, those rows are the second halves of records, and to drop them would lose data.
const maxSpanningRows = 0.4

func (s shapes) typicalOf(cards []*html.Node) typical {
	var lengths []int
	for _, card := range cards {
		lengths = append(lengths, s.of(card).text)
	}
	slices.Sort(lengths)
	t := typical{
		text:       lengths[len(lengths)/2],
		parts:      s.usualParts(cards),
		fields:     s.usualFields(cards),
		hasColumns: cards[0].Data == "tr" && share(cards, spansTable) <= maxSpanningRows,
		isIndex:    cards[0].Parent.Data == "pre" && !most(cards, leavesDirectory.Match),
	}
	if i := slices.IndexFunc(cards, func(n *html.Node) bool { return t.isAdvert(s.of(n)) }); i >= 0 {
		t.advert = s.of(cards[i]).parts
	}
	return t
}

func (t typical) isStray(n *html.Node, sh *shape) bool {
	return likeness(sh.parts, t.parts) < otherKind || !t.mayBeRecord(n, sh)
}

// mayBeRecord errs on the side of yes, because a record that is left out is lost without a word.
func (t typical) mayBeRecord(n *html.Node, sh *shape) bool {
	switch {
	case t.isControl(n, sh):
		return false
	case likeness(sh.parts, t.parts) >= sameKind:
		return true
	case t.isAdvert(sh):
		return false
	default:
		saysAsMuch := len(sh.links) > 0 && 2*sh.text >= t.text
		return saysAsMuch || !t.lacksEssentials(n, sh)
	}
}

// isControl reports whether an element heads, pages or sorts the list, however much it looks like a card.
func (t typical) isControl(n *html.Node, sh *shape) bool {
	if t.hasColumns && spansTable(n) && (len(sh.links) == 0 || offersMore(n)) {
		return true // with any other link, the row may be a record that needs no columns
	}
	return t.isIndex && leavesDirectory.Match(n) || isPagerRow(n, sh)
}

// isAdvert reports whether an element has few of the cards' fields, and is labelled as an advert or built like one that is.
func (t typical) isAdvert(sh *shape) bool {
	likeAdvert := t.advert != nil && maps.Equal(sh.parts, t.advert)
	return (sh.saysAdvert || likeAdvert) && t.shareOfFields(sh) <= maxAdvertFields
}

func offersMore(n *html.Node) bool {
	meaning := labels.Of(dom.Text(n))
	return meaning == labels.More || meaning == labels.Next
}

const (
	minFieldsToCompare = 3       // with fewer usual fields, the lack of most of them says nothing
	maxStrayFields     = 1.0 / 3 // the share of the usual fields that a stray may have
	maxAdvertFields    = 1.0 / 2 // the same for one that is labelled as an advert; with more, it is a promoted record
)

func (t typical) shareOfFields(sh *shape) float64 {
	return float64(countShared(sh.fields, t.fields)) / float64(max(1, len(t.fields)))
}

// lacksEssentials reports whether an element has few of the cards' fields, and neither their link nor their heading.
// A record may lack its picture, its price and much else, but it keeps one of those two.
func (t typical) lacksEssentials(n *html.Node, sh *shape) bool {
	if len(t.fields) < minFieldsToCompare || t.shareOfFields(sh) > maxStrayFields {
		return false
	}
	titlesList := len(sh.fields) == 1 && isFirstOfKind(n)
	if sh.hasHeading() && countShared(headings, t.parts) > 0 && !titlesList {
		return false
	}
	links := maps.Clone(t.fields)
	maps.DeleteFunc(links, func(field string, _ bool) bool { return !strings.HasSuffix(field, "@href") })
	if len(links) == 0 {
		return t.shareOfFields(sh) == 0
	}
	return countShared(links, sh.fields) == 0
}

// isFiller reports whether values are only punctuation, such as the rows of dots that a skeleton shows for its text.
func isFiller(values []cardValue) bool {
	isContent := func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsSpace(r) }
	return !slices.ContainsFunc(values, func(v cardValue) bool { return v.attr != "" || strings.ContainsFunc(v.text, isContent) })
}

func isFirstOfKind(n *html.Node) bool {
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && signature(before) == signature(n) {
			return false
		}
	}
	return true
}

// spanningCell matches the one cell of a row that runs across its table.
const spanningCell = "td[colspan]:only-child"

var isSpanningCell = cascadia.MustCompile(spanningCell)

func spansTable(row *html.Node) bool {
	for cell := range dom.Children(row) {
		return isSpanningCell(cell)
	}
	return false
}

// indexControls matches the links of a directory index that sort it or lead up from it. Its files have relative links.
const indexControls = `[href^="?"], [href^="/"], [href^="../"]`

var leavesDirectory = cascadia.MustCompile(indexControls)

// pagerText matches a row of numbers, with at most two words at either end for "previous" and "next".
var pagerText = regexp.MustCompile(`^\PL*?(?:\pL+[^\pL\d]*){0,2}(\d+)[^\pL\d]+(\d+)[^\pL\d]+(\d+)\PL*(?:\pL+\PL*){0,2}$`)

// maxPagerText is the length of a long row of page numbers, in characters.
const maxPagerText = 80

// isPagerRow reports whether an element is only page numbers to press, such as "1 2 3 … Next".
func isPagerRow(n *html.Node, sh *shape) bool {
	if sh.text > maxPagerText || !sh.parts["a"] && !sh.parts["button"] {
		return false
	}
	var numbers []int
	for inner := range dom.Elements(n) {
		if inner.Data == "a" || inner.Data == "button" {
			if number, err := strconv.Atoi(dom.Text(inner)); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	last := len(numbers) - 1
	countsUp := last > 0 && slices.IsSorted(numbers) && (numbers[1] == numbers[0]+1 || numbers[last] == numbers[last-1]+1)
	return countsUp && pagerText.MatchString(dom.Text(n))
}
