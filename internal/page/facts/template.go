package facts

import (
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// templateInside returns selectors for the parts of the main text that have no text of the page's own, on any sample.
func templateInside(pages []*comparedPage, container string) []string {
	losesText := func(selector string) bool {
		matcher, err := cascadia.Compile(selector)
		return err != nil || slices.ContainsFunc(pages, func(page *comparedPage) bool {
			text := page.first(container)
			return text != nil && slices.ContainsFunc(cascadia.QueryAll(text, matcher), func(n *html.Node) bool { return page.isText(n, text) })
		})
	}
	chosen := map[string]bool{}
	for _, page := range pages {
		text := page.first(container)
		var visit func(*html.Node)
		visit = func(parent *html.Node) {
			for n := range dom.Children(parent) {
				if page.isText(n, text) || dom.Text(n) == "" {
					visit(n)
					continue
				}
				options := page.selectorsToDrop(n)
				if at := slices.IndexFunc(options, func(selector string) bool { return !losesText(selector) }); at >= 0 {
					chosen[options[at]] = true
				} else {
					visit(n)
				}
			}
		}
		if text != nil {
			visit(text)
		}
	}
	return slices.Sorted(maps.Keys(chosen))
}

// isText reports whether an element belongs to the main text in the container. A subheading such as "Requirements" does,
// although every page has it, if own text stands before and after it.
func (p *comparedPage) isText(n, container *html.Node) bool {
	switch {
	case p.ownRunes[n] > 0:
		return true
	case dom.IsInline(n.Data):
		return p.labels[n] == "" && (n.Parent == container || p.isText(n.Parent, container))
	case n.Data == "h1" || !headingTags[n.Data]:
		return p.listed[Fold(lineOf(n))] && n.Data == "p" && len(namesOf(n)) == 0 // the opening, which the list shows as an excerpt
	}
	for earlier := range dom.Elements(container) {
		if earlier == n {
			return false
		} else if p.ownRunes[earlier] > 0 && earlier != n.Parent {
			break
		}
	}
	return p.ownRunes[nextElement(n)] > 0
}

// furnitureTags may be dropped wherever they stand in a text. Others, such as p, hold own text on some later page.
var furnitureTags = dom.Set("h1 nav header footer aside form button dl")

// selectorsToDrop returns selectors for an element that is no part of the text, the safest first. Quoting a sentence is
// safer than naming its element, which may hold own text on a later page.
func (p *comparedPage) selectorsToDrop(n *html.Node) []string {
	named := namesOf(n)
	if furnitureTags[n.Data] {
		named = append(named, n.Data)
	}
	for _, inner := range slices.AppendSeq([]*html.Node{n}, dom.Elements(n)) {
		label, line := p.labels[inner], lineOf(inner)
		switch {
		case label != "" && strings.HasPrefix(line, label+":"):
			return append(named, containing(n, label+":")...)
		case label != "":
			return append(named, containing(n, label)...)
		case p.template[line] && line != "":
			if quoting := containing(n, line); len(line) >= minQuotedBytes {
				return append(quoting, named...)
			} else if headingTags[n.Data] {
				return append(named, quoting...)
			}
		}
	}
	return named
}

// A quotation must be long enough not to turn up in another sentence, and short enough to read in a profile.
const minQuotedBytes, maxQuotedRunes = 15, 40

// containing returns a selector for elements like n that contain the start of some words, or none. The selector sees
// the text as the markup has it, where a line may break at any space, so the quotation may have to end early.
func containing(n *html.Node, words string) []string {
	var written strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			written.WriteString(inner.Data)
		}
	}
	runes := []rune(words)
	for runes = runes[:min(len(runes), maxQuotedRunes)]; len(string(runes)) >= min(len(words), minQuotedBytes); runes = runes[:len(runes)-1] {
		if start := string(runes); strings.Contains(written.String(), start) && !strings.ContainsAny(start, `"\$`) {
			return []string{n.Data + `:contains("` + strings.TrimSpace(start) + `")`}
		}
	}
	return nil
}
