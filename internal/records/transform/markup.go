package transform

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/markdown"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// markupOf returns the HTML that a field of the type html or markdown takes from an element.
func (r *rule) markupOf(n *html.Node) string {
	markup := dom.InnerHTML(n)
	switch {
	case r.Type == Markdown && isPreformatted(n) && n.Data != "pre":
		return "<pre>" + dom.HTML(n) + "</pre>"
	case r.Type == Markdown && shapingTags[n.Data]:
		markup = dom.HTML(n)
	case r.Type == Markdown && n.Data == "tbody":
		markup = "<table>" + markup + "</table>"
	}
	return r.markupCleaner(n)(markup)
}

// shapingTags are the elements whose content loses its shape without them: an item is numbered only inside its ol.
var shapingTags = dom.Set("pre ol ul table")

// markupCleaner returns the function that normalises the white space in the markup of an element.
func (r *rule) markupCleaner(n *html.Node) func(markup string) string {
	switch {
	case r.Type == HTML && (r.isKey || r.matchesText()): // stored keys and users' patterns rely on a single line
		return value.Clean
	case isPreformatted(n):
		return func(markup string) string { return markup }
	}
	return cleanOutsidePre
}

func isPreformatted(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Type == html.ElementNode && n.Data == "pre" {
			return true
		}
	}
	return false
}

// preElement is only for markup that [html.Render] has written, in which tags are in lower case and always closed.
var preElement = regexp.MustCompile(`(?s)<pre[ >].*?</pre>`)

// cleanOutsidePre is [value.Clean] for markup. It leaves each pre element as it is.
func cleanOutsidePre(markup string) string {
	cleaned := value.Clean(markup)
	originals := preElement.FindAllString(markup, -1)
	return preElement.ReplaceAllStringFunc(cleaned, func(element string) string {
		if len(originals) > 0 {
			element, originals = originals[0], originals[1:]
		}
		return element
	})
}

var tagOrEntity = regexp.MustCompile(`</[a-zA-Z]|<(?i:br|hr|img|p|li)[\s/>]|&#?\w+;`)

// markupInput returns the input for a text in an API's object. A text with no HTML in it is exact, so that its
// line breaks survive: it is plain, or Markdown already.
func markupInput(text string) input {
	if tagOrEntity.MatchString(text) {
		return input{strings.TrimSpace(text), written}
	}
	return input{strings.TrimSpace(text), exact}
}

// toMarkdown returns an input as a JSON string of Markdown, or null if the input shows nothing.
func toMarkdown(in input, page *dom.Page) (string, error) {
	if in.kind == exact {
		return jsonpath.Quote(in.text), nil
	}
	text, err := markdown.From(in.text, page)
	if text == "" {
		return null, err
	}
	return jsonpath.Quote(text), err
}
