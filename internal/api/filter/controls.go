package filter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// This file finds the controls of a drawn page that are plainly filters, and so are safe to use.

// A Control is a filter on a page whose script turns it into a parameter of the list's request.
type Control struct {
	Name string
	// One of these is set: a selector for a select, for something to click, or for the inputs of a range's two ends.
	Select, Click string
	Ends          []string
	Values        []string // the option to select, or what to type into each end
	Submit        string   // a selector for the button of the control's form, or ""

	options []recipe.FacetValue // of a select, or of a group of things to click; the first is the one that is used
}

// Figures that are typed into a range's ends, and that a request is unlikely to have by chance.
var (
	trialNumbers = []string{"1937", "9173"}
	trialDates   = []string{"2001-02-03", "2031-04-05"}
)

// ControlsOn returns the filters of a page, in its order. answer is the list's first.
func ControlsOn(r recipe.Recipe, answer *recipe.Answer, page *dom.Page, cards []*html.Node) (controls []Control) {
	p := &pageFilters{page: page}
	inAnswer := map[string]bool{}
	for _, facet := range countedFacets(r, answer) {
		for _, value := range facet.values {
			inAnswer[value.Text] = true
		}
	}
	groups, inputs := map[string]int{}, map[string]*html.Node{}
	for n := range dom.Elements(page.Root()) {
		if !slices.Contains([]string{"select", "input", "button"}, n.Data) || isInCard(n, cards) || !p.filtersThisList(n) || dom.HasAttr(n, "disabled") {
			continue
		}
		name, kind := cmp.Or(dom.Attr(n, "name"), dom.Attr(n, "id"), dom.Attr(n, "placeholder"), dom.Attr(n, "aria-label")), dom.Attr(n, "type")
		control := Control{Name: name, Submit: submitButtonOf(n)}
		switch {
		case !mayBeFacet(name) || len(controls) >= maxFacets:
		case n.Data == "select":
			control.Select, control.options = selectorOf(n), optionsOf(n)
			if len(control.options) > 1 && isPlainlyFilter(n, control.options[0], inAnswer) {
				control.Values = []string{control.options[0].Text}
				controls = append(controls, control)
			}
		case n.Data == "button" || kind == "checkbox" || kind == "radio":
			option, group := p.optionOf(n), cmp.Or(dom.Attr(n, "name"), groupOf(n))
			// A button may do anything, so only the answer can show that it is a facet's.
			isSafe := inAnswer[option.Text] || n.Data == "input" && isPlainlyFilter(n, option, inAnswer)
			if !isSafe || isOpenValue(option.Text) || dom.HasAttr(n, "checked") || actsOnSomething.MatchString(option.Text) {
				continue
			}
			if _, known := groups[group]; !known {
				control.Click, groups[group] = selectorOf(n), len(controls)
				controls = append(controls, control)
			}
			controls[groups[group]].options = append(controls[groups[group]].options, option)
		case slices.Contains([]string{"", "text", "number", "date"}, kind) && dom.Attr(n, "value") == "":
			inputs[strings.ToLower(name)] = n
		}
	}
	return append(controls, rangeControls(inputs)...)
}

// isPlainlyFilter reports whether a control with such an option narrows a list, and is no setting of the site.
func isPlainlyFilter(control *html.Node, option recipe.FacetValue, inAnswer map[string]bool) bool {
	return option.Count > 0 || inAnswer[option.Text] || isInside(control, isPanelOfFilters)
}

func isPanelOfFilters(n *html.Node) bool { return region.Of(n).Is(region.Filters) }

// rangeControls pairs the inputs whose names differ as those of a range's ends do.
func rangeControls(inputs map[string]*html.Node) (controls []Control) {
	names := map[string]string{}
	for name := range inputs {
		names[name] = name
	}
	for low, input := range inputs {
		high, name := upperEndOf(low, names)
		if high == "" {
			continue
		}
		control := Control{Name: name, Ends: []string{selectorOf(input), selectorOf(inputs[high])}, Values: trialNumbers, Submit: submitButtonOf(input)}
		if dom.Attr(input, "type") == "date" {
			control.Values = trialDates
		}
		controls = append(controls, control)
	}
	slices.SortFunc(controls, func(a, b Control) int { return cmp.Compare(a.Ends[0], b.Ends[0]) })
	return controls
}

// optionOf returns the value of something to click: its own, or else its label without the count.
func (p *pageFilters) optionOf(n *html.Node) recipe.FacetValue {
	label := dom.Text(n)
	if n.Data == "input" {
		label = p.labelOf(n)
	}
	count, _ := countIn(label)
	return recipe.FacetValue{Text: cmp.Or(dom.Attr(n, "value"), strings.TrimSpace(bracketedCount.ReplaceAllString(label, ""))), Count: count}
}

// groupOf tells the things to click of one facet from those of another, by the nearest element that holds several.
func groupOf(n *html.Node) string {
	for outer := range n.Ancestors() {
		for other := range dom.Elements(outer) {
			if other != n && other.Data == n.Data {
				return selectorOf(outer)
			}
		}
	}
	return ""
}

// submitButtonOf returns a selector for the button that sends a control's form, or "".
func submitButtonOf(control *html.Node) string {
	for form := range control.Ancestors() {
		if form.Data != "form" {
			continue
		}
		for n := range dom.Elements(form) {
			isSubmit := dom.Attr(n, "type") == "submit" || n.Data == "button" && !dom.HasAttr(n, "type")
			if isSubmit && n != control && !actsOnSomething.MatchString(dom.Text(n)+" "+dom.Attr(n, "value")) {
				return selectorOf(n)
			}
		}
	}
	return ""
}

// selectorOf finds an element by its place in the page.
func selectorOf(n *html.Node) string {
	if n.Parent == nil || n.Parent.Type != html.ElementNode {
		return n.Data
	}
	place := 1
	for before := n.PrevSibling; before != nil; before = before.PrevSibling {
		if before.Type == html.ElementNode && before.Data == n.Data {
			place++
		}
	}
	return fmt.Sprintf("%s > %s:nth-of-type(%d)", selectorOf(n.Parent), n.Data, place)
}
