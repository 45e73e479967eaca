package heal

import (
	"cmp"
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// followLinks reads the first pages of a served list, and checks the profile's next link on the way.
func (h *healer) followLinks(ctx context.Context, found discover.Result) (mend.List, error) {
	pages := []*dom.Page{found.Snapshot.Served.DOM()}
	list := h.locate(pages, found)
	var steps []mend.Step
	for !hasEnough(len(pages), list.Recognised()) {
		card := list.Card
		if list.Recognised() == 0 {
			card = cmp.Or(found.Choice.Card, card)
		}
		address, next, err := h.turnPage(ctx, found.Session, pages, card)
		if err != nil {
			return list, err
		}
		if steps = append(steps, mend.Step{Page: pages[len(pages)-1], Next: address}); next == nil {
			break
		}
		pages = append(pages, next)
		list = h.locate(pages, found)
	}
	if h.site.More.Link != "" {
		h.parts = append(h.parts, linkPart(h.site.More.Link, steps))
	}
	return list, nil
}

// turnPage returns the page after the last of some pages, and its address. It tries the profile's link, and then the one
// that discovery would follow. Only a page with new cards counts; without one, the list has ended.
func (h *healer) turnPage(ctx context.Context, session *visit.Session, pages []*dom.Page, card string) (string, *dom.Page, error) {
	last := pages[len(pages)-1]
	seen := cardTexts(card, pages...)
	var failure error
	for _, address := range slices.Compact([]string{mend.LinkOf(last, h.site.More.Link), cmp.Or(pager.Next(last), pager.NextByLabel(last))}) {
		if address == "" {
			continue
		}
		next, err := fetchPage(ctx, session, address)
		if err == nil && slices.ContainsFunc(cardTexts(card, next), func(text string) bool { return !slices.Contains(seen, text) }) {
			return address, next, nil
		}
		if survey.IsOutage(err) { // a link that leads nowhere is just no way on
			failure = err
		}
	}
	return "", nil, cmp.Or(ctx.Err(), failure)
}

func cardTexts(card string, pages ...*dom.Page) (texts []string) {
	for _, page := range pages {
		found, _ := cards.Select(page, card) // without a selector there are no cards
		for _, n := range found {
			texts = append(texts, dom.Text(n))
		}
	}
	return texts
}

func fetchPage(ctx context.Context, session *visit.Session, address string) (*dom.Page, error) {
	response, err := source.Retry(ctx, func() (message.Response, error) {
		response, err := session.Send(ctx, message.Request{URL: address})
		return response, cmp.Or(err, response.Err())
	})
	if err != nil {
		return nil, err
	}
	page, err := survey.ServedPage(response)
	if err != nil {
		return nil, err
	}
	return page.DOM(), nil
}

// linkPart judges the profile's next link by the steps that have led from page to page.
func linkPart(link string, steps []mend.Step) Part {
	if steps[0].Next == "" {
		return moreNotMended(mend.Unchecked, noSecondBatch)
	}
	missesPage := func(step mend.Step) bool { return step.Next != "" && mend.LinkOf(step.Page, link) != step.Next }
	if !slices.ContainsFunc(steps, missesPage) {
		return moreNotMended(mend.Intact, "")
	}
	if mended := mend.NextLink(steps); mended != "" {
		return morePart(profile.More{Link: mended})
	}
	return moreNotMended(mend.Unmended, "no selector leads from each page to the next; leave out more, since pagedrain finds the link by itself")
}
