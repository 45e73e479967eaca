package transform

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// An input is what a site gives for a field.
type input struct {
	text string
	kind inputKind
}

type inputKind int

const (
	written inputKind = iota // text for people, which is read by the locale
	exact                    // a number in JSON or a value in the profile, which no locale changes
	nested                   // an object or array, as JSON
)

// An origin is where and when an input was found: links and "3 days ago" are relative to that.
type origin struct {
	page    *dom.Page
	fetched time.Time
}

var blankPage = sync.OnceValue(func() *dom.Page { return dom.Blank("") })

// open returns a raw record's card, or its whole page if it is a detail page. Fields are always read from the stored
// markup, so that they come out the same in every mode, and when they are read again.
func (rs *Rules) open(raw record.Raw) (*dom.Page, *cards.Card) {
	page, err := dom.ParseFragment(raw.HTML, raw.Base)
	if err != nil {
		return blankPage(), rs.layout.Open(blankPage(), blankPage().Root())
	}
	if first := page.Root().FirstChild; first != nil && raw.Card != "" {
		return page, rs.layout.Open(page, first)
	}
	return page, rs.layout.Open(page, page.Root())
}

// shown returns the field's texts in a card.
func (r *rule) shown(card *cards.Card) []string {
	texts, _ := r.shownIn(card)
	return texts
}

// shownIn returns the field's texts in a card, and the element that has each.
func (r *rule) shownIn(card *cards.Card) (texts []string, elements []*html.Node) {
	for _, match := range card.Select(r.selector) {
		if text, has := r.textOf(match); has && (text != "" || r.Type == Bool) {
			texts, elements = append(texts, text), append(elements, match.Node)
			if !r.takesAll() {
				break
			}
		}
	}
	return texts, elements
}

// textOf returns the part of a match that the field's type reads: an element's link for a url, and so on.
func (r *rule) textOf(match cards.Match) (text string, has bool) {
	n := match.Node
	if r.without != nil {
		n = dom.Without(n, r.without)
	}
	asWritten := r.matchesText() // a user writes a regex or a map for the visible text
	switch {
	case r.Attr != "":
		name := strings.ToLower(r.Attr)
		return value.Clean(dom.Attr(n, name)), dom.HasAttr(n, name)
	case r.Type.readsMarkup():
		return r.markupOf(n), true
	case !match.Whole:
		text = match.Text
	case n.Data == "meta":
		text = dom.Attr(n, "content")
	case r.Type.readsAddress() && !asWritten:
		text = cards.AddressOf(n)
		if shown := dom.Text(n); text == "" && strings.HasPrefix(shown, "http") {
			text = shown
		}
	case r.Type == Money && !asWritten:
		text = cards.PriceText(n)
	case r.Type.temporal() && !asWritten:
		text = cmp.Or(dom.Attr(n, "datetime"), dom.Text(n))
	default:
		text = dom.Text(n)
	}
	return value.Clean(text), true
}

// matchesText reports whether the field has a regex or a map.
func (r *rule) matchesText() bool { return r.pattern != nil || len(r.Map) > 0 }

func asInputs(texts []string) []input {
	inputs := make([]input, len(texts))
	for i, text := range texts {
		inputs[i].text = text
	}
	return inputs
}

// inObject returns the field's inputs in an API's object.
func (r *rule) inObject(object gjson.Result) (inputs []input) {
	found := r.path.All(object)
	if r.All && len(found) == 1 && found[0].IsArray() {
		found = found[0].Array()
	}
	for _, v := range found {
		in := input{value.Clean(jsonpath.Text(v)), written}
		switch {
		case v.Type == gjson.Number:
			in.kind = exact
		case v.Type == gjson.JSON:
			in = input{v.Raw, nested}
		case r.Type.readsMarkup():
			in = markupInput(jsonpath.Text(v))
		}
		if in.text != "" {
			inputs = append(inputs, in)
		}
	}
	return inputs
}
