package discover

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// observeServed adds the page to the snapshot, as plain HTTP brings it, or else the data that the address answers with.
func (f *Finder) observeServed(ctx context.Context, result *Result) error {
	request := message.Request{URL: f.Visit.Address}
	response, err := getPage(ctx, result.Session, request)
	switch {
	case refusesBrowsers(response) && f.observeJSON(ctx, result, anyRecord):
		return nil
	case response.Status == http.StatusUnauthorized && survey.IsData(response):
		result.Snapshot.Data = &survey.Data{Request: request, Response: response}
		return hint.Wrap(err, "the API wants a key or a token; give it in the headers of a profile")
	case err != nil:
		return err
	case survey.IsData(response):
		result.Snapshot.Data = &survey.Data{Request: request, Response: response}
		return nil
	}
	if result.Snapshot.Served, err = survey.ServedPage(response); err == nil && variesByAccept(response) {
		f.observePrintedJSON(ctx, result)
	}
	return err
}

func getPage(ctx context.Context, session *visit.Session, request message.Request) (message.Response, error) {
	return source.Retry(ctx, func() (message.Response, error) {
		response, err := session.Send(ctx, request)
		return response, cmp.Or(err, response.Err())
	})
}

// observeNextPage adds to the snapshot where the served page's next link leads, and keeps the answer for the proof.
// A failure adds nothing: the proof meets it again, and knows what it means.
func (f *Finder) observeNextPage(ctx context.Context, result *Result, reading recipe.Reading) {
	if result.Snapshot.NextPage != nil {
		return
	}
	chain := Chain(f.Visit.Address, f.Link, reading)
	first, err := chain.Read(recipe.Position{}, result.Snapshot.Served.Response)
	if err != nil || first.Next == nil {
		return
	}
	request, err := chain.Ask(*first.Next, nil)
	if err != nil {
		return
	}
	if response, err := getPage(ctx, result.Session, request); err == nil {
		result.Session.Keep(request, response)
		result.Snapshot.NextPage, _ = survey.ServedPage(response)
	}
}

// How long a list is moved on in Chrome.
const (
	// enoughCalls is how many calls of a feed show how it pages: two changes of a value are a pattern, and one may be chance.
	enoughCalls = 3
	// While no call explains the cards, it takes this many cards to be sure that none will, or else this many moves with calls.
	enoughUnexplainedCards = 30
	enoughUnexplainedMoves = 3 * enoughCalls

	maxMoves = 400 // a virtual list may go a long way between two calls
	// rematchEvery is how many moves without a call may pass before cards and calls are matched again, which is slow.
	rematchEvery = 10
	firstMatchAt = 2 // an answer that holds the whole list shows at once
)

// An observer has one list open in Chrome, and adds what it does to a snapshot.
type observer struct {
	screen         *source.Screen
	snapshot       *survey.Snapshot
	sights         [][]source.Sight // what each move has shown
	movesWithCalls int
}

// openInChrome returns an observer that has taken the list's first cards. The caller must close it.
func (f *Finder) openInChrome(ctx context.Context, result *Result, wanted survey.Wanted, images visit.Images) (*observer, error) {
	screen, err := source.Explore(ctx, result.Session, f.Settings, wanted, images)
	if err != nil {
		return nil, err
	}
	result.Snapshot = &survey.Snapshot{
		Address: f.Visit.Address, Served: result.Snapshot.Served, AtRest: screen.AtRest,
		Trace: &survey.Trace{Frame: screen.Frame, Total: screen.Extent.Records},
	}
	o := &observer{screen: screen, snapshot: result.Snapshot}
	if _, err = o.move(ctx); err == nil && len(o.snapshot.Trace.Cards) == 0 {
		err = errors.Join(ctx.Err(), survey.NoList(o.snapshot, screen.Layout.Card))
	}
	if err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

func (o *observer) close() { o.screen.Close() }

// move moves the list on until it shows new cards or ends. It reports whether the page made a call meanwhile.
// The list's own failures go into the trace; an error is that of Chrome or of this machine.
func (o *observer) move(ctx context.Context) (called bool, _ error) {
	trace := o.snapshot.Trace
	var sights []source.Sight
	err := o.screen.Next(ctx, func(sight source.Sight) bool {
		o.record(sight)
		sights = append(sights, sight)
		called = called || len(sight.Calls) > 0
		return false
	})
	trace.Layout = o.screen.Layout // later cards may have added fields
	o.sights = append(o.sights, sights)
	if called {
		o.movesWithCalls++
	}
	switch kind := cause.Of(err); {
	case errors.Is(err, io.EOF):
		trace.Ended = true
	case kind == cause.Machine || kind == cause.Browser || ctx.Err() != nil:
		return called, errors.Join(ctx.Err(), err)
	case err != nil:
		trace.Failed = true
	}
	return called, nil
}

func (o *observer) record(sight source.Sight) {
	trace := o.snapshot.Trace
	trace.Cards = append(trace.Cards, sight.Cards...)
	for _, change := range sight.Changed {
		trace.Cards[change.Number] = change.Card
	}
	o.snapshot.Calls = append(o.snapshot.Calls, sight.Calls...)
	if len(sight.Cards) > 0 && sight.Move != "" && !slices.Contains(trace.Moves, sight.Move) {
		trace.Moves = append(trace.Moves, sight.Move)
	}
}

// moveOn moves the list on until more moves would tell nothing new, and then takes a last view of the page.
func (o *observer) moveOn(ctx context.Context) (err error) {
	trace := o.snapshot.Trace
	for !trace.Ended && !trace.Failed && len(o.sights) < maxMoves && len(trace.Cards) < survey.MaxCards {
		called, err := o.move(ctx)
		if err != nil {
			return err
		}
		isTimeToMatch := called || len(o.sights) == firstMatchAt || len(o.sights)%rematchEvery == 0
		if isTimeToMatch && o.hasSeenEnough() {
			break
		}
	}
	// A page that reads an answer as a stream may draw its cards before the call has ended.
	if !trace.Ended && !trace.Failed && !o.snapshot.Watched().FeedCoversCards() {
		if err = o.screen.AwaitIdle(ctx, o.record); err != nil {
			return err
		}
	}
	o.snapshot.AfterMoves, err = o.screen.View(ctx)
	return err
}

// lookForRest finds out whether the list has more than its moves lead to. No move can follow.
func (o *observer) lookForRest(ctx context.Context, mayOpenParts bool) (err error) {
	trace := o.snapshot.Trace
	if trace.Ended && trace.Total != len(trace.Cards) {
		if trace.Stuck, err = o.screen.OffersMore(ctx); err != nil {
			return err
		}
	}
	if mayOpenParts {
		trace.InParts, err = o.screen.InParts(ctx)
	}
	return err
}

// recording returns what the moves have shown, if that is the whole list. Otherwise it returns nil.
func (o *observer) recording(ctx context.Context) *source.Recording {
	trace := o.snapshot.Trace
	if !trace.Ended || trace.Stuck || trace.InParts {
		return nil
	}
	o.screen.Tab.KeepEvidence(ctx) // the list may turn out incomplete, and by then the page is closed
	return &source.Recording{Address: o.snapshot.Address, Extent: o.screen.Extent, Moves: o.sights}
}

func (o *observer) hasSeenEnough() bool {
	w := o.snapshot.Watched()
	// Until the later cards outnumber those that came with the page, its HTML outranks the call that brings them.
	if w.FeedIsPage() && !w.FeedCoversCards() && len(w.Cards) <= 2*w.Feed.Covered {
		return false
	}
	if !w.FeedCoversCards() || w.FeedIsPage() {
		return o.movesWithCalls > enoughCalls && len(w.Cards) >= enoughUnexplainedCards || o.movesWithCalls > enoughUnexplainedMoves
	}
	// The first call may lack its position, and then it takes one more to show a pattern.
	calls := len(w.Feed.Calls)
	return calls > enoughCalls || calls == enoughCalls && w.Feed.Recipe.Paged() || w.OneAnswerHoldsAll()
}

// latestRequest returns the feed's last request, with the cookies that the page has now. It is empty if there is no feed.
func (o *observer) latestRequest(ctx context.Context) (message.Request, error) {
	feed := o.snapshot.Watched().Feed
	if feed == nil {
		return message.Request{}, nil
	}
	return o.screen.Tab.WithCookies(ctx, feed.Recipe.Request)
}
