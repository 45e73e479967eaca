package pager_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// row makes a button of each word of a text, but for one in brackets, which is only text.
func row(text string, change func(*shown)) (controls []shown) {
	for word := range strings.FieldsSeq(text) {
		if word[0] != '[' {
			c := with(button(strings.TrimSuffix(word, "*")), change)
			c.Row, c.Current = strings.ReplaceAll(text, "*", ""), strings.HasSuffix(word, "*")
			controls = append(controls, c)
		}
	}
	return controls
}

func TestTheNumberAfterTheMarkedOneIsTheWayOn(t *testing.T) {
	unnamed, inPager := func(*shown) {}, func(c *shown) { c.InPager = true }
	radio := func(field string) func(*shown) { return func(c *shown) { c.Radio, c.Field = true, field } }
	for _, test := range []struct {
		name     string
		controls []shown
		page     int
		want     string
		marked   int
	}{
		{"the current page is text", row("Previous [1] 2 3 Next", unnamed), 1, "2", 1},
		{"the current page is a button", row("Previous 4 5* 6 Next", unnamed), 5, "6", 5},
		{"the end of a block", row("Previous 1 2 [3] Next", inPager), 3, "Next", 3},
		{"a list that opened midway", row("Previous 1 2 [3] 4 Next", inPager), 1, "Next", 3},
		{"years", row("2021 2022* 2023", inPager), 1, "", 2022},
		{"numbers that count down", row("5 4 3* 2 1 Next", inPager), 3, "Next", 3},
		{"a pager after the list's own", append([]shown{button("Next")}, row("1* 2 3", func(c *shown) { c.InPager, c.Group = true, 2 })...), 1, "Next", 0},
		{"a mark that does not move", row("1* 2 3 Next", inPager), 2, "Next", 0},
		{"no mark", row("1 2 3 Next", inPager), 1, "Next", 0},
		{"a calendar", row("Previous 13 14* 15 Next", unnamed), 1, "Next", 0},
		{"page sizes", row("10* 20 50 Next", inPager), 19, "Next", 0},
		{"a rating", append(row("1* 2 3", func(c *shown) { c.Group = 2 }), button("Next")), 1, "Next", 0},
		{"radio buttons for pages", row("1* 2 3", radio("page")), 1, "2", 0},
		{"radio buttons without a name", row("1* 2 3", radio("options")), 1, "2", 0},
		{"radio buttons far from the cards", row("1* 2 3", func(c *shown) { c.Radio, c.Field, c.Distance = true, "size", 4 }), 1, "", 0},
		{"radio buttons for page sizes", row("5* 10 20", radio("per_page")), 9, "", 0},
		{"a lone radio button", row("Frobnicate", radio("page")), 1, "", 0},
	} {
		got := ""
		if clicks := pager.Clicks(test.controls, origin+"/hats", test.page); len(clicks) > 0 && (clicks[0].Credible || clicks[0].Trial) {
			got = test.controls[clicks[0].Index].Text
		}
		if marked := pager.MarkedPage(test.controls, origin+"/hats", test.page); got != test.want || marked != test.marked {
			t.Errorf("%s: got %q on page %d, want %q on page %d", test.name, got, marked, test.want, test.marked)
		}
	}
}

func TestANumberIsAnOfferOnceNumbersHaveTurnedPages(t *testing.T) {
	controls := row("1 [2] 3", func(c *shown) { c.InPager = true })
	key := pager.Clicks(controls, origin+"/hats", 2)[0].Key
	for provenKey, want := range map[string]bool{key: true, "": false} {
		if _, got := pager.FindOffer(controls, origin+"/hats", 2, provenKey); got != want {
			t.Errorf("proven %q: got %t", provenKey, got)
		}
	}
}

func TestTheLastPageOfRadioButtons(t *testing.T) {
	item := func(class, state string, value int, text string) string {
		return fmt.Sprintf(`<span class=%q><label><input type="radio" hidden name="page" value="%d" %s>%s</label></span>`, class, value, state, text)
	}
	for markup, want := range map[string]int{
		item("", "", 6, "6") + item("current", "", 7, "7") + item("", "disabled", 8, "›"): 7,
		item("", "", 6, "6") + item("", "checked", 7, "7") + item("", "disabled", 8, "›"): 7,
		item("", "", 6, "6") + item("current", "", 7, "7") + item("", "", 8, "›"):         0,
		item("current", "", 6, "6") + item("", "", 7, "7") + item("", "disabled", 8, "›"): 0,
	} {
		if got := pager.LastPage(parse(t, "/hats", "<div>"+markup+"</div>")); got != want {
			t.Errorf("%s: got %d, want %d", markup, got, want)
		}
	}
}

func TestShowsPageAfter(t *testing.T) {
	const numbers = `<span class="active">1</span> <span>2</span> <span>3</span>`
	for rest, want := range map[string]bool{
		`<div class="pagination">` + numbers + `</div>`:                                                                     true,
		`<nav><ul class="pager"><li class="current"><label>1</label><li><label>2</label></ul></nav>`:                        true,
		`<div class="pager"><b>1</b> <a href="#">2</a></div>`:                                                               true,
		`<div class="pager"><a href="#">1</a> <b>2</b></div>`:                                                               false,
		`<div class="pager"><b class="active">1</b> <button disabled>2</button></div>`:                                      false,
		`<div class="pagination" hidden>` + numbers + `</div>`:                                                              false,
		`<div class="swiper-pagination">` + numbers + `</div>`:                                                              false,
		`<div class="calendar">` + numbers + `</div>`:                                                                       false,
		`<div class="rating">` + numbers + `</div>`:                                                                         false,
		`<p class="hat" hidden>Boater</p><div class="pagination">` + numbers + `</div>`:                                     false,
		`<div>` + strings.Repeat("<p>A review of the shop.</p>", 9) + `<div class="pagination">` + numbers + `</div></div>`: false,
	} {
		page := parse(t, "/hats", `<main><div><p class="hat">Fez</p><p class="hat">Cap</p></div>`+rest)
		if got := pager.ShowsPageAfter(page.Find(".hat").Nodes, 1); got != want {
			t.Errorf("%s: got %t", rest, got)
		}
	}
}
