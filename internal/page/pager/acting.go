package pager

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// This file tells a form that turns a page from one that acts in the user's name, as a questionnaire, a checkout or
// a rating does. All of these have a "Next" or a row of numbers too.

// A submission is a form with the control that would be pressed.
type submission struct {
	Submit
	control, form *html.Node
	action        *url.URL // nil if the form's address cannot be read
	isNumbered    bool     // the control names the page that it leads to
	isGet         bool
}

// onlyTurnsPage reports whether the submission is safe to send, and asks for a page of the list.
func (s submission) onlyTurnsPage(page *dom.Page, cards []*html.Node) bool {
	switch {
	case !s.staysInList(page):
		return false
	case s.gridPage() != "":
		return true
	case s.controlMayAct(), s.isNumbered && !s.numbersArePages(cards):
		return false
	case hasViewState(s.form):
		// The server acts only on the control that was pressed. But a "Next" may save the answers in the cards.
		return s.isNumbered || !hasField(s.form, cards, takesAnswerInCard)
	}
	return !hasField(s.form, cards, takesAnswerInCard) && !hasField(s.form, cards, mayCauseAction)
}

func (s submission) staysInList(page *dom.Page) bool {
	if s.action == nil || s.action.Scheme != page.Address.Scheme || s.action.Host != page.Address.Host {
		return false
	}
	return hasViewState(s.form) || sameListPath(page.Address, s.action) || relate(page.Address, s.action) >= somePage
}

var (
	// processName matches a name or a path of a process in steps. "Stephen" and "footsteps" are none.
	processName = regexp.MustCompile(`(?i:wizard|checkout)|(Step|STEP|(^|[^A-Za-z])step)s?($|[^a-z])`)
	// amountName matches the name of numbered buttons that rate or order something.
	amountName = regexp.MustCompile(`(?i)(^|[^a-z])(rate|rating|stars?|vote|score|qty|quantity)($|[^a-z])`)
	pagingName = regexp.MustCompile(`(?i)pag|^(p|pg|start|offset|first)$`)
	// commandName matches the name of a hidden field that tells the server what to do.
	commandName = regexp.MustCompile(`(?i)^_*(action|act|do|op|cmd|command|task|method|intent)$`)
)

// controlMayAct reports whether the control's words, its name or its question to the user speak of an action.
func (s submission) controlMayAct() bool {
	control := link{node: s.control, text: captionOf(s.control)}.control()
	asksFirst := strings.Contains(dom.Attr(s.control, "onclick"), "confirm(")
	hasActingName := processName.MatchString(s.Name+" "+s.action.Path) || labels.OfName(s.Name) == labels.Risky
	return asksFirst || hasActingName || slices.ContainsFunc(control.texts(), labels.MentionsAction)
}

// numbersArePages reports whether a row of numbers is likely to be the list's pager.
func (s submission) numbersArePages(cards []*html.Node) bool {
	if amountName.MatchString(s.Name) {
		return false
	}
	// A form that is sent by GET is most often a filter, whose numbers may as well count bedrooms.
	return pagingName.MatchString(s.Name) || s.Scripted || hasViewState(s.form) || !s.isGet && holdsCards(s.form, cards)
}

// postsCardsForm reports whether the control posts the form around the cards, as the list's own pager would.
func (s submission) postsCardsForm(cards []*html.Node) bool {
	return !s.Scripted && !s.isGet && holdsCards(s.form, cards) && !amountName.MatchString(s.Name)
}

func holdsCards(form *html.Node, cards []*html.Node) bool {
	return len(cards) > 0 && within(cards[0], setOf([]*html.Node{form}))
}

// hasViewState reports whether a form is of WebForms or Faces. Such a form wraps the whole page with all its inputs.
func hasViewState(form *html.Node) bool {
	return slices.ContainsFunc(dom.Fields(form), func(f dom.Field) bool { return strings.HasSuffix(strings.ToLower(f.Name), "viewstate") })
}

func hasField(form *html.Node, cards []*html.Node, matches func(field *html.Node, isInCard bool) bool) bool {
	isCard := setOf(cards)
	for n := range dom.Elements(form) {
		if isField := n.Data == "input" || n.Data == "select" || n.Data == "textarea"; isField && matches(n, within(n, isCard)) {
			return true
		}
	}
	return false
}

func takesAnswerInCard(field *html.Node, isInCard bool) bool {
	return isInCard && (field.Data != "input" || slices.Contains([]string{"radio", "text", "number"}, dom.InputType(field)))
}

// mayCauseAction reports whether a field is personal, selects a record, or names an action. A hand-written server
// may act on such a field whichever control was pressed.
func mayCauseAction(field *html.Node, isInCard bool) bool {
	switch dom.InputType(field) {
	case "password", "email", "tel", "file":
		return true
	case "checkbox":
		return isInCard && dom.HasAttr(field, "checked")
	case "hidden":
		command := dom.Attr(field, "value")
		return commandName.MatchString(dom.Attr(field, "name")) && (labels.MentionsAction(command) || labels.OfName(command) == labels.Risky)
	}
	return field.Data == "textarea" || dom.HasAttr(field, "required")
}
