package discover

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Served is a page as the server sends it, before any script has run.
type Served struct {
	message.Response
	page *dom.Page
}

// Parse reads a response as a page.
func Parse(response message.Response) (*Served, error) {
	address := message.Public(response.URL)
	switch {
	case len(response.Body) == 0:
		return nil, hint.Wrap(cause.NoList.Errorf("%s is empty", address), "check the address in a browser")
	case response.Download():
		return nil, hint.Wrap(cause.NoList.Errorf("%s is not a page but %s", address, cmp.Or(response.MediaType(), "a download")),
			"give the address of the page that shows the list; describe an API in the api section of a profile")
	}
	page, err := dom.Parse(response.Text(), response.URL)
	if cause.Of(err) == cause.TooLarge {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	if err != nil {
		return nil, cause.NoList.Errorf("%s: %w", address, err)
	}
	return &Served{response, page}, nil
}

func (s *Served) hasImages() bool { return s.page.Find("img").Length() > 3 }

// mayChange reports whether a browser could show more than the HTML does.
func (s *Served) mayChange() bool {
	return s.page.Find(`script:not([type*=json]), iframe, frame, form[method=post], form[method=POST], form button, [onclick], [onload], `+
		`meta[http-equiv=refresh], template[shadowrootmode]`).Length() > 0
}

// Readings returns the ways in which the page's HTML may hold its list, likeliest first. With a selector, that is the
// only one. JSON in script elements counts only with guess, as there are no cards to tell the right array by.
func (s *Served) Readings(selector string, guess bool) (readings []recipe.Reading, clear bool) {
	lists := cards.Candidates(s.page, selector)
	for i, list := range lists {
		if i == 0 || list.Clear {
			readings = append(readings, recipe.Reading{Cards: new(list.Layout())})
		}
	}
	clear = len(lists) > 0 && lists[0].Clear
	if !guess || clear || selector != "" {
		return readings, clear
	}
	call := netcapture.Call{Kind: netcapture.Document, Method: http.MethodGet, URL: s.URL, Status: s.Status, Header: s.Header, Body: s.Body}
	if feed := infer.Best(infer.Evidence{Address: s.URL, Calls: []netcapture.Call{call}}); feed != nil && feed.Recipe.Cards == nil {
		readings = slices.Insert(readings, 0, feed.Recipe.Reading)
	}
	return readings, false
}

// Chain is the recipe for following next links from an address. link is a selector for them, or "".
func Chain(address, link string, reading recipe.Reading) recipe.Recipe {
	from := recipe.HTMLNext
	if link != "" {
		from = recipe.Source("href." + link)
	}
	reading.Base = "" // each page is its own base
	return recipe.Recipe{Request: message.Request{URL: address}, Reading: reading, Carried: []recipe.Carry{{At: leaf.URL, From: from}}}
}

func (f *Finder) serve(ctx context.Context) (*Served, error) {
	response, err := source.Retry(ctx, func() (message.Response, error) {
		response, err := f.Visit.Send(ctx, message.Request{URL: f.Visit.Address})
		return response, cmp.Or(err, response.Err())
	})
	if err != nil {
		return nil, err
	}
	return Parse(response)
}

// fromHTML returns the plan for a list that needs no browser, or an empty plan if the HTML leaves doubt.
func (f *Finder) fromHTML(ctx context.Context, served *Served) (source.Plan, error) {
	final := f.Mode == source.HTTP || !served.mayChange()
	if !final && f.Visit.Moves != (source.Moves{}) {
		return source.Plan{}, nil // the profile says that the list moves in the browser
	}
	readings, clear := served.Readings(f.Card, final)
	var single source.Plan
	for _, reading := range readings {
		plan, moves, err := f.chain(ctx, served, reading, nil)
		if err != nil || moves {
			return plan, err
		}
		if single.Mode == "" {
			single = plan
		}
	}
	switch {
	case !final:
		return source.Plan{}, nil
	case !clear && served.Wall() != nil:
		return source.Plan{}, served.Wall()
	case single.Mode == "":
		return source.Plan{}, source.NoList(f.Visit.Address, f.Card, nil, served.page)
	}
	return single, nil
}

// chain returns the plan for following the page's next links, and whether they lead to other records.
func (f *Finder) chain(ctx context.Context, served *Served, reading recipe.Reading, samples *transform.Samples) (plan source.Plan, moves bool, err error) {
	r := Chain(f.Visit.Address, f.Link, reading)
	read, err := r.Read(recipe.Position{}, served.Response)
	if err != nil || len(read.Records) == 0 || read.Form == record.JSON && f.Visit.Rules.Unbound(samples) != nil {
		return source.Plan{}, false, nil // not this reading, then
	}
	plan = source.Plan{Mode: source.HTTP, Why: "the records and the next link are in the HTML", Recipe: &r, Frame: source.FrameOf(served.page, read.Holder()), Samples: samples}
	if plan.Scheme, err = f.scheme(read.Raws(), samples, nil, false); err != nil {
		return plan, false, err
	}
	request, _ := r.Ask(recipe.Position{}, nil) // it changes no leaf
	f.Visit.Keep(request, served.Response)
	moves, err = f.moves(ctx, plan)
	if cause.Of(err) == cause.Field {
		return source.Plan{}, false, nil
	}
	if !moves {
		plan.Why = "the list is one page of HTML"
	}
	plan.Provisional, plan.Whole = !moves, !moves
	return plan, moves, err
}
