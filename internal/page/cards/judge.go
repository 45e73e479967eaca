package cards

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// A Role is what a row is to its list.
type Role int

// The roles of a row.
const (
	Record    Role = iota
	Skeleton       // stands for a record that has yet to come
	Advert         // is paid for, and is no member of the list
	Furniture      // anything else, such as a pager, a heading or a notice
)

// A Row is an element that stands among a list's cards.
type Row struct {
	Node      *html.Node
	IsSibling bool // the list's selector does not match it
	// Assembled is what [Layout.Assemble] makes of the element. If it is nil, the element is judged by itself.
	Assembled *html.Node

	Role   Role // set by [Judge.Assign]
	values []cardValue
}

// ownValues returns the values of the row's record, without the heading that it shares with its group.
func (r Row) ownValues() []cardValue {
	return slices.DeleteFunc(valuesOf(asDrawn(r.record())), func(v cardValue) bool { return v.node.Data == aboveTag })
}

func (r Row) record() *html.Node { return cmp.Or(r.Assembled, r.Node) }

// Texts returns the texts and links that a judged row shows, by their places. Placeholder text, such as
// "Loading…", is left out, and so are images, which many pages load only when they are in sight.
func (r Row) Texts() map[string]string {
	texts := make(map[string]string, len(r.values))
	for _, v := range r.values {
		if v.attr != "src" && !isLoadingText(v) {
			texts[v.place()] += v.text
		}
	}
	return texts
}

func (r Row) links(page *dom.Page) (links []*url.URL) {
	for _, v := range r.values {
		if v.attr != "href" {
			continue
		}
		if address := page.Resolve(v.text); address != nil {
			links = append(links, address)
		}
	}
	return links
}

func isLoadingText(v cardValue) bool {
	return v.attr == "" && (isFiller([]cardValue{v}) || labels.SaysLoading(v.text))
}

// A Judge tells a list's records from its other rows, on served pages, in fragments and in Chrome. It compares
// a row with the cards that it has seen, and in doubt takes it for a record: one that is left out is lost silently.
type Judge struct {
	layout  *Layout
	samples []Row // the first cards that showed something
	shapes  shapes
	norm    *norm // of the samples; nil until it is needed, which on most pages it never is
}

// maxSamples is enough cards to know what is usual among them.
const maxSamples = 50

// Judge returns a judge that has seen none of the layout's cards yet.
func (l *Layout) Judge() *Judge { return &Judge{layout: l} }

// Assign gives each row its role. The rows are in document order, and their links are relative to the page.
func (j *Judge) Assign(page *dom.Page, rows []Row) {
	j.shapes = shapes{}
	for i := range rows {
		row := &rows[i]
		if row.IsSibling {
			continue
		}
		row.values = row.ownValues()
		if len(row.values) > 0 && len(j.samples) < maxSamples {
			j.samples, j.norm = append(j.samples, *row), nil
		}
	}
	amongTeasers := false
	for i := range rows {
		row := &rows[i]
		switch {
		case !row.IsSibling:
			row.Role, amongTeasers = j.roleOf(page, *row), false
		case !amongTeasers && j.looksLikeCard(row.Node):
			row.values = row.ownValues()
			row.Role = j.roleOf(page, *row)
		case isHeading(row.Node):
			row.Role, amongTeasers = Furniture, region.IsTeaserHeading(dom.Text(row.Node))
		default:
			row.Role = Furniture
		}
	}
}

func (j *Judge) roleOf(page *dom.Page, row Row) Role {
	switch {
	case len(row.values) == 0 && looksLikeSkeleton(row.Node):
		return Skeleton
	case len(row.values) == 0:
		return Furniture
	case !j.layout.Alike: // a profile's selector means what it says
		return Record
	case len(row.values) == 1 && isLoadingText(row.values[0]) && j.hasNoKnownField(row):
		return Skeleton
	case j.layout.assembles() && isOtherHeader(row.Node):
		return Furniture
	case isHeaderOfCells(row.Node), j.isControl(row), j.isNotice(row), j.isGroupHeading(row), j.leadsUp(page, row):
		return Furniture
	case j.isAdvert(page, row), j.isBanner(page, row):
		return Advert
	}
	return Record
}

// minSkeletonParts tells a skeleton from a spacer or from the empty mark at the end of a list.
const minSkeletonParts = 2

// looksLikeSkeleton reports whether a row without values waits for its record. Such a row with ordinary words
// is a header row or a button.
func looksLikeSkeleton(n *html.Node) bool {
	if text := dom.Text(n); text != "" {
		return IsPlaceholder(n) || isLoadingText(cardValue{text: text})
	}
	return IsPlaceholder(n) || len(slices.Collect(dom.Elements(n))) >= minSkeletonParts
}

func (j *Judge) cardNorm() norm {
	if j.norm == nil {
		nodes := make([]*html.Node, len(j.samples))
		for i, sample := range j.samples {
			nodes[i] = sample.Node
		}
		j.norm = new(j.shapes.normOf(nodes))
	}
	return *j.norm
}

// isControl is [norm.isControl], after a quick test that spares most rows the work of finding their shape.
func (j *Judge) isControl(row Row) bool {
	pageNumbers := 0
	for _, v := range row.values {
		if _, err := strconv.Atoi(v.text); err == nil {
			pageNumbers++
		}
	}
	mayBePager := pageNumbers > 0 && (pageNumbers > 1 || len(row.values) <= maxNoticeValues)
	mayBeControl := mayBePager && pagerText.MatchString(dom.Text(row.Node)) || spansTable(row.Node)
	return mayBeControl && j.cardNorm().isControl(row.Node, j.shapes.of(row.Node))
}

// maxNoticeValues is a text with its link.
const maxNoticeValues = 2

// isNotice reports whether a row only offers more, or says that there is none. The words are not enough,
// as a book may be called "The End".
func (j *Judge) isNotice(row Row) bool {
	if len(row.values) > maxNoticeValues || !j.hasNoKnownField(row) {
		return false
	}
	return offersMore(row.Node) || labels.SaysNoMore(dom.Text(row.Node))
}

// isGroupHeading reports whether a row is only a title for the cards below, such as a day or a letter.
func (j *Judge) isGroupHeading(row Row) bool {
	if len(row.values) > 1 || row.values[0].attr != "" || !j.hasNoKnownField(row) {
		return false
	}
	text := row.values[0].text
	isLetter := utf8.RuneCountInString(strings.TrimSpace(text)) == 1
	// A text that stands bare in an element of another kind than the cards is no card's title.
	isBareText := row.values[0].path == "" && len(j.cardNorm().fields) >= minFieldsToCompare &&
		signature(row.Node) != signature(j.samples[len(j.samples)/2].Node)
	return isLetter || isBareText || isHeading(row.Node) && countShared(headings, j.cardNorm().parts) == 0
}

// leadsUp reports whether a row is the way out of a folder: it links only to a folder above the page, while most
// cards link to what is in the page's own.
func (j *Judge) leadsUp(page *dom.Page, row Row) bool {
	folder := page.Resolve(".")
	if folder == nil {
		return false
	}
	isAbove := func(link *url.URL) bool {
		return strings.HasSuffix(link.Path, "/") && link.Path != folder.Path && strings.HasPrefix(folder.Path, link.Path)
	}
	isInside := func(link *url.URL) bool { return strings.HasPrefix(link.Path, folder.Path) }
	linksOnlyTo := func(row Row, place func(*url.URL) bool) bool {
		links := row.links(page)
		return len(links) > 0 && !slices.ContainsFunc(links, func(link *url.URL) bool { return link.Host != folder.Host || !place(link) })
	}
	if !linksOnlyTo(row, isAbove) {
		return false
	}
	inside := slices.DeleteFunc(slices.Clone(j.samples), func(sample Row) bool { return !linksOnlyTo(sample, isInside) })
	return 2*len(inside) > len(j.samples)
}

// hasNoKnownField reports whether a row shows nothing where the list's cards have their fields. The layout knows those
// even when the row comes alone, as the last fragment of a list does.
func (j *Judge) hasNoKnownField(row Row) bool {
	if spansTable(row.Node) { // its one cell has the place of the first column
		return len(j.layout.Fields) >= minFieldsToCompare
	}
	card := j.layout.Open(dom.Blank(""), row.record())
	isShown := func(f Field) bool {
		return f.Name != "" && !strings.HasPrefix(f.Place, aboveTag) && len(card.at(nil, f.Place)) > 0
	}
	return len(j.layout.Fields) > 0 && !slices.ContainsFunc(j.layout.Fields, isShown)
}
