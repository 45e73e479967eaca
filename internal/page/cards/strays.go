package cards

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// withoutStrays returns the members of a cluster that are cards. A stray stands among the cards with their tag or
// class, and is no record: a pager, a "load more" row, a heading, a skeleton or an advert.
func (s shapes) withoutStrays(members []*html.Node) []*html.Node {
	members = slices.DeleteFunc(slices.Clone(members), func(n *html.Node) bool { return len(s.of(n).fields) == 0 })
	if len(members) == 0 {
		return nil
	}
	norm := s.normOf(members)
	return slices.DeleteFunc(members, func(n *html.Node) bool { return norm.isStray(n, s.of(n)) })
}

// A norm describes what most cards of a list are like, to tell the cards from strays.
type norm struct {
	parts, fields map[string]bool
	text          int             // the median length
	advert        map[string]bool // the parts of an advert among them, or nil
	hasColumns    bool            // they are table rows of several cells
	isIndex       bool            // they are the files of a directory index
}

// maxSpanningRows is the share of a table's rows that may be headings and the like. Where every other row spans
// the table, those rows are the second halves of records, and to drop them would lose data.
const maxSpanningRows = 0.4

func (s shapes) normOf(cards []*html.Node) norm {
	var lengths []int
	for _, card := range cards {
		lengths = append(lengths, s.of(card).text)
	}
	slices.Sort(lengths)
	t := norm{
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

func (t norm) isStray(n *html.Node, sh *shape) bool {
	return likeness(sh.parts, t.parts) < otherKind || isOtherHeader(n) || !t.mayBeRecord(n, sh)
}

// mayBeRecord errs on the side of yes, because a record that is left out is lost silently.
func (t norm) mayBeRecord(n *html.Node, sh *shape) bool {
	switch {
	case t.isControl(n, sh):
		return false
	case likeness(sh.parts, t.parts) >= sameKind:
		return true
	case t.isAdvert(sh):
		return false
	default:
		hasLinkAndText := len(sh.links) > 0 && 2*sh.text >= t.text
		return hasLinkAndText || !t.lacksEssentials(n, sh)
	}
}

// isAdvert reports whether an element has few of the cards' fields, and is labelled as an advert or built like one that is.
func (t norm) isAdvert(sh *shape) bool {
	likeAdvert := t.advert != nil && maps.Equal(sh.parts, t.advert)
	return (sh.saysAdvert || likeAdvert) && t.shareOfFields(sh) <= maxAdvertFields
}

const (
	minFieldsToCompare = 3       // with fewer usual fields, the lack of most of them says nothing
	maxStrayFields     = 1.0 / 3 // the share of the usual fields that a stray may have
	maxAdvertFields    = 1.0 / 2 // the same for one that is labelled as an advert; with more, it is a promoted record
)

func (t norm) shareOfFields(sh *shape) float64 {
	return float64(countShared(sh.fields, t.fields)) / float64(max(1, len(t.fields)))
}

// lacksEssentials reports whether an element has few of the cards' fields, and neither their link nor their heading.
// A record may lack its picture, its price and much else, but it keeps one of those two.
func (t norm) lacksEssentials(n *html.Node, sh *shape) bool {
	if len(t.fields) < minFieldsToCompare || t.shareOfFields(sh) > maxStrayFields {
		return false
	}
	isListHeading := len(sh.fields) == 1 && isFirstOfKind(n)
	if sh.hasHeading() && countShared(headings, t.parts) > 0 && !isListHeading {
		return false
	}
	links := maps.Clone(t.fields)
	maps.DeleteFunc(links, func(field string, _ bool) bool { return !strings.HasSuffix(field, "@href") })
	if len(links) == 0 {
		return t.shareOfFields(sh) == 0
	}
	return countShared(links, sh.fields) == 0
}

func isFirstOfKind(n *html.Node) bool {
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && signature(before) == signature(n) {
			return false
		}
	}
	return true
}
