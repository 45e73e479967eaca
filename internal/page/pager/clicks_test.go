package pager_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

type (
	shown   = pager.Shown
	control = pager.Control
)

func after(c control) shown { return shown{Control: c, After: true, Distance: 1, Group: 1} }

func button(text string) shown { return after(control{Text: text}) }

func with(c shown, change func(*shown)) shown {
	change(&c)
	return c
}

func disabled(c shown) shown { return with(c, func(c *shown) { c.Disabled = true }) }

func current(c shown) shown { return with(c, func(c *shown) { c.Current = true }) }

func above(c shown) shown { return with(c, func(c *shown) { c.After = false }) }

func far(c shown) shown { return with(c, func(c *shown) { c.Distance, c.Group = 11, 2 }) }

func TestClicks(t *testing.T) {
	link := func(text, path string) shown { return with(button(text), func(c *shown) { c.Href = origin + path }) }
	named := func(text, class, parentClass string) shown {
		return after(control{Text: text, Names: strings.Fields(class), Context: class + " " + parentClass})
	}
	icon := func(name string) shown { return after(control{Icon: []string{name}}) }
	next, more, bare := control{Text: "Next"}, control{Text: "Load more"}, button("")
	effects := map[pager.Effect]string{pager.AddsCards: "adds", pager.TurnsPage: "turns", pager.Unknown: "unknown", pager.MovesSlides: "slides"}

	for _, test := range []struct {
		name     string
		controls []shown
		want     string // the clicks, likeliest first; "?" marks one that is only worth a trial
	}{
		{"load more", []shown{button("Sort"), button("Load more")}, "1 adds"},
		{"more above a chat", []shown{{Control: more, Distance: 1}, {Control: more, Distance: 2}}, "0 adds"},
		{"nearest first, and after before above", []shown{{Control: next}, {Control: next, After: true, Distance: 4}, button("›")}, "2 turns, 1 turns, 0 turns"},
		{"words before an arrow", []shown{button("»"), button("Next")}, "1 turns, 0 turns"},
		{"the label says where an arrow leads", []shown{after(control{Text: "»", Labels: []string{"Last page"}})}, ""},
		{"the class says where an arrow leads", []shown{named("»", "pager-last", "")}, ""},
		{"an arrow as an input's value", []shown{button("1"), after(control{Labels: []string{">"}})}, "1 turns"},
		{"arrows outrank their parent's class", []shown{named("‹", "", "has-next"), named("›", "", "has-next")}, "1 turns"},
		{"the arrow of a carousel that is the list", []shown{named("›", "carousel-next", "")}, "0 slides"},
		{"a class", []shown{named("", "prev", "pager"), named("", "next", "pager")}, "1 turns"},
		{"a class in a gallery", []shown{named("", "next", "gallery-nav")}, ""},
		{"numbers", []shown{button("1"), button("2"), button("3")}, "1 turns"},
		{"numbers with a misleading class", []shown{named("1", "next-item", ""), named("2", "next-item", "")}, "1 turns"},
		{"a next button before numbers", []shown{button("2"), button("›")}, "1 turns"},
		{"a number before a link that may skip pages", []shown{link("2", "/hats?p=2"), link("Next", "/hats?p=11")}, "0 turns, 1 turns"},
		{"rel", []shown{button("3"), after(control{Text: "5", Rel: "next"})}, "1 turns"},
		{"a lone button", []shown{button("Frobnicate"), link("Help", "/help")}, "0 unknown"},
		{"two unknown buttons", []shown{button("Frobnicate"), button("Twiddle")}, "0 adds?, 1 adds?"},
		{"a button in the words of a link", []shown{button("Discover more")}, "0 adds?"},
		{"a link in those words", []shown{link("Discover more", "/about")}, ""},
		{"those words beside load more", []shown{button("Load more"), button("View all")}, "0 adds"},
		{"a button for something else", []shown{button("Next step")}, ""},
		{"a row of filters", []shown{button("Felt"), button("Straw"), button("Wool")}, ""},
		{"two options", []shown{current(button("Felt")), button("Straw")}, ""},
		{"buttons that act", []shown{button("Archive all"), button("Mark as read")}, ""},
		{"a pager far away", []shown{far(button("Next"))}, "0 turns"},
		{"a far pager, when the list's own has ended", []shown{disabled(button("Next")), far(button("Next"))}, ""},
		{"a far link to another list", []shown{far(link("More", "/news/2031"))}, ""},
		{"more in both directions", []shown{button("More"), button("More")}, "1 adds, 0 adds"},
		{"more in a section", []shown{{Control: more, Section: "Felt", Distance: 4}}, "0 adds?"},
		{"dots after the numbers", []shown{button("1"), button("...")}, "1 turns"},
		{"dots before the next number", []shown{button("1"), button("2"), button("…")}, "1 turns"},
		{"dots that are called next", []shown{button("1"), button("2"), after(control{Text: "•••", Labels: []string{"Next 5 pages"}}), button("›")}, "3 turns"},
		{"dots before the numbers", []shown{button("…"), button("11")}, ""},
		{"bare arrows", []shown{disabled(bare), bare}, "1 turns?"},
		{"four bare arrows above the list", []shown{above(disabled(bare)), above(disabled(bare)), above(bare), above(bare)}, "2 turns?"},
		{"arrows that may change the day", []shown{above(icon("chevron-left")), above(icon("chevron-right"))}, ""},
		{"a bin beside another icon", []shown{disabled(icon("pencil")), icon("fa fa-trash")}, ""},
		{"the next slide", []shown{named("", "swiper-button-prev", ""), named("", "swiper-button-next", "")}, "1 slides"},
		{"a risky label", []shown{after(control{Text: "Next", Labels: []string{"Buy now"}})}, ""},
		{"a risky parent", []shown{named("Go on", "", "subscribe-box")}, ""},
		{"a link away", []shown{link("Next", "/about")}, ""},
		{"misplaced", []shown{{Control: next, Aside: true}, {Control: next, Submits: true}}, ""},
		{"selected by the user", []shown{{Control: control{Text: "Go"}, Aside: true, Selected: true}}, "0 adds"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, click := range pager.Clicks(test.controls, origin+"/hats", 1) {
				if click.Credible {
					got = append(got, fmt.Sprint(click.Index, " ", effects[click.Effect]))
				} else if click.Trial {
					got = append(got, fmt.Sprint(click.Index, " ", effects[click.Effect], "?"))
				}
			}
			if got := strings.Join(got, ", "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestTabs(t *testing.T) {
	tab := func(text string) shown { return shown{Control: control{Text: text}, Tab: true, Group: 1} }
	for want, controls := range map[string][]shown{
		"[0 1 2] 1": {tab("North"), current(tab("Central")), tab("South")},
		"[0 3] 0":   {current(tab("North")), with(tab("Sold"), func(c *shown) { c.Href = "/sold" }), tab("Log in"), tab("South")},
		"[2 3] 0":   {far(current(tab("Shop"))), far(tab("Help")), current(tab("2030")), tab("2031")},
		"[0 2] 0":   {current(tab("Open")), tab("Archive"), with(tab("Archive"), func(c *shown) { c.TabByRole = true })},
		"[] 0":      {current(tab("All hats (45)")), tab("Felt")},
	} {
		if got := fmt.Sprint(pager.Tabs(controls)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATabKeepsTheListOnlyAtItsAddress(t *testing.T) {
	for after, want := range map[string]bool{
		"/hats": true, "/hats?page=1": true, "/hats#south": true, "/hats#page=1": true,
		"/hats?tab=sold": false, "/hats/sold": false, "/hats#/sold": false,
	} {
		if got := pager.KeepsList(pager.OpensTab, origin+"/hats?page=3", origin+after); got != want {
			t.Errorf("%s: got %t", after, got)
		}
	}
}

func TestFindOffer(t *testing.T) {
	for _, test := range []struct {
		name     string
		controls []shown
		want     string
	}{
		{"load more", []shown{button("Load more")}, "{0 false}"},
		{"a wall", []shown{button("Log in to see more")}, "{0 true}"},
		{"next, with pages to come", []shown{button("1"), button("2"), button("3"), button("Next")}, "{3 false}"},
		{"next on the last page", []shown{button("1"), button("2"), button("Next")}, ""},
		{"disabled", []shown{disabled(button("Load more"))}, ""},
		{"an arrow", []shown{button("›")}, ""},
		{"far away", []shown{far(button("Load more"))}, ""},
		{"perhaps a menu", []shown{button("More")}, ""},
	} {
		got := ""
		if offer, found := pager.FindOffer(test.controls, origin+"/hats", 2, ""); found {
			got = fmt.Sprint(offer)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
