package cards

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A pair is a label, as in <dt>Area</dt> or <b>Area:</b>, and the values that it names. Both are indexes of a card's values.
type pair struct {
	name   string
	label  int
	values []int
}

// labelled gives values the place of their label, and drops the label. Their place in the markup would not do:
// where a card lacks one pair, the others move up. A lone pair counts only if known, as it may be a speaker and a speech.
func labelled(values []value, known func(name string) bool) []value {
	pairs := pairsIn(values)
	for _, p := range pairs {
		if len(pairs) < 2 && !known(p.name) {
			continue
		}
		values[p.label].text = ""
		for _, i := range p.values {
			values[i].label = p.name
		}
	}
	return slices.DeleteFunc(values, func(v value) bool { return v.text == "" })
}

func labelPlace(name string) string { return "label=" + name }

func pairsIn(values []value) (pairs []pair) {
	textAt := map[*html.Node]int{}
	for i, v := range values {
		if v.attr == "" {
			textAt[v.node] = i
		}
	}
	for at, label := range values {
		if !mayLabel(label) {
			continue
		}
		p := pair{name: snake(label.text), label: at}
		for _, n := range namedBy(label.node) {
			if i, ok := textAt[n]; ok && i != at {
				p.values = append(p.values, i)
			}
		}
		mixed := func(i int) bool { return values[i].path != values[p.values[0]].path || mayLabel(values[i]) }
		if len(p.values) > 0 && !slices.ContainsFunc(p.values, mixed) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func mayLabel(v value) bool {
	const longest = 60
	return v.attr == "" && len(v.text) <= longest && (v.node.Data == "dt" || strings.IndexByte(v.text, ':') == len(v.text)-1) && snake(v.text) != ""
}

// namedBy returns the nodes whose text is what comes right after the label.
func namedBy(label *html.Node) []*html.Node {
	for child := range dom.Children(label) {
		if label.Data != "dt" && dom.Text(child) != "" {
			return slices.Collect(label.Descendants())
		}
	}
	for next := label.NextSibling; next != nil; next = next.NextSibling {
		switch {
		case next.Type == html.ElementNode:
			return slices.AppendSeq([]*html.Node{next}, next.Descendants())
		case next.Type != html.TextNode || strings.TrimSpace(next.Data) == "":
		case hasOtherChild(label.Parent, label):
			return nil
		default:
			return []*html.Node{label.Parent}
		}
	}
	return nil
}

func hasOtherChild(parent, child *html.Node) bool {
	for other := range parent.ChildNodes() {
		if other.Type == html.ElementNode && other != child {
			return true
		}
	}
	return false
}
