package pager_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

func TestClicks(t *testing.T) {
	type shown = pager.Shown
	type control = pager.Control
	after := func(c control) shown { return shown{Control: c, After: true, Distance: 1} }
	button := func(text string) shown { return after(control{Text: text}) }
	link := func(text, path string) shown {
		return shown{Control: control{Text: text}, Href: origin + path, After: true, Distance: 1}
	}
	named := func(text, class, parentClass string) shown {
		return after(control{Text: text, Names: strings.Fields(class), Context: class + " " + parentClass})
	}
	next, more := control{Text: "Next"}, control{Text: "Load more"}
	effects := map[pager.Effect]string{pager.AddsCards: "adds", pager.TurnsPage: "turns", pager.Unknown: "unknown"}

	for _, test := range []struct {
		name     string
		controls []shown
		want     string // the credible clicks, likeliest first
	}{
		{"load more", []shown{button("Sort"), button("Load more")}, "1 adds"},
		{"more above a chat", []shown{{Control: more, Distance: 1}, {Control: more, Distance: 2}}, "0 adds"},
		{"nearest first, and after before above", []shown{{Control: next}, {Control: next, After: true, Distance: 4}, button("›")}, "2 turns, 1 turns, 0 turns"},
		{"words before an arrow", []shown{button("»"), button("Next")}, "1 turns, 0 turns"},
		{"the label says where an arrow leads", []shown{after(control{Text: "»", Labels: []string{"Last page"}})}, ""},
		{"the class says where an arrow leads", []shown{named("»", "pager-last", "")}, ""},
		{"an arrow as an input's value", []shown{button("1"), after(control{Labels: []string{">"}})}, "1 turns"},
		{"arrows outrank their parent's class", []shown{named("‹", "", "has-next"), named("›", "", "has-next")}, "1 turns"},
		{"the arrow of a carousel that is the list", []shown{named("›", "carousel-next", "")}, "0 turns"},
		{"a class", []shown{named("", "prev", "pager"), named("", "next", "pager")}, "1 turns"},
		{"a class in a gallery", []shown{named("", "next", "gallery-nav")}, ""},
		{"numbers", []shown{button("1"), button("2"), button("3")}, "1 turns"},
		{"numbers with a misleading class", []shown{named("1", "next-item", ""), named("2", "next-item", "")}, "1 turns"},
		{"a next button before numbers", []shown{button("2"), button("›")}, "1 turns"},
		{"a number before a link that may skip pages", []shown{link("2", "/hats?p=2"), link("Next", "/hats?p=11")}, "0 turns, 1 turns"},
		{"rel", []shown{button("3"), after(control{Text: "5", Rel: "next"})}, "1 turns"},
		{"a lone button", []shown{button("Frobnicate"), link("Help", "/help")}, "0 unknown"},
		{"two unknown buttons", []shown{button("Frobnicate"), button("Twiddle")}, ""},
		{"a risky label", []shown{after(control{Text: "Next", Labels: []string{"Buy now"}})}, ""},
		{"a risky parent", []shown{named("Go on", "", "subscribe-box")}, ""},
		{"a link away", []shown{link("Next", "/about")}, ""},
		{"misplaced", []shown{{Control: next, Aside: true}, {Control: next, Submits: true}, {Control: next, Distance: 8}}, ""},
		{"selected by the user", []shown{{Control: control{Text: "Go"}, Aside: true, Selected: true}}, "0 adds"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, click := range pager.Clicks(test.controls, origin+"/hats", 1) {
				if click.Credible {
					got = append(got, fmt.Sprint(click.Index, " ", effects[click.Effect]))
				}
			}
			if got := strings.Join(got, ", "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
