package survey

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Page is HTML as a server sent it, or as one frame in Chrome showed it at one moment.
type Page struct {
	message.Response

	dom   *dom.Page
	found map[string][]cards.List // by the selector that was asked for, because finding lists is slow
}

// ServedPage reads a response as a page.
func ServedPage(response message.Response) (*Page, error) {
	address := message.PublicPage(response.URL)
	switch {
	case len(response.Body) == 0:
		return nil, hint.Wrap(cause.NoList.Errorf("%s is empty", address), "check the address in a browser")
	case response.IsDownload():
		return nil, hint.Wrap(cause.NoList.Errorf("%s is not a page but %s", address, cmp.Or(response.MediaType(), "a download")),
			"give the address of the page that shows the list; describe an API in the api section of a profile")
	}
	parsed, err := dom.Parse(response.Text(), response.URL)
	if cause.Of(err) == cause.TooLarge {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	if err != nil {
		return nil, cause.NoList.Errorf("%s: %w", address, err)
	}
	parsed.Charset = response.Charset()
	return &Page{Response: response, dom: parsed, found: map[string][]cards.List{}}, nil
}

// NewPage reads HTML that is already text, such as what a frame in Chrome shows.
func NewPage(address, markup string) (*Page, error) {
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
	return ServedPage(message.Response{URL: address, Status: http.StatusOK, Header: header, Body: []byte(markup)})
}

// DOM returns the parsed page.
func (p *Page) DOM() *dom.Page { return p.dom }

// NoteCharsets gives each frame the charset in which it was served. Chrome hands over HTML as UTF-8, whatever that was.
func (v View) NoteCharsets(calls []netcapture.Call) {
	for _, page := range v {
		address, _, _ := strings.Cut(page.URL, "#")
		for _, call := range calls {
			if call.Kind == netcapture.Document && call.URL == address {
				page.dom.Charset = message.Response{Header: call.Header, Body: call.Body}.Charset()
			}
		}
	}
}

// MayChange reports whether a browser could show more than the served HTML does.
func (p *Page) MayChange() bool {
	return p.dom.Find(`script:not([type*=json]), iframe, frame, form[method=post], form[method=POST], form button, [onclick], [onload], `+
		`meta[http-equiv=refresh], template[shadowrootmode]`).Length() > 0
}

// lists returns the page's lists, likeliest first. A selector that is not "" names the only one.
func (p *Page) lists(selector string) []cards.List {
	if _, known := p.found[selector]; !known {
		p.found[selector] = cards.Candidates(p.dom, selector)
	}
	return p.found[selector]
}

// cardsOf returns the cards that a selector finds on the page.
func (p *Page) cardsOf(selector string) []*html.Node {
	if selector == "" {
		return nil
	}
	if lists := p.lists(selector); len(lists) > 0 {
		return lists[0].Cards
	}
	return nil
}

// ContinuesTitleOf reports whether the page has the title of an earlier one, apart from a position such as "page 2 of 7".
func (p *Page) ContinuesTitleOf(earlier *Page) bool {
	const maxPositionWords = 4
	words, earlierWords := p.titleWords(), earlier.titleWords()
	added := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(earlierWords, word) })
	addsPosition := len(added) <= maxPositionWords && slices.ContainsFunc(added, mayNumberPage)
	losesWord := slices.ContainsFunc(earlierWords, func(word string) bool { return !mayNumberPage(word) && !slices.Contains(words, word) })
	return !losesWord && (len(added) == 0 || addsPosition)
}

// mayNumberPage leaves out years, since the list of the next year is another list.
func mayNumberPage(word string) bool {
	const maxDigits = 3
	return len(word) <= maxDigits && !strings.ContainsFunc(word, unicode.IsLetter)
}

func (p *Page) titleWords() []string {
	return strings.FieldsFunc(p.dom.Find("head > title").Text(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}
