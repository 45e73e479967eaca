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
	written inputKind = iota // for people
	exact                    // a number in JSON, or a value in the profile
	nested                   // an object or array, as JSON
)

// An origin is where and when an input was found: links and "3 days ago" are relative to that.
type origin struct {
	page    *dom.Page
	fetched time.Time
}

var nowhere = sync.OnceValue(func() *dom.Page { return dom.Blank("") })

// parse returns a raw record's card or page. Fields are always read from the stored markup, so that they come out
// the same in every mode, and when they are read again.
func parse(raw record.Raw) (*dom.Page, *html.Node) {
	page, err := dom.ParseFragment(raw.HTML, raw.Base)
	if err != nil {
		return nowhere(), nowhere().Root()
	}
	if first := page.Root().FirstChild; first != nil && raw.Card != "" {
		return page, first
	}
	return page, page.Root()
}

// shown returns the field's texts in a card.
func (r *rule) shown(card *html.Node) (texts []string) {
	for _, n := range cards.Pick(card, r.selector) {
		if text, has := r.textOf(n); has && (text != "" || r.Type == Bool) {
			texts = append(texts, text)
			if !r.All {
				break
			}
		}
	}
	return texts
}

func (r *rule) textOf(n *html.Node) (text string, has bool) {
	asWritten := r.pattern != nil || len(r.Map) > 0 // these are written for the text that one sees
	switch {
	case r.Attr != "":
		name := strings.ToLower(r.Attr)
		return value.Clean(dom.Attr(n, name)), dom.HasAttr(n, name)
	case r.Type == HTML:
		text = dom.InnerHTML(n)
	case n.Data == "meta":
		text = dom.Attr(n, "content")
	case r.Type == URL && !asWritten:
		text = cards.AddressOf(n)
		if inner := cards.Pick(n, linkOrImage); text == "" && len(inner) > 0 {
			text = cards.AddressOf(inner[0])
		}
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

func linkOrImage(n *html.Node) bool { return n.Type == html.ElementNode && cards.AddressOf(n) != "" }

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
		case r.Type == HTML:
			in.text = strings.TrimSpace(jsonpath.Text(v))
		}
		if in.text != "" {
			inputs = append(inputs, in)
		}
	}
	return inputs
}
