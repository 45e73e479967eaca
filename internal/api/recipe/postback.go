package recipe

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Postback makes a recipe turn its pages as a browser does: by posting the form of each page, with all its hidden
// state, and with the pager's control for the next page pressed. The recipe's own request fetches the first page.
type Postback struct {
	// Scripted is set if discovery has seen what the page's script sends when a control is pressed.
	// Fields and Headers are what that script adds to the form, as an UpdatePanel's does.
	Scripted bool              `json:"scripted,omitempty"`
	Fields   []dom.Field       `json:"fields,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
}

// ControlPlaceholder stands for the name of the pressed control in [Postback.Fields].
const ControlPlaceholder = "{control}"

// PostbackFrom returns the recipe that posts its way through a list from the page at an address.
func PostbackFrom(address string, reading Reading, postback Postback) Recipe {
	reading.Base = "" // each page is its own base
	return Recipe{Request: message.Request{URL: address}, Reading: reading, Postback: &postback}
}

// Form is a page's form, ready to be posted for the next page. Its fields belong to the session, so it is never stored.
type Form struct {
	Control pager.Submit
	// IsNumbered is set if the page shows its number, so that a page that the server has skipped would be noticed.
	IsNumbered bool

	fields                   []dom.Field
	action, referer, charset string
	isGet                    bool
	reach                    int // see [pager.Postback.Reach]
}

var errNoForm = errors.New("the form that leads to this page is not at hand")

func (p Postback) request(form *Form) (message.Request, error) {
	if form == nil {
		return message.Request{}, errNoForm
	}
	withControl := strings.NewReplacer(ControlPlaceholder, form.Control.Name).Replace
	var added []dom.Field
	for _, field := range p.Fields {
		added = append(added, dom.Field{Name: withControl(field.Name), Value: withControl(field.Value)})
	}
	fields := dom.Overlay(dom.Overlay(form.fields, form.Control.Fields), added)
	if form.isGet {
		path, _, _ := strings.Cut(form.action, "?") // a browser drops the action's own query
		return message.Request{URL: path + "?" + dom.EncodeForm(fields, form.charset), Headers: map[string]string{"Referer": form.referer}}, nil
	}
	headers := map[string]string{"Content-Type": "application/x-www-form-urlencoded", "Origin": message.Origin(form.action), "Referer": form.referer}
	maps.Copy(headers, p.Headers)
	return message.Request{Method: http.MethodPost, URL: form.action, Headers: headers, Body: dom.EncodeForm(fields, form.charset)}, nil
}

// pagerOf reads the pager in the answer for a position.
func pagerOf(at Position, answer *Answer) pager.Postback {
	reach := 0
	if at.Form != nil {
		reach = at.Form.reach
	}
	return pager.FindPostback(answer.page, answer.cards, at.Batch+1, reach)
}

// readPager gives the batch its next position and its claim, by the pager of its page.
func (p Postback) readPager(at Position, answer *Answer, batch *Batch) error {
	if answer.page == nil {
		return errNoCards
	}
	found := pagerOf(at, answer)
	if found.Page > 0 {
		batch.Extent.Page, batch.Extent.Shown = found.Page, found.Shown
	}
	if due := at.Batch + 1; batch.Extent.Page > due {
		return fmt.Errorf("it is page %d, where page %d was due", batch.Extent.Page, due)
	}
	form := p.nextForm(at.Form, answer, found)
	statesEnd := batch.Extent.Pages > 0 && batch.Extent.Page == batch.Extent.Pages
	switch {
	case found.HasMore, found.Next != nil && form == nil:
		batch.Claim = More
	case form != nil && !statesEnd:
		batch.Claim = Linked
	default:
		batch.Claim = NoMore
		return nil
	}
	if form != nil {
		form.IsNumbered = batch.Extent.Page > 0
		batch.Next = &Position{Batch: at.Batch + 1, Form: form}
	}
	return nil
}

// nextForm returns the form that leads on from an answer, or nil. posted is the form that has brought the answer.
func (p Postback) nextForm(posted *Form, answer *Answer, found pager.Postback) *Form {
	if found.Next == nil || found.Next.Scripted && !p.Scripted {
		return nil
	}
	var form Form
	switch {
	case posted != nil && !answer.isPage: // the rest of the page stays as it is, and so do the other fields
		form = *posted
		form.fields = dom.Overlay(form.fields, dom.Fields(answer.page.Root()))
	case found.Form != nil:
		form = Form{fields: dom.Fields(found.Form), action: found.Action.String(), isGet: found.IsGet, referer: answer.URL, charset: answer.page.Charset}
	default:
		return nil
	}
	form.Control, form.reach = *found.Next, found.Reach
	return &form
}
