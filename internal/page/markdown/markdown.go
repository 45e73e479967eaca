// Package markdown turns HTML into Markdown: CommonMark, with GitHub's tables and strikethrough.
// Start with [From]. Which part of a page is worth converting is the caller's decision.
package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

var sharedConverter = sync.OnceValue(func() *converter.Converter {
	return converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithNewlineBehavior(table.NewlineBehaviorPreserve), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
})

// From returns what a person sees of some markup, as Markdown. Links and images are made absolute against page.
func From(markup string, page *dom.Page) (string, error) {
	fragment, err := dom.ParseFragment(markup, "")
	if err != nil {
		return "", err
	}
	links := &linkTable{page: page}
	prepare(fragment.Root(), links)
	if indentation(fragment.Root()) > maxIndentation {
		return "", fmt.Errorf("its lists and quotations are nested more than %d deep, the limit for Markdown", maxIndentation)
	}
	if err := checkTables(fragment.Root()); err != nil {
		return "", err
	}
	text, err := sharedConverter().ConvertNode(fragment.Root())
	return strings.NewReplacer(links.replacements...).Replace(string(text)), err
}

// maxIndentation bounds the converter's time. It writes every line anew for each list item or quotation around it.
const maxIndentation = 50

// indentation returns how deeply list items and quotations are nested in a node.
func indentation(n *html.Node) (levels int) {
	for child := range dom.Children(n) {
		levels = max(levels, indentation(child))
	}
	if n.Data == "li" || n.Data == "blockquote" {
		levels++
	}
	return levels
}

// prepare readies all that is below parent for the converter, which knows nothing of hidden elements or lazy images.
func prepare(parent *html.Node, links *linkTable) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case n.Type != html.ElementNode:
			continue
		case dom.HidesItself(n):
			parent.RemoveChild(n)
			continue
		case n.Data == "a":
			setAttr(n, "href", links.placeholder(dom.Attr(n, "href")))
		case n.Data == "img":
			setAttr(n, "src", links.placeholder(cards.AddressOf(n)))
		case n.Data == "td" || n.Data == "th":
			for _, name := range []string{"colspan", "rowspan"} {
				setAttr(n, name, strconv.Itoa(spanOf(n, name)))
			}
			// A table with a list in a cell is written as plain lines, in which only this space keeps the cells apart.
			n.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
		}
		prepare(n, links)
	}
}

func setAttr(n *html.Node, name, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(attr html.Attribute) bool { return attr.Key == name })
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}

// A linkTable keeps addresses out of the converter's hands, because the converter encodes each query anew,
// and ?p=tea;a=log then leads elsewhere.
type linkTable struct {
	page         *dom.Page
	replacements []string // each placeholder, followed by its address
}

var (
	contactLink    = regexp.MustCompile(`^(?i:mailto|tel):\S+$`)
	markdownSyntax = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C")
)

// placeholder returns what stands for a reference during the conversion. It returns "" for a reference that leads
// nowhere outside the page, such as a script.
func (t *linkTable) placeholder(reference string) string {
	address := reference
	if resolved := t.page.Resolve(reference); resolved != nil && reference != "" {
		address = resolved.String()
	} else if !contactLink.MatchString(reference) {
		return ""
	}
	placeholder := fmt.Sprintf("pagedrain-link:%d:", len(t.replacements))
	t.replacements = append(t.replacements, placeholder, markdownSyntax.Replace(address))
	return placeholder
}
