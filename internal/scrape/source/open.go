package source

import (
	"context"
	"errors"
	"net/http"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Feed is what is known of the calls that bring a list's cards. The zero value knows nothing.
type Feed struct {
	Classify   func(netcapture.Call) (feeds, broken bool) // see [browser.ListOptions]
	HasRecords bool                                       // the records are read from the calls alone, and not from the cards
}

// An opening is how a list is to be opened in Chrome.
type opening struct {
	Settings
	wanted survey.Wanted
	plan   Plan // in discovery, it has no layout yet
	feed   Feed
}

// Explore opens the list's page in Chrome, waits until it shows a list, and follows the one that [survey.Choose] takes.
// If it shows none, the error is a [*survey.NoListError]. The caller must close the screen.
func Explore(ctx context.Context, session *visit.Session, settings Settings, wanted survey.Wanted, images visit.Images) (*Screen, error) {
	return opening{Settings: settings, wanted: wanted, plan: Plan{Images: images}}.open(ctx, session)
}

// Open is [Explore] for the list that a plan reads.
func Open(ctx context.Context, session *visit.Session, settings Settings, plan Plan, feed Feed) (*Screen, error) {
	return opening{settings, survey.Wanted{Card: plan.Layout.Card}, plan, feed}.open(ctx, session)
}

func (o opening) open(ctx context.Context, session *visit.Session) (screen *Screen, err error) {
	tab, err := session.Open(ctx, session.Visit.Address, o.plan.Images)
	if err != nil {
		return nil, err
	}
	if err = tab.TakeSteps(ctx); err == nil {
		screen, err = o.follow(ctx, tab, session.Visit.Address)
	}
	if err != nil {
		tab.KeepEvidence(ctx)
		tab.Close()
	}
	return screen, err
}

func (o opening) follow(ctx context.Context, tab *visit.Tab, address string) (*Screen, error) {
	snapshot := &survey.Snapshot{Address: address}
	frames, err := o.awaitList(ctx, tab, snapshot)
	if err != nil {
		return nil, err
	}
	choice, err := survey.Choose(survey.Propose(snapshot, o.wanted), o.wanted)
	if err != nil {
		return nil, err
	}
	layout := o.plan.Layout
	if len(layout.Fields) == 0 {
		layout = choice.Layout()
	}
	layout.Above = o.Rules.SelectorsAbove()
	frame, page := frames[choice.Page], choice.Page.DOM()
	records, _, _ := layout.Cards(page, true) // the selector has been used before, so it is valid
	screen := &Screen{
		Tab: tab, AtRest: snapshot.AtRest, Layout: layout, Frame: frame.URL,
		Extent: o.extent(o.plan, pager.Size(page, records, pager.Next(page)), records),
	}
	screen.watch(tab.List(frame, browser.ListOptions{
		Card: layout.Card, Siblings: layout.Alike, Click: o.Click, Link: o.Link, ScrollOnly: o.ScrollOnly,
		Beside: layout.ReadsSiblings(), Above: layout.SelectorsAbove(),
		Feeds: o.feed.Classify, CallsOnly: o.feed.HasRecords, Tabs: o.plan.InParts,
	}), o.Rules, o.feed)
	return screen, nil
}

// awaitList waits until the page shows a clear list or has come to rest, and fills in the snapshot. It returns
// the frame that each of the snapshot's pages is from. The error says why there is no list, if there is none.
func (o opening) awaitList(ctx context.Context, tab *visit.Tab, snapshot *survey.Snapshot) (origins map[*survey.Page]browser.Page, _ error) {
	var lists survey.Survey
	var tooLarge error
	isClear := func() bool { return len(lists) > 0 && lists[0].Clear }
	await := tab.Await
	if len(o.plan.Layout.Fields) == 0 { // the list is yet to be chosen, or its fields to be learned
		await = tab.AwaitSettled
	}
	document, err := await(ctx, func(frames []browser.Page) bool {
		snapshot.AtRest, origins, tooLarge = viewOf(frames)
		lists = survey.Propose(snapshot, o.wanted)
		return isClear()
	})
	snapshot.Calls = tab.Calls
	snapshot.AtRest.NoteCharsets(tab.Calls)
	if err != nil && !errors.Is(err, browser.ErrNeverShown) {
		return nil, err
	}
	if err := refusalIn(document, isClear()); err != nil {
		return nil, err
	}
	switch {
	case !isClear() && tooLarge != nil:
		return nil, tooLarge
	case len(lists) == 0:
		return nil, survey.NoList(snapshot, o.wanted.Card)
	}
	return origins, nil
}

// refusalIn returns an error if the call that brought the page shows it to be an error page, a login or a challenge.
func refusalIn(document *netcapture.Call, hasClearList bool) error {
	if document == nil {
		return nil
	}
	response := infer.Response(*document)
	// Static hosts serve a single-page app as their 404 page, for every address that only the app knows.
	isAppShell := response.Status == http.StatusNotFound && hasClearList
	switch {
	case response.Status >= http.StatusBadRequest && !isAppShell:
		return response.Err()
	case !hasClearList:
		return response.WallError()
	}
	return nil
}

// viewOf parses a tab's frames. It leaves out those that cannot be read, and returns why if one was too large.
func viewOf(frames []browser.Page) (view survey.View, origins map[*survey.Page]browser.Page, tooLarge error) {
	view, origins = survey.View{}, map[*survey.Page]browser.Page{}
	for _, frame := range frames {
		page, err := survey.NewPage(frame.URL, frame.HTML)
		if cause.Of(err) == cause.TooLarge {
			tooLarge = err
		}
		if err == nil {
			view, origins[page] = append(view, page), frame
		}
	}
	return view, origins, tooLarge
}
