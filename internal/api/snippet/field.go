package snippet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A scriptField is a Field of python/cards.py. This file reads it as that one does, so that what the script will
// get is known when it is written. A change to either belongs in both.
type scriptField struct {
	fields.Outline
	name    string
	trim    string // the characters that are cut from both ends of a text
	isArray bool
}

func (f scriptField) read(page *dom.Page, card *html.Node) (values []string) {
	nodes := []*html.Node{card}
	if f.Label != "" {
		nodes = labelled(card, f.Label)
	}
	for _, step := range f.Steps {
		var children []*html.Node
		for _, n := range nodes {
			children = append(children, picked(n, step)...)
		}
		nodes = children
	}
	for _, n := range nodes {
		switch f.Attribute {
		case "":
			for _, text := range f.texts(n) {
				values = append(values, strings.Trim(value.Clean(text), f.trim))
			}
		case "href", "src":
			values = append(values, addressesIn(page, n, f.Attribute)...)
		default:
			values = append(values, strings.TrimSpace(dom.Attr(n, f.Attribute)))
		}
	}
	if values = slices.DeleteFunc(values, func(text string) bool { return text == "" }); len(values) == 0 {
		return nil
	}
	return values
}

func picked(parent *html.Node, step fields.OutlineStep) (children []*html.Node) {
	matches, err := cascadia.Compile(step.CSS)
	for child := range dom.Children(parent) {
		if err == nil && matches(child) {
			children = append(children, child)
		}
	}
	return nthOf(children, step.Nth)
}

func nthOf[T any](items []T, nth int) (picked []T) {
	for i, item := range items {
		if nth == 0 || nth == i+1 || nth == i-len(items) {
			picked = append(picked, item)
		}
	}
	return picked
}

var lineEnd = regexp.MustCompile(`\x00|\s[·•]\s`)

func (f scriptField) texts(n *html.Node) []string {
	var leftOut []*html.Node
	for _, step := range f.Without {
		leftOut = append(leftOut, picked(n, step)...)
	}
	if f.Line == nil {
		return []string{spacedText(n, leftOut)}
	}
	var text string
	for child := range n.ChildNodes() {
		if slices.Contains(leftOut, child) || child.Type == html.ElementNode && !dom.IsInline(child.Data) {
			text += "\x00"
		} else {
			text += spacedText(child, nil)
		}
	}
	return nthOf(slices.DeleteFunc(lineEnd.Split(text, -1), func(line string) bool { return !word.MatchString(line) }), *f.Line)
}

func spacedText(n *html.Node, leftOut []*html.Node) (text string) {
	switch {
	case n.Type == html.TextNode:
		return n.Data
	case slices.Contains(leftOut, n):
		return " "
	case dom.HidesItself(n):
		return ""
	}
	for child := range n.ChildNodes() {
		text += spacedText(child, leftOut)
	}
	if dom.IsInline(n.Data) {
		return text
	}
	return " " + text + " "
}

func addressesIn(page *dom.Page, n *html.Node, attribute string) (addresses []string) {
	reference := dom.Image(&html.Node{Data: n.Data, Attr: n.Attr}) // the script does not look at a picture's sources
	if attribute == "href" {
		reference = strings.TrimSpace(dom.Attr(n, "href"))
	}
	if reference != "" && !actsOnPage.MatchString(reference) {
		if address := page.Resolve(reference); address != nil {
			reference = address.String()
		}
		return []string{reference}
	}
	for child := range dom.Children(n) {
		addresses = append(addresses, addressesIn(page, child, attribute)...)
	}
	return addresses
}

var (
	actsOnPage = regexp.MustCompile(`^(#|javascript:)`)
	word       = regexp.MustCompile(`[\pL\pN]+`)
)

// labelled returns an element that holds a label's value: the rest of the label's text, or else the node after it.
func labelled(card *html.Node, label string) []*html.Node {
	isBlank := func(n *html.Node) bool { return value.Clean(spacedText(n, nil)) == "" }
	for _, parent := range slices.AppendSeq([]*html.Node{card}, dom.Elements(card)) {
		children := slices.DeleteFunc(slices.Collect(parent.ChildNodes()), isBlank)
		for i, child := range children {
			head, rest, _ := strings.Cut(value.Clean(spacedText(child, nil)), ":")
			if strings.Join(word.FindAllString(strings.ToLower(head), -1), "_") != label {
				continue
			}
			if rest != "" && child.Type == html.TextNode {
				return holderOf(html.Node{Type: html.TextNode, Data: rest})
			}
			if rest == "" && i+1 < len(children) {
				return holderOf(*children[i+1])
			}
		}
	}
	return nil
}

func holderOf(only html.Node) []*html.Node {
	only.PrevSibling, only.NextSibling = nil, nil
	return []*html.Node{{Type: html.ElementNode, FirstChild: &only, LastChild: &only}}
}
