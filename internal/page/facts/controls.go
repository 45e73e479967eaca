package facts

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// formField reads a label element and what follows it. In a back office, a record's page is the form that edits it.
func formField(label *html.Node) []pair {
	p := pair{label: strings.TrimRight(dom.Text(label), ":：* "), holders: []*html.Node{label}, group: label.Parent.Parent, peripheral: true}
	for outer := range label.Ancestors() {
		if outer.Data == "form" {
			p.group = outer
		}
	}
	if control := controlOf(label); control != nil {
		p.text, p.holders = controlText(control), append(p.holders, control)
	} else if next := nextElement(label); next != nil && next.Data != "label" {
		p.text, p.holders, p.peripheral = textOf([]*html.Node{next}), append(p.holders, next), false
	} else if label.NextSibling != nil && label.NextSibling.Type == html.TextNode {
		p.text, p.peripheral = dom.Text(label.NextSibling), false
	}
	return []pair{p}
}

var controlTags = dom.Set("input select textarea")

// controlOf returns the control that a label is for, if it is beside the label.
func controlOf(label *html.Node) *html.Node {
	id := dom.Attr(label, "for")
	for n := range label.Parent.Descendants() {
		if n.Type == html.ElementNode && controlTags[n.Data] && (id == "" || dom.Attr(n, "id") == id) {
			return n
		}
	}
	return nil
}

// shownInputTypes leaves out passwords and hidden inputs, whose values are not the record's and may be secret.
var shownInputTypes = dom.Set("text number email url tel date time datetime-local")

func controlText(control *html.Node) string {
	switch kind := cmp.Or(dom.Attr(control, "type"), "text"); {
	case control.Data == "textarea":
		return dom.Text(control)
	case control.Data == "select":
		var chosen []string
		for option := range dom.Elements(control) {
			isPrompt := dom.HasAttr(option, "value") && dom.Attr(option, "value") == ""
			if dom.HasAttr(option, "selected") && !isPrompt {
				chosen = append(chosen, dom.Text(option))
			}
		}
		return strings.Join(chosen, ", ")
	case kind == "checkbox":
		return strconv.FormatBool(dom.HasAttr(control, "checked"))
	case shownInputTypes[kind]:
		return dom.Attr(control, "value")
	}
	return ""
}

// textOf returns the text of a value that is spread over some nodes. It leaves out buttons and the choices of a
// drop-down list, and puts commas between the items of a list.
func textOf(nodes []*html.Node) string {
	var text strings.Builder
	var write func(*html.Node)
	write = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case n.Type != html.ElementNode || dom.HidesItself(n) || n.Data == "button" || n.Data == "select":
		default:
			gap := " "
			if dom.IsInline(n.Data) {
				gap = ""
			}
			text.WriteString(gap)
			for child := range n.ChildNodes() {
				write(child)
			}
			if n.Data == "li" && nextElement(n) != nil {
				text.WriteString(",")
			}
			text.WriteString(gap)
		}
	}
	for _, n := range nodes {
		write(n)
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(text.String()), " "), " ,", ",")
}
