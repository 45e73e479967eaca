package source

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Empty is the source for a list that has shown that it has no records.
type Empty struct{}

// Next returns the list's only batch.
func (Empty) Next(context.Context, Position) (Batch, error) {
	return Batch{Claim: recipe.NoMore, Final: true}, nil
}

// Skip returns [Nowhere].
func (Empty) Skip(Position) Position { return Nowhere }

// Renew reports false.
func (Empty) Renew(context.Context) (bool, error) { return false, nil }

// Close does nothing.
func (Empty) Close() {}

// ShowsEmpty reports whether an error is for a page that has its list, with nothing in it: the page says so,
// or it has made the call of one of the recipes and got no records.
func ShowsEmpty(err error, recipes ...*recipe.Recipe) bool {
	none, ok := errors.AsType[*survey.NoListError](err)
	if !ok || slices.ContainsFunc(none.Calls, func(call netcapture.Call) bool {
		own := message.Origin(call.URL) == message.Origin(none.Address)
		return call.Kind == netcapture.XHR && (call.Status >= http.StatusTooManyRequests || own && (call.Failure != "" || call.Status == http.StatusForbidden))
	}) {
		return false // a page may say that there is nothing when its call has failed
	}
	empty := none.SaysEmpty
	for _, call := range none.Calls {
		for _, r := range recipes {
			if r != nil && call.Kind != netcapture.Document && r.Resembles(infer.Request(call)) {
				batch, err := r.Read(recipe.Position{}, infer.Response(call))
				empty = err == nil && len(batch.Records) == 0 && batch.Claim != recipe.More
				if !empty {
					return false
				}
			}
		}
	}
	return empty
}

// Frame is what a chain's pages have around their cards.
type Frame struct {
	Holder string   `json:"holder,omitempty"` // a selector for the element that they are in
	Words  []string `json:"words,omitempty"`  // all that is said outside it
}

// FrameOf returns the frame of a page.
func FrameOf(page *dom.Page, holder string) Frame {
	const mostWords = 2000
	text := dom.Text(page.Root())
	for _, n := range page.Find(holder).Nodes {
		text = strings.Replace(text, dom.Text(n), " ", 1)
	}
	words := wordsOf(text)
	return Frame{holder, words[:min(len(words), mostWords)]}
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(words)
	return slices.Compact(words)
}

// isVacant reports whether a page has the list with nothing in it: it says so, or if it is bare of cards, it is the
// frame and no more. A word of its own may tell of a failure, and a script may bring the cards.
func (f Frame) isVacant(response message.Response, bare bool) bool {
	page, err := dom.Parse(response.Text(), response.URL)
	if err != nil || response.Err() != nil || response.Wall() != nil {
		return false
	}
	holder := page.Find(f.Holder)
	hollow := holder.Length() == 1 && dom.Text(holder.Get(0)) == ""
	if pager.SaysEmpty(page) {
		return bare || hollow || holder.Length() == 0
	}
	known := slices.Concat(f.Words, wordsOf(response.URL))
	return bare && hollow && !page.Scripted() && !slices.ContainsFunc(wordsOf(dom.Text(page.Root())), func(word string) bool { return !slices.Contains(known, word) })
}
