package snippet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// A nextLink describes to the script the link to the next page. Package pager weighs many clues, to suit any site.
// A script serves one site, so it only has to recognise the link that pager chose in the sample.
type nextLink struct {
	selector, attribute string
	label               string // its text without digits, or "" for any
	number              int    // the page number that follows the first batch
	shape               string // its address without digits
}

var (
	digits    = regexp.MustCompile(`\d+`)
	plainWord = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
)

func (l nextLink) code() string {
	return fmt.Sprintf("dict(selector=%s, attribute=%s, label=%s, number=%d, shape=%s)",
		literal(l.selector), literal(l.attribute), literal(l.label), l.number, literal(l.shape))
}

// learnLink describes the sample's link to the next page: by its label if it has one, else by a selector,
// else by its page number.
func learnLink(reading recipe.Reading, sample message.Response) (nextLink, error) {
	answer, err := reading.Open(sample)
	if err != nil {
		return nextLink{}, err
	}
	address := answer.Value(recipe.HTMLNext)
	link := nextLink{selector: "[rel~=next]", attribute: "href", number: 2, shape: digits.ReplaceAllString(address, "")}
	page, err := dom.ParseFragment(markupOf(reading, sample), cmp.Or(reading.Base, sample.URL))
	if address == "" || err != nil {
		return link, err
	}
	leadsToNext := func(n *html.Node, attribute string) bool {
		target := page.Resolve(dom.Attr(n, attribute))
		if target != nil {
			target.Fragment = ""
		}
		return target != nil && target.String() == address
	}
	var labelled, marked, numbered *nextLink
	for n := range page.Root().Descendants() {
		for _, attr := range n.Attr {
			if !leadsToNext(n, attr.Key) || !plainWord.MatchString(attr.Key) || dom.Hidden(n) && n.Data != "link" {
				continue
			}
			found := nextLink{attribute: attr.Key, shape: link.shape}
			text := dom.Text(n)
			label := strings.Join(strings.Fields(text), "")
			if number, err := strconv.Atoi(text); err == nil {
				link.number = number
				found.label = digits.ReplaceAllString(label, "")
				numbered = &found
			} else if label != "" && !digits.MatchString(text) {
				found.selector = "[" + attr.Key + "]"
				found.label = label
				labelled = &found
			} else if selector := selectorOf(page, n, func(other *html.Node) bool { return leadsToNext(other, attr.Key) }); selector != "" {
				found.selector = selector
				marked = &found
			}
		}
	}
	best := cmp.Or(labelled, marked, numbered)
	if best == nil {
		return link, errors.New("the script cannot tell the link to the next page from the other links")
	}
	best.number = link.number
	return *best, nil
}

// selectorOf returns a selector for n that finds only links which lead to the next page, or "".
func selectorOf(page *dom.Page, n *html.Node, leadsToNext func(*html.Node) bool) string {
	marks := func(n *html.Node) (selectors []string) {
		for _, name := range []string{"rel", "class", "aria-label", "title", "id"} {
			for word := range strings.FieldsSeq(dom.Attr(n, name)) {
				if plainWord.MatchString(word) && !digits.MatchString(word) {
					selectors = append(selectors, "["+name+"~="+word+"]")
				}
			}
		}
		return selectors
	}
	var candidates []string
	for _, mark := range marks(n) {
		candidates = append(candidates, n.Data+mark)
	}
	for _, mark := range marks(n.Parent) {
		candidates = append(candidates, mark+" > "+n.Data)
	}
	for _, attr := range n.Attr {
		if attr.Key != "href" && plainWord.MatchString(attr.Key) {
			candidates = append(candidates, n.Data+"["+attr.Key+"]")
		}
	}
	leadsElsewhere := func(other *html.Node) bool { return !leadsToNext(other) }
	for _, selector := range candidates {
		compiled, err := cascadia.Compile(selector)
		if err == nil && scriptKnows(selector) && !slices.ContainsFunc(compiled.MatchAll(page.Root()), leadsElsewhere) {
			return selector
		}
	}
	return ""
}

// markupOf returns the HTML of an answer, which may lie in its JSON.
func markupOf(reading recipe.Reading, response message.Response) string {
	if reading.Cards == nil || reading.Records == "" {
		return response.Text()
	}
	document, _ := payload.Decode(response) // the reading has already decoded it without an error
	return recipe.JoinedText(reading.Records.All(document))
}

// The parts of the selectors that python/markup.py implements, which are those that package cards writes.
const (
	simple     = `\*|[.#]?[\w-]+|\[[\w-]+(?:[~^]?=(?:[\w-]+|"[\w./?-]+"))?\]|:nth-of-type\(\d+\)|:(?:first|last)-of-type|:only-child`
	combinator = `(?: > | ~ | )`
	has        = `:has\((?:[.#]?[\w-]+|\[[\w-]+\]|:only-child)+\)`
	excluded   = `(?:` + simple + `|` + has + `)+`
	not        = `:not\(` + excluded + `(?:(?:, |` + combinator + `)` + excluded + `)*\)`
	compound   = `(?:` + simple + `|` + has + `|` + not + `)+`
)

var knownSelector = regexp.MustCompile(`^` + compound + `(?:` + combinator + compound + `)*$`)

func scriptKnows(selector string) bool { return knownSelector.MatchString(selector) }
