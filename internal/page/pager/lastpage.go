package pager

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// LastPage returns the page's number if its pager shows it to be the last, and else 0: the numbers end with the
// current one, as in "… 11 12 [13]", and nothing that can be pressed leads on. It also reads pagers without addresses,
// whose numbers post a form or are radio buttons.
func LastPage(page *dom.Page) (last int) {
	var controls []*html.Node
	for n := range dom.Elements(page.Root()) {
		if pressable(n) {
			controls = append(controls, n)
		}
	}
	for i, n := range controls {
		before, ok := pageNumber(captionOf(n))
		if !ok || i+1 < len(controls) && isNumbered(controls[i+1]) {
			continue
		}
		box, numbers := rowAround(n)
		if len(numbers) < 2 || i+1 < len(controls) && within(controls[i+1], map[*html.Node]bool{box.Parent: true}) {
			continue
		}
		if end := numbers[len(numbers)-1]; end.plain && end.value == before+1 {
			last = end.value
		}
	}
	last = cmp.Or(last, lastOfRadios(page))
	leadsOn := func(n *html.Node) bool {
		meaning := link{node: n, text: captionOf(n)}.control().Meaning()
		return meaning == labels.Next || meaning == labels.More
	}
	if last == 0 || slices.ContainsFunc(controls, leadsOn) {
		return 0
	}
	return last
}

// lastOfRadios reads a pager of radio buttons whose values are page numbers. It returns the highest that can be chosen,
// if that is the current page and the button for the one after it is disabled. Otherwise it returns 0.
func lastOfRadios(page *dom.Page) int {
	var highest *html.Node
	last, barred := 0, map[int]bool{}
	for n := range page.Root().Descendants() { // the buttons themselves are often hidden, so that only their labels show
		if dom.InputType(n) != "radio" || !pageKey.MatchString(dom.Attr(n, "name")) || dom.Hidden(n.Parent) {
			continue
		}
		switch value, err := strconv.Atoi(dom.Attr(n, "value")); {
		case err != nil:
		case disabled(n):
			barred[value] = true
		case value > last:
			highest, last = n, value
		}
	}
	if highest == nil || !barred[last+1] {
		return 0
	}
	if box, numbers := rowAround(highest); dom.HasAttr(highest, "checked") || (numberRow{box, numbers}).current() == last {
		return last
	}
	return 0
}

// rowAround returns the nearest ancestor of a page number that holds more numbers, and those.
func rowAround(n *html.Node) (*html.Node, []number) {
	for depth, box := 0, n.Parent; depth < maxRowDepth && box != nil; depth, box = depth+1, box.Parent {
		if numbers := readNumbers(box, nil); len(numbers) > 1 {
			return box, numbers
		}
	}
	return nil, nil
}

func isNumbered(n *html.Node) bool {
	_, ok := pageNumber(captionOf(n))
	return ok
}
