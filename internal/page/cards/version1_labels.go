package cards

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A pair is a label, as in <dt>Area</dt> or <b>Area:</b>, and the values that the label names.
// Both are indexes into a card's values.
type pair struct {
	name   string
	label  int
	values []int
}

// labelled gives each labelled value its label's name as its place, and drops the label. A path would be unreliable:
// if a card lacks one pair, the later pairs move up. If a card has only one pair, its label must be known,
// because "Ann: Hello" may also be a speaker and a message.
func labelled(values []cardValue, known func(name string) bool) []cardValue {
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
	return slices.DeleteFunc(values, func(v cardValue) bool { return v.text == "" })
}

func pairsIn(values []cardValue) (pairs []pair) {
	textAt := map[*html.Node]int{}
	for i, v := range values {
		if v.attr == "" {
			textAt[v.node] = i
		}
	}
	for at, label := range values {
		if !mayBeLabel(label) {
			continue
		}
		p := pair{name: snake(label.text), label: at}
		for _, n := range labelledBy(label.node) {
			if i, ok := textAt[n]; ok && i != at {
				p.values = append(p.values, i)
			}
		}
		// A label names one field, or the items of one array. Anything else is a heading over several fields.
		mixed := func(i int) bool { return values[i].path != values[p.values[0]].path || mayBeLabel(values[i]) }
		if len(p.values) > 0 && !slices.ContainsFunc(p.values, mixed) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// maxLabelBytes keeps a sentence that ends in a colon from passing for a label.
const maxLabelBytes = 60

func mayBeLabel(v cardValue) bool {
	if v.attr != "" || len(v.text) > maxLabelBytes {
		return false
	}
	endsInOnlyColon := strings.IndexByte(v.text, ':') == len(v.text)-1
	return (v.node.Data == "dt" || endsInOnlyColon) && snake(v.text) != ""
}

// labelledBy returns the nodes that hold the text right after a label: the children in <p>Area: <b>50</b></p>, the next
// element in <dt>Area</dt><dd>50</dd>, or the parent in <p><b>Area:</b> 50</p>.
func labelledBy(label *html.Node) []*html.Node {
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
