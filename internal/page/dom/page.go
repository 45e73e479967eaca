// Package dom reads HTML as a person sees it: what is hidden, what the text says, where a link leads.
// Start with [Parse]. It knows nothing of lists; packages cards and pager build on it.
package dom

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Page is a parsed document or fragment.
type Page struct {
	*goquery.Document
	Address *url.URL // where the HTML came from, after redirects
	// Charset is that in which the page was served, if the caller knows it. See [EncodeQuery].
	Charset string
	base    *url.URL
}

// Parse reads a whole document, given as UTF-8.
func Parse(text, address string) (*Page, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	root, err := html.Parse(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return nil, explainParseError(err)
	}
	repairUnclosed(root, text)
	return newPage(root, address)
}

var wholeDocument = regexp.MustCompile(`(?is)^\s*((<!--.*?-->|<\?xml[^>]*>)\s*)*<(!doctype|html|head|body)[\s>]`)

// ParseFragment reads a piece of a document. Unlike [Parse] it keeps table rows that have no table around them.
func ParseFragment(text, address string) (*Page, error) {
	if wholeDocument.MatchString(text) {
		return Parse(text, address)
	}
	if err := checkSize(text); err != nil {
		return nil, err
	}
	// A template is the one element that may hold anything.
	context := &html.Node{Type: html.ElementNode, Data: "template", DataAtom: atom.Template}
	nodes, err := html.ParseFragment(strings.NewReader(text), context)
	if err != nil {
		return nil, explainParseError(err)
	}
	root := &html.Node{Type: html.DocumentNode}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	repairUnclosed(root, text)
	return newPage(root, address)
}

// Blank returns an empty page to resolve links against. An invalid address is treated as an empty one.
func Blank(address string) *Page {
	page, err := newPage(&html.Node{Type: html.DocumentNode}, address)
	if err != nil {
		return Blank("")
	}
	return page
}

func newPage(root *html.Node, address string) (*Page, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("reading the page's address: %w", err)
	}
	page := &Page{Document: goquery.NewDocumentFromNode(root), Address: parsed, base: parsed}
	if href, ok := page.Find("base[href]").Attr("href"); ok {
		if base, err := parsed.Parse(strings.TrimSpace(href)); err == nil {
			page.base = base
		}
	}
	page.applyStyleSheets()
	return page, nil
}

// HasScripts reports whether the page has a script that runs.
func (p *Page) HasScripts() bool { return p.Find("script:not([type*=json])").Length() > 0 }

// Language returns the language that the page declares, such as en-GB, or "".
func (p *Page) Language() string {
	root := p.Find("html").First()
	declared := p.Find(`meta[http-equiv="content-language" i]`).AttrOr("content", "")
	return strings.TrimSpace(root.AttrOr("lang", root.AttrOr("xml:lang", declared)))
}

// Base is what the page's links are relative to.
func (p *Page) Base() string { return p.base.String() }

// Root is the document node.
func (p *Page) Root() *html.Node { return p.Nodes[0] }
