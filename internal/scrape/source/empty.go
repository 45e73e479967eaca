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

// Abilities reports that the only batch can be had at any time.
func (Empty) Abilities() Abilities { return Abilities{Seeks: true, Retries: true} }

// Next returns the list's only batch.
func (Empty) Next(context.Context, Position) (Batch, error) {
	return Batch{ShowsEmpty: true}, nil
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
	if !ok || slices.ContainsFunc(none.Calls, func(call netcapture.Call) bool { return mayHaveFailedList(call, none.Address) }) {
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

// mayHaveFailedList reports whether a call of the page at an address has failed, and may have been for its list.
// Calls to other origins are often blocked or refused, so only an overloaded or broken server counts there.
func mayHaveFailedList(call netcapture.Call, address string) bool {
	serverInTrouble := call.Status >= http.StatusTooManyRequests
	blocked := call.Failure != "" || call.Status == http.StatusForbidden
	isOwn := message.Origin(call.URL) == message.Origin(address)
	return call.Kind == netcapture.XHR && (serverInTrouble || isOwn && blocked)
}

// ErrVacant matches the error for a later batch that has the list's [Frame] with no card in it. Many sites answer so
// past their last page, and some when their search has failed.
var ErrVacant = errors.New("the list has no cards")

// A vacantError is [ErrVacant], with the words and the cause of another error.
type vacantError struct{ error }

func (e vacantError) Unwrap() error { return e.error }

func (vacantError) Is(target error) bool { return target == ErrVacant }

// Frame is what the pages in a chain of next links have around their cards. It tells an empty list from an error page.
type Frame struct {
	Holder string   `json:"holder,omitempty"` // a selector for the element that holds the cards
	Words  []string `json:"words,omitempty"`  // the distinct words outside that element
}

// FrameOf returns the frame of a page.
func FrameOf(page *dom.Page, holder string) Frame {
	const maxWords = 2000 // a frame is stored with its plan
	text := dom.Text(page.Root())
	for _, n := range page.Find(holder).Nodes {
		text = strings.Replace(text, dom.Text(n), " ", 1)
	}
	words := wordsOf(text)
	return Frame{holder, words[:min(len(words), maxWords)]}
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(words)
	return slices.Compact(words)
}

// isVacant reports whether a page has the list with nothing in it. Either the page says so, or it has no cards at all
// and is exactly the frame: any other word may tell of a failure, and a script may bring the cards later.
func (f Frame) isVacant(response message.Response, noCards bool) bool {
	page, err := dom.Parse(response.Text(), response.URL)
	if err != nil || response.Err() != nil || response.WallError() != nil {
		return false
	}
	holderIsEmpty := f.hasEmptyHolder(page)
	if pager.SaysEmpty(page) {
		return noCards || holderIsEmpty || page.Find(f.Holder).Length() == 0
	}
	return noCards && holderIsEmpty && !page.HasScripts() && f.hasAllWords(page, response.URL)
}

func (f Frame) hasEmptyHolder(page *dom.Page) bool {
	holder := page.Find(f.Holder)
	return holder.Length() == 1 && dom.Text(holder.Get(0)) == ""
}

// hasAllWords reports whether each word of a page is the frame's, or is in the address, as a search term is.
func (f Frame) hasAllWords(page *dom.Page, address string) bool {
	known := slices.Concat(f.Words, wordsOf(address))
	return !slices.ContainsFunc(wordsOf(dom.Text(page.Root())), func(word string) bool { return !slices.Contains(known, word) })
}
