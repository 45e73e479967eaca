package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// A Sample is a record's page, with the texts that the list already shows for that record.
type Sample struct {
	Page   *dom.Page
	Listed []string
}

// MainText says where the pages of a site have their main text.
type MainText struct {
	CSS     string
	Without string // a selector for the template and the labelled values inside it, or ""
}

const (
	// An element gets this share of its children's scores. It so beats its best child only if the text is spread over several.
	parentShare = 0.6
	// Comments, reviews and side bars are the main text only where there is nothing else, as on an issue tracker.
	commentShare = 0.1
	// Less text than this, on the page that has most, is a byline or a badge.
	minMainTextRunes = 20
	// An element with more parts of the template than this is a listing or a whole page, and no text.
	maxTemplateParts = 20
)

var (
	// proseTags are the parts of a text. The main text is the element around them.
	proseTags   = dom.Set("p ul ol li blockquote pre h2 h3 h4 h5 h6 figure figcaption dl dt dd table tbody tr")
	silentTags  = dom.Set("h1 button select label textarea svg")
	bylineName  = regexp.MustCompile(`(?i)byline|(post|entry|article|doc|page)[_-]?(meta|info)`)
	commentName = regexp.MustCompile(`(?i)comment|\breview|respond|replies|\bdiff`)
)

// FindMainText returns the element that has most of the text by which the samples differ.
func FindMainText(samples []Sample) (_ MainText, found bool) {
	pages := compare(samples)
	var selectors []string // in the order of the pages, so that a tie always ends the same way
	totals := map[string]float64{}
	for _, page := range pages {
		if best := page.best(); best != nil {
			selectors = append(selectors, selectorsFor(best)...)
		}
	}
	selectors = slices.DeleteFunc(selectors, func(selector string) bool { _, err := cascadia.Compile(selector); return err != nil })
	for _, selector := range selectors {
		if _, done := totals[selector]; !done {
			for _, page := range pages {
				totals[selector] += page.scores[page.first(selector)]
			}
		}
	}
	if len(selectors) == 0 {
		return MainText{}, false
	}
	best := slices.MaxFunc(selectors, func(a, b string) int { return cmp.Compare(totals[a], totals[b]) })
	found = slices.ContainsFunc(pages, func(page *comparedPage) bool { return page.ownRunes[page.first(best)] >= minMainTextRunes })
	template := templateInside(pages, best)
	return MainText{CSS: best, Without: strings.Join(template, ", ")}, found && len(template) <= maxTemplateParts
}

// A comparedPage is a sample whose own text has been told from the site's template.
type comparedPage struct {
	root     *html.Node
	template map[string]bool       // the lines that most samples have
	listed   map[string]bool       // folded
	labels   map[*html.Node]string // for each element that holds a labelled value, the label
	ownRunes map[*html.Node]int    // how much text of the page's own is in each element
	scores   map[*html.Node]float64
	scored   []*html.Node // in the order in which they end on the page
}

func compare(samples []Sample) (pages []*comparedPage) {
	counts := map[string]int{}
	for _, sample := range samples {
		lines := map[string]bool{}
		for n := range sample.Page.Root().Descendants() {
			if n.Type == html.ElementNode && !dom.IsInline(n.Data) {
				lines[lineOf(n)] = true
			}
		}
		for line := range lines {
			counts[line]++
		}
	}
	template := map[string]bool{}
	for line, count := range counts {
		template[line] = count > 1 && count == len(samples)
	}
	for _, sample := range samples {
		page := &comparedPage{
			root: sample.Page.Root(), template: template, listed: map[string]bool{}, labels: map[*html.Node]string{},
			ownRunes: map[*html.Node]int{}, scores: map[*html.Node]float64{},
		}
		for _, text := range sample.Listed {
			page.listed[Fold(text)] = true
		}
		pairs := pairsBelow(page.root, false)
		groupSizes := map[*html.Node]int{}
		for _, p := range pairs {
			groupSizes[p.group]++
		}
		for _, p := range pairs {
			for _, holder := range p.holders {
				if groupSizes[p.group] > 1 || !proseTags[holder.Data] { // a lone "Note: …" is a part of the text
					page.labels[holder] = cmp.Or(page.labels[holder], p.label)
				}
			}
		}
		page.measure(page.root, 1)
		pages = append(pages, page)
	}
	return pages
}

// lineOf returns the text that stands directly in a block, or in its inline elements.
func lineOf(block *html.Node) string {
	return textOf(slices.DeleteFunc(slices.Collect(block.ChildNodes()), func(n *html.Node) bool { return n.Type == html.ElementNode && !dom.IsInline(n.Data) }))
}

// measure notes the own text in an element and all below it, and returns the element's score.
func (p *comparedPage) measure(n *html.Node, weight float64) (score float64) {
	isByline := (region.Of(n).Is(region.Header|region.Footer) || bylineName.MatchString(dom.Attr(n, "class"))) && !holdsContent(n)
	if silentTags[n.Data] || p.labels[n] != "" || isByline {
		return 0
	}
	isSideMatter := isPeripheral(n) || commentName.MatchString(dom.Attr(n, "class")+dom.Attr(n, "id")) && !holdsContent(n)
	if n.Type == html.ElementNode && isSideMatter {
		weight = commentShare
	}
	if line := lineOf(n); !dom.IsInline(n.Data) && !p.template[line] && !p.listed[Fold(line)] {
		p.ownRunes[n] = utf8.RuneCountInString(line)
		score = weight * float64(max(p.ownRunes[n]-p.runesOutsideProse(n), 0))
	}
	for child := range contentChildren(n) {
		inner := p.measure(child, weight)
		if !proseTags[child.Data] && !dom.IsInline(child.Data) {
			inner *= parentShare
		}
		score += inner
		p.ownRunes[n] += p.ownRunes[child]
	}
	p.scores[n] = score
	if mayHoldMainText(n) {
		p.scored = append(p.scored, n)
	}
	return score
}

// runesOutsideProse counts the part of a block's line that is links, dates or labelled values.
func (p *comparedPage) runesOutsideProse(block *html.Node) (count int) {
	for n := range dom.Children(block) {
		switch {
		case !dom.IsInline(n.Data):
		case n.Data == "a" || n.Data == "time" || p.labels[n] != "":
			count += utf8.RuneCountInString(dom.Text(n))
		default:
			count += p.runesOutsideProse(n)
		}
	}
	return count
}

// mayHoldMainText reports whether an element could be the whole text. A bare paragraph cannot: the next page may have two.
func mayHoldMainText(n *html.Node) bool {
	isNamed := len(namesOf(n)) > 0
	return n.Type == html.ElementNode && !dom.IsInline(n.Data) && (!proseTags[n.Data] || isNamed && (n.Data == "p" || n.Data == "pre"))
}

// best returns the element with the highest score, and of equals the innermost. It is nil if the page has no own text.
func (p *comparedPage) best() (best *html.Node) {
	for _, n := range p.scored {
		if p.scores[n] > p.scores[best] {
			best = n
		}
	}
	return best
}

// first returns the element that a field with this selector would read, or nil.
func (p *comparedPage) first(selector string) *html.Node {
	matches := cascadia.QueryAll(p.root, cascadia.MustCompile(selector))
	if len(matches) == 0 {
		return nil
	}
	return matches[max(slices.IndexFunc(matches, func(n *html.Node) bool { return !dom.Hidden(n) }), 0)]
}
