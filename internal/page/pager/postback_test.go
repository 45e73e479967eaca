package pager_test

import (
	"fmt"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
)

func TestFindPostback(t *testing.T) {
	const cards = `<div><article>Hat</article><article>Cap</article></div>`
	form := func(controls string) string { return `<form method=post><div>` + cards + controls + `</div></form>` }
	event := func(target, argument, text string) string {
		return fmt.Sprintf(`<a href="javascript:__doPostBack('%s','%s')">%s</a>`, target, argument, text)
	}
	upToFour := event("a", "", "1") + event("a", "", "2") + event("a", "", "3") + event("a", "", "4")
	const (
		ends    = "ends"
		blocked = "has more, and no way to it"
	)
	for name, c := range map[string]struct{ markup, want string }{
		"numbers":                       {form(`<p><b>1</b>` + event("g", "Page$2", "2") + event("g", "Page$Last", "»") + `</p>`), "[{__EVENTTARGET g} {__EVENTARGUMENT Page$2}]"},
		"an unknown word":               {form(event("g", "Page$Next", "Zyx")), "[{__EVENTTARGET g} {__EVENTARGUMENT Page$Next}]"},
		"dots":                          {form(`<p>` + event("a", "", "...") + event("b", "", "9") + `<b>10</b>` + event("c", "", "...") + `</p>`), "[{__EVENTTARGET c} {__EVENTARGUMENT }]"},
		"numbered buttons":              {form(`<p><input type=submit name=p value=1 disabled><input type=submit name=p value=2></p>`), "[{p 2}]"},
		"an image":                      {form(`<input type=image name=g src=n.gif alt="&amp;gt;">`), "[{g.x 1} {g.y 1}]"},
		"the last number":               {form(`<p>` + event("g", "Page$1", "1") + `<b>2</b></p>`), ends},
		"an icon after it":              {form(`<p>` + event("a", "", "9") + `<b>10</b>` + event("c", "", `<img src=a.gif>`) + `</p>`), blocked},
		"unknown words after a window":  {form(`<p>` + upToFour + `<b>5</b>` + event("c", "", "Zyx") + `</p>`), blocked},
		"unknown words after two pages": {form(`<p>` + event("a", "", "1") + `<b>2</b>` + event("c", "", "Zyx") + `</p>`), ends},
		"an inert Next":                 {form(`<input type=submit name=n title="Next Page" value=" " onclick="return false;">`), ends},
		"a hidden Next":                 {form(`<button name=n hidden>Next</button>`), ends},
		"a bare »":                      {form(event("last", "", "»")), ends},
		"a rating":                      {form(`<p><button name=r value=1>1</button><button name=r value=2>2</button></p>`), blocked},
		"another list's":                {`<form method=post><div><div>` + cards + event("a", "", "Previous") + `</div></div>` + event("b", "", "Next") + `</form>`, ends},
		"a questionnaire":               {`<form method=post><article>Tea?<input type=radio name=a></article><button>Next</button></form>`, blocked},
		"a wizard":                      {form(`<input type=submit name="Wizard1$StepNextButton" value=Next>`), blocked},
		"a sign-up":                     {form(`<input type=email name=e><button>Next</button>`), blocked},
		"a questionnaire with numbers":  {`<form method=post><article>Tea?<input type=radio name=a></article><p><b>1</b><button name=p value=2>2</button></p></form>`, blocked},
		"a rating of one star":          {form(`<p><button name=rating value=1 class=active>1</button><button name=rating value=2>2</button></p>`), blocked},
		"a filter's numbers":            {cards + `<form><p><b>1</b><button name=beds value=2>2</button></p></form>`, blocked},
		"a Next that saves":             {form(`<button name=n class=next>Save and next</button>`), blocked},
		"a Next that asks first":        {form(`<button name=n onclick="return confirm('Sure?')">Next</button>`), blocked},
		"a hidden command":              {form(`<input type=hidden name=action value=mark_read><button name=n>Next</button>`), blocked},
		"a ticked record":               {`<form method=post><article>Hat<input type=checkbox name=id checked></article><button>Next</button></form>`, blocked},
		"a form that is sent by GET":    {`<form>` + cards + `<select name=s></select><button name=from value=20>Next</button></form>`, "[{from 20}]"},
		"another address":               {cards + `<form method=post action=/basket><button>Next</button></form>`, blocked},
		"another origin":                {cards + `<form method=post action=//other.test/hats><input type=hidden name=__VIEWSTATE><button>Next</button></form>`, blocked},
		"a page-wide login":             {form(`<input type=hidden name=__VIEWSTATE><input type=password name=p><button name=n value=1>Next</button>`), "[{n 1}]"},
	} {
		page, err := dom.Parse(c.markup, "https://shop.test/hats")
		if err != nil {
			t.Fatal(err)
		}
		found, got := pager.FindPostback(page, page.Find("article").Nodes, 1, 0), ends
		if found.Next != nil {
			got = fmt.Sprint(found.Next.Fields)
		} else if found.HasMore {
			got = blocked
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
