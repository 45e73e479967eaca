package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// Contents are the records of an answer.
type Contents struct {
	Records []string // JSON objects, without their wrappers
	Form    record.Form

	elements  []*html.Node  // the card of each record, if the records are cards
	assembled []*html.Node  // each of those cards with the parts of its record that stand outside it
	adverts   []*html.Node  // the adverts that stand among the cards
	source    *dom.Page     // the page that the cards are in
	layout    *cards.Layout // the layout that they were read by
	base      string        // the URL against which their links are resolved
}

// Raws returns the records as they are staged.
func (c Contents) Raws() []record.Raw {
	raws := make([]record.Raw, len(c.Records))
	for i, fields := range c.Records {
		if c.Form == record.Card {
			raws[i] = record.Raw{Card: fields, HTML: c.layout.Markup(c.assembled[i]), Base: c.base}
		} else {
			raws[i] = record.Raw{JSON: fields}
		}
	}
	return raws
}

// Elements returns the cards, if that is what the records are.
func (c Contents) Elements() []*html.Node { return c.elements }

// Source returns the HTML that the cards are in, or nil if the records are not cards.
func (c Contents) Source() *dom.Page { return c.source }

// Adverts returns the advertisements among the cards, which are not in the records.
func (c Contents) Adverts() (raws []record.Raw) {
	for _, advert := range c.adverts {
		layout := *c.layout // so that an advertisement's fields take no names from the records
		raws = append(raws, record.Raw{Card: layout.Read(c.source, advert), HTML: layout.Markup(advert), Base: c.base})
	}
	return raws
}

// Holder returns a selector for the element around the cards, or "".
func (c Contents) Holder() string {
	if len(c.elements) == 0 {
		return ""
	}
	card := c.elements[0]
	if c.layout != nil && c.layout.Lead != "" { // the first record may stand above the others' holder
		card = c.elements[len(c.elements)-1]
	}
	if card.Parent.Type != html.ElementNode {
		return ""
	}
	return cards.SelectorOf(card.Parent)
}

// errRecordsMissing is for an answer that has nothing where the records should be, and does not say that it failed.
var errRecordsMissing = errors.New("its records are missing")

// maxRecords bounds one answer, as a record takes far more memory than the few bytes that it may come in.
const maxRecords = 1_000_000

var errTooMany = hint.Wrap(cause.TooLarge.Errorf("it has more than %d million records", maxRecords/1_000_000),
	"ask for fewer at a time, with size and count in the api section of a profile, or with split")

// Open finds the records in a response. An answer without the list's shape is an error, whatever its status.
func (r Reading) Open(response message.Response) (*Answer, error) {
	answer, err := r.open(response, nil)
	if err != nil {
		return nil, explainFailure(response, err)
	}
	return answer, nil
}

// explainFailure returns the most telling error for a response that could not be read as a batch.
func explainFailure(response message.Response, err error) error {
	if cause.Of(err) == cause.TooLarge {
		return fmt.Errorf("%s: %w", message.PublicPage(response.URL), err)
	}
	return cmp.Or(response.Err(), response.NotTheList(err.Error()))
}

// open is [Reading.Open], but returns the answer even with an error, since its other values may still be of use.
// It takes the headings that still hold from the batch before.
func (r Reading) open(response message.Response, above cards.Above) (*Answer, error) {
	a := newAnswer(response)
	a.Form, a.above = r.Form(), above
	switch {
	case response.Err() != nil:
		return a, response.Err()
	case response.Status == http.StatusNoContent:
		return a, nil
	case r.Records == "":
		markup, isPartial, err := payload.Markup(response)
		if err != nil {
			return a, err
		}
		return a, r.readCards(a, markup, isPartial)
	}
	document, err := a.document()
	if err != nil {
		return a, err
	}
	pin, ok := r.Records.Pin(document)
	if !ok || otherListName.MatchString(pin.Key()) {
		return a, fmt.Errorf("%s does not lead to exactly one list of records", r.Records)
	}
	a.pin, r.Records, r.Order = pin, pin.Actual(r.Records), pin.Actual(r.Order)
	found := payload.Lists(r.Records, document)
	if r.Cards != nil {
		err = r.readCards(a, JoinedText(found), false)
	} else {
		err = r.readObjects(a, found, document)
	}
	// An error beside records is about one of their fields, or about the gaps among them. With no record, the batch has failed.
	if key := reportedError(document, r.Records); key != "" {
		if err != nil || len(a.Records) == 0 || timeoutKey.MatchString(key) {
			return a, fmt.Errorf("it reports an error under %q", key)
		}
		a.failed = a.gaps
	}
	if len(found) == 0 && !r.hasNoGroups(document) {
		return a, errRecordsMissing
	}
	return a, err
}

// hasNoGroups reports whether the records are in groups, as in $.days[*].items, and the array of groups is empty.
// That is an empty batch, and not a sign that the answer has changed its shape.
func (r Reading) hasNoGroups(document gjson.Result) bool {
	path := r.Records.BeforeWildcard()
	groups := path.Get(document)
	return path != r.Records && groups.IsArray() && isUnset(groups)
}
