package recipe

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// JoinedText joins the strings among the values, and in those that are arrays. An API may send its HTML in such pieces.
func JoinedText(values []gjson.Result) string {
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

var errNoCards = errors.New("it has no cards")

// readCards adds to the answer a record for each card in the markup. Markup without cards is an error,
// unless it looks like an empty batch. isPartial is set if the markup is from a partial response.
func (r Reading) readCards(a *Answer, markup string, isPartial bool) (err error) {
	if r.Cards == nil {
		return errors.New("the recipe names neither records nor cards")
	}
	if strings.Contains(markup, "<turbo-stream") {
		markup = turboTemplate.ReplaceAllString(markup, "$1$2")
	}
	if a.page, err = dom.ParseFragment(markup, cmp.Or(r.Base, a.URL)); err != nil {
		return err
	}
	a.base, a.layout, a.page.Charset = a.page.Base(), r.Cards, r.Cards.Charset
	if r.Base == "" { // the answer is a page of its own, and not a fragment that a script puts into another
		a.page.Charset = a.Charset()
	}
	if r.Cards.Language == "" { // a stored or a written layout may lack it
		r.Cards.Language = a.page.Language()
	}
	a.source = a.page
	a.isPage = a.page.Find("body").Length() > 0
	// A partial response may redraw the cards together with the elements around them, and other parts of the page too.
	hasContext := a.isPage || isPartial && a.page.Find(r.Cards.Card).Length() > 0
	if a.cards, a.adverts, err = r.Cards.Cards(a.page, hasContext); err != nil {
		return err
	}
	if len(a.cards) > maxRecords {
		return errTooMany
	}
	var assembled []*html.Node
	assembled, a.above = r.Cards.AssembleAll(a.cards, a.above)
	for i, card := range assembled {
		if fields := r.Cards.Read(a.page, card); fields != "" {
			a.Records, a.elements, a.assembled = append(a.Records, fields), append(a.elements, a.cards[i]), append(a.assembled, card)
			a.lastRecord = gjson.Parse(fields)
		}
	}
	if len(a.Records) > 0 {
		return nil
	}
	text := dom.Text(a.page.Root())
	// An empty fragment is how a "load more" call ends, and WordPress sends "0". An empty whole page is an app's shell
	// or a challenge. A reading without a Base expects whole pages, so for it an empty answer is a failure too.
	expectsFragment := !a.isPage && r.Base != ""
	isEmptyFragment := expectsFragment && (text == "" || text == "0")
	isEmptyBatch := isEmptyFragment || labels.SaysNoMore(text) || a.Value(HTMLNext) != ""
	if isEmptyBatch && a.WallError() == nil {
		return nil
	}
	return errNoCards
}
