package cards

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/value"
)

// isAdvert reports whether a row is marked as paid for, unlike most cards, and is also no card like the others.
// The mark is not enough: a promoted listing has one too, and is a member of the list that leads to its own page.
func (j *Judge) isAdvert(page *dom.Page, row Row) bool {
	if !row.isMarkedAsPaid() {
		return false
	}
	unmarked := slices.DeleteFunc(slices.Clone(j.samples), Row.isMarkedAsPaid)
	if 2*len(unmarked) <= len(j.samples) {
		return false
	}
	if usual := sharedLinkStem(page, unmarked); usual != "" && len(row.links(page)) > 0 {
		return !row.linksUnder(page, usual)
	}
	return j.cardNorm().isAdvert(j.shapes.of(row.Node))
}

// isBanner reports whether a row is a shop's own advertisement, which has no label. Among cards with prices, it has
// no digit and none of their fields. A product that is sold out may look so too, but it links as the others do.
func (j *Judge) isBanner(page *dom.Page, row Row) bool {
	showsDigit := func(v cardValue) bool { return v.attr == "" && strings.ContainsFunc(v.text, unicode.IsDigit) }
	if slices.ContainsFunc(row.values, showsDigit) || len(row.links(page)) == 0 {
		return false
	}
	priced := slices.DeleteFunc(slices.Clone(j.samples), func(sample Row) bool { return !sample.showsPrice() })
	if 2*len(priced) <= len(j.samples) {
		return false
	}
	usual := sharedLinkStem(page, priced)
	return usual != "" && !row.linksUnder(page, usual) && j.cardNorm().shareOfFields(j.shapes.of(row.Node)) == 0
}

func (r Row) showsPrice() bool {
	return slices.ContainsFunc(r.values, func(v cardValue) bool { return v.attr == "" && value.IsPrice(v.text) })
}

// isMarkedAsPaid reports whether a label such as "Sponsored" is a text of its own in the row, or a link says so.
func (r Row) isMarkedAsPaid() bool {
	return slices.ContainsFunc(r.values, func(v cardValue) bool {
		if v.attr == "href" {
			return strings.Contains(dom.Attr(v.node, "rel"), "sponsored")
		}
		return v.attr == "" && labels.IsAdvert(v.text)
	})
}

// linkStems returns the host and the first segment of the path for each of a row's links, as in "shop.example/item/".
func (r Row) linkStems(page *dom.Page) (stems []string) {
	for _, address := range r.links(page) {
		segment, _, _ := strings.Cut(strings.TrimPrefix(address.Path, "/"), "/")
		stems = append(stems, address.Host+"/"+segment+"/")
	}
	return stems
}

// linksUnder reports whether one of a row's links has a stem, or a host, that [sharedLinkStem] has found.
func (r Row) linksUnder(page *dom.Page, shared string) bool {
	return slices.ContainsFunc(r.linkStems(page), func(stem string) bool { return strings.HasPrefix(stem, shared) })
}

// minLinksToCompare is the fewest links that can be seen to have something in common.
const minLinksToCompare = 2

// sharedLinkStem returns the stem, or else the host, that the first links of all the rows have, or else "".
func sharedLinkStem(page *dom.Page, rows []Row) string {
	var stems []string
	for _, row := range rows {
		if own := row.linkStems(page); len(own) > 0 {
			stems = append(stems, own[0])
		}
	}
	if len(stems) < minLinksToCompare {
		return ""
	}
	host, _, _ := strings.Cut(stems[0], "/")
	for _, shared := range []string{stems[0], host + "/"} {
		if !slices.ContainsFunc(stems, func(stem string) bool { return !strings.HasPrefix(stem, shared) }) {
			return shared
		}
	}
	return ""
}
