package cards

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Markup returns the HTML of a card or a page as it is stored: without code, drawings and the session's tokens.
func Markup(n *html.Node) string { return dom.HTML(cloneToStore(n)) }

// Markup is [Markup] for one of the layout's cards. Its links are escaped in the layout's charset,
// so that they lead to the same place when the stored card is read without its page.
func (l *Layout) Markup(card *html.Node) string {
	clone := cloneToStore(card)
	if l.Charset != "" {
		for _, n := range slices.AppendSeq([]*html.Node{clone}, clone.Descendants()) {
			for i, attr := range n.Attr {
				if attr.Key == "href" || attr.Key == "src" {
					n.Attr[i].Val = dom.EncodeQuery(attr.Val, l.Charset)
				}
			}
		}
	}
	return dom.HTML(clone)
}

var unstoredTags = dom.Set("script style noscript template path defs")

func cloneToStore(n *html.Node) *html.Node {
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace}
	clone.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(attr html.Attribute) bool {
		if attr.Key == "value" || attr.Key == "content" {
			attr.Key = dom.Attr(n, "name") // an input or a meta element names its value in another attribute
		}
		return isToken(attr.Key, attr.Val)
	})
	for child := range n.ChildNodes() {
		code := child.Type == html.ElementNode && unstoredTags[child.Data] && dom.Attr(child, "type") != "application/ld+json"
		if !code && child.Type != html.CommentNode {
			clone.AppendChild(cloneToStore(child))
		}
	}
	return clone
}

// minTokenBytes is shorter than any token that is meant to be hard to guess.
const minTokenBytes = 10

// isToken reports whether an attribute holds a secret. Its name is not enough: data-session="Opening talk" is data.
func isToken(name, value string) bool {
	if len(value) < minTokenBytes || strings.Contains(value, " ") {
		return false
	}
	looksRandom := strings.ContainsFunc(value[1:], func(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) })
	return looksRandom && secret.IsSecretName(name)
}
