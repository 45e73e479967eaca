package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Contents are the records of an answer.
type Contents struct {
	Records []string // JSON objects, without their wrappers
	Form    record.Form

	elements []*html.Node // of records that are cards
	base     string
}

// Raws returns the records as they are staged.
func (c Contents) Raws() []record.Raw {
	raws := make([]record.Raw, len(c.Records))
	for i, fields := range c.Records {
		if c.Form == record.Card {
			raws[i] = record.Raw{Card: fields, HTML: cards.Markup(c.elements[i]), Base: c.base}
		} else {
			raws[i] = record.Raw{JSON: fields}
		}
	}
	return raws
}

// Holder returns a selector for the element around the cards, or "".
func (c Contents) Holder() string {
	if len(c.elements) == 0 || c.elements[0].Parent.Type != html.ElementNode {
		return ""
	}
	return cards.SelectorOf(c.elements[0].Parent)
}

// errAbsent is for an answer that has nothing where the records should be, and does not say that it failed.
var errAbsent = errors.New("its records are missing")

// mostRecords bounds one answer, as a record takes far more memory than the few bytes that it may come in.
const mostRecords = 1_000_000

var errTooMany = hint.Wrap(cause.TooLarge.Errorf("it has more than %d million records", mostRecords/1_000_000),
	"ask for fewer at a time, with size and count in the api section of a profile, or with split")

// Open finds the records in a response. An answer without the list's shape is an error, whatever its status.
func (r Reading) Open(response message.Response) (*Answer, error) {
	answer, err := r.open(response)
	if err != nil {
		return nil, failure(response, err)
	}
	return answer, nil
}

func failure(response message.Response, err error) error {
	if cause.Of(err) == cause.TooLarge {
		return fmt.Errorf("%s: %w", message.Public(response.URL), err)
	}
	return cmp.Or(response.Err(), response.NotTheList(err.Error()))
}

func (r Reading) open(response message.Response) (*Answer, error) {
	a := newAnswer(response)
	a.Form = r.Form()
	switch {
	case response.Err() != nil:
		return a, response.Err()
	case response.Status == 204:
		return a, nil
	case r.Records == "":
		return a, r.readCards(a, response.Text())
	}
	document, err := a.document()
	if err != nil {
		return a, err
	}
	found := r.Records.All(document)
	if r.Cards != nil {
		err = r.readCards(a, joinedText(found))
	} else {
		err = r.readObjects(a, found, document)
	}
	// An error beside a full batch may be about one field. Beside a gap, it is about a record.
	if key := complaintIn(document, r.Records); key != "" && (err != nil || len(a.Records) == 0 || a.gaps || partialKey.MatchString(key)) {
		return a, fmt.Errorf("it reports an error under %q", key)
	}
	// Below a [*], no groups at all is an empty batch.
	if len(found) == 0 {
		groups, _, spread := strings.Cut(string(r.Records), "[*]")
		if holder := jsonpath.Path(groups).Get(document); !spread || !holder.IsArray() || !isUnset(holder) {
			return a, errAbsent
		}
	}
	return a, err
}

func (r Reading) readObjects(a *Answer, found []gjson.Result, document gjson.Result) error {
	unwrap, _ := r.Unwrap.Compile()
	except, _ := r.Except.Compile()
	add := func(id string, element gjson.Result) {
		element = jsonpath.Opened(element)
		switch {
		case element.IsArray():
			a.Records = append(a.Records, r.row(element))
		case !element.IsObject() || complaintKey.MatchString(id):
			a.gaps = true
			return
		case unwrap.Get(element).Raw == "null":
			a.gaps = true // its cursor still leads on
		case r.Unwrap != "" || id != "":
			a.Records = append(a.Records, r.unwrapped(id, element, unwrap.Get(element)))
		default:
			a.Records = append(a.Records, element.Raw)
		}
		a.last = element
	}
	for _, holder := range found {
		holder = jsonpath.Opened(holder)
		switch {
		case holder.Type == gjson.Null:
		case r.Keyed && r.Order != "" && holder.IsObject():
			byID, ids := holder.Map(), r.Order.Get(document)
			for _, id := range ids.Array() {
				add(jsonpath.Text(id), byID[jsonpath.Text(id)])
			}
			if len(a.Records) == 0 && (a.gaps || !ids.Exists() && len(byID) > 0) {
				return fmt.Errorf("%s does not list the records in %s", r.Order, r.Records)
			}
		case holder.IsArray(), r.Keyed && holder.IsObject():
			elements := 0
			before := len(a.Records)
			holder.ForEach(func(id, element gjson.Result) bool {
				if !except.Get(element).Exists() {
					add(id.Str, element)
					elements++
				}
				return len(a.Records) <= mostRecords
			})
			if elements > 0 && len(a.Records) == before {
				return fmt.Errorf("%s holds no records", r.Records)
			}
		default:
			return fmt.Errorf("%s is not an array", r.Records)
		}
		if len(a.Records) > mostRecords {
			return errTooMany
		}
	}
	return nil
}

var wrapperKey = regexp.MustCompile(`^(_|cursor$|sort$|score$|highlights?$|kind$|text_match)`)

// IsWrapperKey reports whether a key beside a wrapped record is about the search, and not about the record.
func IsWrapperKey(key string) bool { return key != "_id" && wrapperKey.MatchString(key) }

// unwrapped is the inner record, with what its wrapper knows about it besides.
func (r Reading) unwrapped(id string, wrapper, inner gjson.Result) string {
	var object jsonpath.Object
	hasID := id == ""
	add := func(key, value gjson.Result) bool {
		object.Add(key.Str, value.Raw)
		hasID = hasID || jsonpath.Text(value) == id
		return true
	}
	if inner.IsObject() {
		inner.ForEach(add)
	}
	wrapper.ForEach(func(key, value gjson.Result) bool {
		if inner.IsObject() && (IsWrapperKey(key.Str) || strings.HasPrefix(string(r.Unwrap)+".", string(jsonpath.Root.Key(key.Str))+".")) {
			return true
		}
		return add(key, value)
	})
	if !hasID {
		object.Add("id", jsonpath.Quote(id))
	}
	return object.String()
}

// row names the cells of a row. A cell that holds markup gives its text.
func (r Reading) row(cells gjson.Result) string {
	var object jsonpath.Object
	for i, cell := range cells.Array() {
		name, raw := "column_"+strconv.Itoa(i+1), cell.Raw
		if i < len(r.Columns) {
			name = cmp.Or(r.Columns[i], name)
		}
		if strings.HasPrefix(cell.Str, "<") && strings.HasSuffix(cell.Str, ">") {
			if page, err := dom.ParseFragment(cell.Str, r.Base); err == nil {
				object.Add(name, jsonpath.Quote(dom.Text(page.Root())))
				if href, ok := page.Find("a[href]").Attr("href"); ok && page.Resolve(href) != nil {
					object.Add(name+"_url", jsonpath.Quote(page.Resolve(href).String()))
				}
			}
		}
		object.Add(name, raw)
	}
	return object.String()
}

func joinedText(values []gjson.Result) string {
	var text strings.Builder
	for _, value := range values {
		for _, piece := range value.Array() { // a lone value is an array of one
			text.WriteString(piece.Str)
		}
	}
	return text.String()
}

// A Turbo stream wraps what it adds in template elements, which would hide it.
var turboTemplate = regexp.MustCompile(`(<turbo-stream[^>]*>)\s*<template>|</template>\s*(</turbo-stream>)`)

func (r Reading) readCards(a *Answer, markup string) (err error) {
	if r.Cards == nil {
		return errors.New("the recipe names neither records nor cards")
	}
	if strings.Contains(markup, "<turbo-stream") {
		markup = turboTemplate.ReplaceAllString(markup, "$1$2")
	}
	if a.page, err = dom.ParseFragment(markup, cmp.Or(r.Base, a.URL)); err != nil {
		return err
	}
	a.base = a.page.Base()
	isPage := a.page.Find("body").Length() > 0
	if a.cards, err = r.Cards.Cards(a.page, isPage); err != nil {
		return err
	}
	if len(a.cards) > mostRecords {
		return errTooMany
	}
	for _, card := range a.cards {
		if fields := r.Cards.Read(a.page, card); fields != "" {
			a.Records, a.elements = append(a.Records, fields), append(a.elements, card)
			a.last = gjson.Parse(fields)
		}
	}
	if len(a.Records) > 0 {
		return nil
	}
	text := dom.Text(a.page.Root())
	// A whole page without a word is a shell or a challenge, and so is no page at all where pages are expected.
	blank := !isPage && r.Base != "" && (text == "" || text == "0")
	if a.Wall() == nil && (blank || labels.SaysNoMore(text) || a.Value(HTMLNext) != "") {
		return nil
	}
	return errors.New("it has no cards")
}
