package pager

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// Postback is a pager whose controls post the page's form, as those of ASP.NET WebForms and JavaServer Faces do.
type Postback struct {
	Found bool // the page has such a pager, even if only one that leads back
	Page  int  // the page that it marks as the current one, or 0
	Shown int  // see [Extent.Shown]
	// Reach is how far from the cards the pager's controls may stand. Those beyond it belong to something else.
	Reach int
	// HasMore is set if the pager shows that a later page exists, or has a way on that cannot be taken.
	// A "Next" that can be taken is not enough, because many stay enabled on the last page.
	HasMore bool
	// IsRefused is set if the form around the cards leads on, but may act and so must not be posted.
	IsRefused bool

	Next *Submit // the control for the next page, or nil
	// Form is the form that Next posts, and Action its address. In a piece of a page that has no form, both are nil.
	Form   *html.Node
	Action *url.URL
	IsGet  bool // the form's fields go into the query
}

// FindPostback reads the pager of a list's cards. counted is the page's number by the pages that were turned.
// reach is [Postback.Reach] of the first page, or 0 on that page.
func FindPostback(page *dom.Page, cards []*html.Node, counted, reach int) Postback {
	controls := pagerControls(page, cards)
	if len(controls) == 0 {
		return Postback{}
	}
	// Arrows often stand one level further out than the numbers.
	found := Postback{Reach: cmp.Or(reach, controls[0].distance+1)}
	controls = slices.DeleteFunc(controls, func(c pagerControl) bool { return c.distance > found.Reach })
	if found.Found = len(controls) > 0; !found.Found {
		return found
	}
	numbers := numbersOf(controls)
	found.Page = numbers.current()
	found.Shown = numbers.highestFrom(found.Page)
	next, isNumbered := found.nextControl(controls, numbers, counted)
	if next != nil {
		found.take(page, cards, next, isNumbered)
	}
	return found
}

// nextControl returns the control for the next page, or nil, and whether it names that page.
func (p *Postback) nextControl(controls []pagerControl, numbers numberRow, counted int) (_ *html.Node, isNumbered bool) {
	current := cmp.Or(p.Page, counted)
	if grid := controls[0].Submit; grid.gridPage() != "" { // a GridView's events say all, whatever their captions are
		for _, c := range controls {
			if c.Name == grid.Name && (c.gridPage() == "Next" || c.gridPage() == strconv.Itoa(current+1)) && isEnabled(c.node) {
				p.HasMore = c.gridPage() != "Next"
				return c.node, true
			}
		}
	}
	// On the first page, numbers of which none is marked may as well be the stars of a rating.
	if following := numbers.after(current); following != nil && (p.Page > 0 || counted > 1) {
		p.HasMore = current == counted
		return following, true
	}
	for _, c := range controls {
		// A bare » may lead to the last page, and only a page number would show that.
		if c.meaning != labels.Next || labels.IsDoubleArrow(captionOf(c.node)) && p.Page == 0 {
			continue
		}
		if isEnabled(c.node) {
			return c.node, false
		}
		return nil, false
	}
	p.HasMore = numbers.goesOnAfter(current)
	return nil, false
}

// take makes the control the way on, unless its form may do more than turn the page.
func (p *Postback) take(page *dom.Page, cards []*html.Node, control *html.Node, isNumbered bool) {
	s := submission{Submit: submitOf(control), control: control, form: formOf(page, control), action: page.Address, isNumbered: isNumbered}
	if s.form == nil {
		p.Next = &s.Submit
		return
	}
	if written := cmp.Or(dom.Attr(control, "formaction"), dom.Attr(s.form, "action")); strings.TrimSpace(written) != "" && written[0] != '#' {
		s.action = resolve(page, written)
	}
	s.isGet = !s.Scripted && !strings.EqualFold(cmp.Or(dom.Attr(control, "formmethod"), dom.Attr(s.form, "method")), "post")
	// A button without a name adds nothing to the address, so only a script could make it turn the page.
	if s.isGet && len(s.Fields) == 0 || !s.onlyTurnsPage(page, cards) {
		p.HasMore, p.IsRefused = true, s.postsCardsForm(cards)
		return
	}
	p.Next, p.Form, p.Action, p.IsGet = &s.Submit, s.form, s.action, s.isGet
}

// A pagerControl is a button or a scripted link that has a page number, or leads to the next or the previous page.
type pagerControl struct {
	Submit
	node     *html.Node
	meaning  labels.Meaning
	distance int // how many levels above the last card the element is that holds both
}

// pagerControls returns the page's pager controls, nearest to the cards first.
func pagerControls(page *dom.Page, cards []*html.Node) (controls []pagerControl) {
	isCard, distances := setOf(cards), map[*html.Node]int{page.Root(): 1}
	var endCards map[*html.Node]bool
	if len(cards) > 0 {
		last := cards[len(cards)-1]
		endCards = setOf([]*html.Node{cards[0], last})
		for n, distance := last.Parent, 1; n != nil; n, distance = n.Parent, distance+1 {
			distances[n] = distance
		}
	}
	for n := range dom.Elements(page.Root()) {
		if !isButtonOrScriptLink(n) || dom.Hidden(n) {
			continue
		}
		c := pagerControl{node: n}
		if inCard := within(n, isCard); inCard && !within(n, endCards) {
			continue
		} else if c.Submit = submitOf(n); inCard && c.gridPage() == "" { // a grid's pager is a row, and may pass for a card
			continue
		}
		c.meaning = link{node: n, text: captionOf(n)}.control().Meaning()
		_, hasNumber := pageNumber(captionOf(n))
		if !hasNumber && c.gridPage() == "" && c.meaning != labels.Next && c.meaning != labels.Previous {
			continue
		}
		for around := n; c.distance == 0; around = around.Parent {
			c.distance = distances[around]
		}
		controls = append(controls, c)
	}
	slices.SortStableFunc(controls, func(a, b pagerControl) int { return a.distance - b.distance })
	return controls
}

// A numberRow is the page numbers of a pager that posts a form. The zero value has none.
type numberRow struct {
	box     *html.Node
	numbers []number
}

// maxNumbersTried bounds the search for a row on a page that is full of numbered buttons.
const maxNumbersTried = 20

// numbersOf returns the first row that one of the controls is in and that counts by one. Page sizes do not.
func numbersOf(controls []pagerControl) numberRow {
	numbered := slices.DeleteFunc(slices.Clone(controls), func(c pagerControl) bool {
		_, ok := pageNumber(captionOf(c.node))
		return !ok
	})
	for _, c := range numbered[:min(len(numbered), maxNumbersTried)] {
		box, numbers := rowAround(c.node)
		isInRow := slices.ContainsFunc(numbers, func(n number) bool { return n.node == c.node })
		for i := 1; isInRow && i < len(numbers); i++ {
			if numbers[i].value == numbers[i-1].value+1 {
				return numberRow{box, numbers}
			}
		}
	}
	return numberRow{}
}

func (n number) canBePressed() bool { return n.node.Type == html.ElementNode && isEnabled(n.node) }

// current returns the one number that is marked, or else the one that cannot be pressed, or 0.
func (r numberRow) current() int {
	for _, isOrdinary := range []func(number) bool{func(n number) bool { return !n.marked }, number.canBePressed} {
		if rest := slices.DeleteFunc(slices.Clone(r.numbers), isOrdinary); len(rest) == 1 {
			return rest[0].value
		}
	}
	return 0
}

// highestFrom returns the highest number that the row reaches from the current one without a gap.
func (r numberRow) highestFrom(current int) int {
	for _, n := range r.numbers {
		if current > 0 && n.value == current+1 && n.canBePressed() {
			current++
		}
	}
	return current
}

// after returns the control for the page after the current one, or nil. In "8 9 [10] …" the dots stand for that page.
func (r numberRow) after(current int) *html.Node {
	for _, n := range r.numbers {
		if n.value == current+1 && n.canBePressed() {
			return n.node
		}
	}
	for _, control := range r.controlsAfter(current) {
		if isEllipsis(captionOf(control)) {
			return control
		}
	}
	return nil
}

// minWindow is the fewest numbers that a pager shows at a time if it has more.
const minWindow = 5

// goesOnAfter reports whether the current number is followed by a control that may lead to more numbers.
// One in unknown words may as well export the list, so it counts only after a full window, such as 11 to 20.
func (r numberRow) goesOnAfter(current int) bool {
	endsWindow := len(r.numbers) >= minWindow && current%len(r.numbers) == 0
	return slices.ContainsFunc(r.controlsAfter(current), func(n *html.Node) bool {
		meaning := link{node: n, text: captionOf(n)}.control().Meaning()
		return meaning == labels.More || meaning == labels.Unknown && (endsWindow || !hasLetter(captionOf(n)))
	})
}

// controlsAfter returns the row's enabled controls that stand after a number.
func (r numberRow) controlsAfter(value int) (controls []*html.Node) {
	at := slices.IndexFunc(r.numbers, func(n number) bool { return n.value == value })
	if at < 0 {
		return nil
	}
	isPast := false
	for n := range r.box.Descendants() {
		if isPast && n.Type == html.ElementNode && isButtonOrScriptLink(n) && isEnabled(n) && !dom.Hidden(n) {
			controls = append(controls, n)
		}
		isPast = isPast || n == r.numbers[at].node
	}
	return controls
}
