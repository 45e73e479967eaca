package discover

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// An objection is why a list's call cannot be replayed. It is no failure: the browser can still read the list.
type objection struct {
	reason    string
	temporary bool // it may not hold for the next run
	ofSender  bool // the site has refused the request, and may take it from another sender
}

func (o objection) Error() string { return o.reason }

func objectionf(format string, args ...any) error {
	return objection{reason: fmt.Sprintf(format, args...)}
}

var errInParts = objectionf("the list is in tabs or sections, which are moved on one by one")

var graphQLMutation = regexp.MustCompile(`(^|\})\s*mutation\b`)

// Objection says why a feed must not or cannot be replayed, as far as can be told without a request.
func Objection(feed *infer.Feed) error {
	call := feed.Calls[0]
	if err := objectionToCall(call.Call, feed.Recipe.Request); err != nil {
		return err
	}
	if !feed.Recipe.Paged() && len(feed.Calls) > 1 {
		return objectionf("nothing explains how the calls to %s page", message.Public(call.URL))
	}
	return nil
}

// objectionToCall says why a request that is built from a call of the page must not or cannot be sent.
func objectionToCall(call netcapture.Call, request message.Request) error {
	mutates := slices.ContainsFunc(leaf.Flat(leaf.Of(request)), func(l leaf.Leaf) bool { return graphQLMutation.MatchString(l.Value) })
	switch {
	case call.Kind == netcapture.WebSocket:
		return objectionf("the records come over a WebSocket")
	case call.Method != http.MethodGet && call.Method != http.MethodPost || mutates:
		return objectionf("the call to %s may change something on the site", message.Public(call.URL))
	}
	return nil
}

// prove returns the plan for replaying a list's feed, and the session that it works with. It tries plain HTTP, and
// then the page's own client. If the feed cannot be replayed, the error is an [objection].
func (f *Finder) prove(ctx context.Context, seen *look, samples *transform.Samples) (Result, error) {
	w := seen.Snapshot.Watched()
	if w.FeedCoversCards() && !w.FeedIsPage() && !f.InPageOnly {
		if proved, err := f.provePostbacks(ctx, w); err != nil || proved.hasPlan() {
			return proved, err
		}
	}
	if err := objectionToTrial(w); err != nil {
		return Result{}, err
	}
	if f.InPageOnly {
		return f.proveInPage(ctx, seen, samples)
	}
	t, err := f.newTrial(w.Feed, seen.latest, samples)
	if err != nil {
		return Result{}, err
	}
	proved, err := t.run(ctx, w)
	if refused, _ := errors.AsType[objection](err); !refused.ofSender || !seen.pageMayDoBetter() {
		return proved, err
	}
	f.note("%v; trying it from inside the page", err)
	seen.addFinding("no_plain_replay", "by plain HTTP, %v", err)
	return f.proveInPage(ctx, seen, samples)
}

// objectionToTrial says why a list's feed is not worth a trial, if it is not.
func objectionToTrial(w *survey.Watched) error {
	if !w.FeedCoversCards() || w.FeedIsPage() {
		return objectionf("no call of the page holds its cards in a form that can be read")
	}
	if err := Objection(w.Feed); err != nil {
		return err
	}
	if !w.Feed.Recipe.Paged() && !w.Ended && !w.OneAnswerHoldsAll() {
		return objection{reason: "the page made too few calls to show how they page", temporary: true}
	}
	if !w.Feed.Recipe.Paged() && w.Stuck {
		return objection{reason: "the page offers more than its one call has brought", temporary: true}
	}
	return nil
}

// run returns the plan that the trial proves, or an [objection].
func (t *trial) run(ctx context.Context, w *survey.Watched) (Result, error) {
	plan, err := t.plan(ctx, w)
	return Result{Plan: plan, Session: t.session, midway: t.midway}, asObjection(ctx, err, w.Feed)
}

// asObjection turns the failure of a trial into an objection, unless the browser could do no better.
func asObjection(ctx context.Context, err error, feed *infer.Feed) error {
	_, isObjection := errors.AsType[objection](err)
	switch kind := cause.Of(err); {
	case err == nil, isObjection, ctx.Err() != nil, errors.Is(err, pace.ErrTooLong):
		return err
	case kind == cause.Machine, kind == cause.Key, kind == cause.Field:
		return err
	case kind == cause.Robots:
		return objectionf("robots.txt forbids %s", message.Public(feed.Recipe.URL))
	}
	// A server that wants only browsers may also drop the connection.
	ofSender := turnedDown(err) || cause.Of(err) == cause.Network
	return objection{reason: "a replay failed: " + err.Error(), temporary: true, ofSender: ofSender}
}

// plan takes the trial through its steps: the session, the first batch, the page size, and the way on.
func (t *trial) plan(ctx context.Context, w *survey.Watched) (plan source.Plan, err error) {
	if err := t.findSession(ctx); err != nil {
		return plan, err
	}
	start, err := t.rewind(ctx, w.Calls)
	if err != nil {
		return plan, err
	}
	if start.recipe, err = t.closeGaps(ctx, start.recipe, start.first); err != nil {
		return plan, err
	}
	if t.midway, err = t.checkBeginning(start, w.Calls); err != nil {
		return plan, err
	}
	if plan.Scheme, plan.Head, err = t.head(start, w.CardsWith(start.cards)); err != nil {
		return plan, err
	}
	r, firstBatch, err := t.enlarge(ctx, start)
	if err != nil {
		return plan, err
	}
	plan.Mode, plan.HeadInScripts = source.API, start.inScripts
	if t.feed.Calls[0].Kind == netcapture.Document {
		plan.Mode = source.HTTP
	}
	plan.Layout, plan.Samples, plan.Recipe = w.Layout, t.samples, new(t.storable(r))
	plan.Why = fmt.Sprintf("%s %s feeds the list: %s, and a replay brought the records that the browser got",
		r.Method, message.Public(r.URL), r.Describe())
	if t.page != nil {
		plan.InPage, plan.Images = t.page.InPage, t.page.Images
		plan.Why += "; it works only from inside the page" + describeWrapper(*plan.InPage)
	}
	goesOn, err := t.leadsOn(ctx, t.session, plan)
	if err != nil {
		return plan, err
	}
	plan.Whole = !goesOn
	browserGotMore := firstBatch+len(plan.Head) < len(t.feed.Head)+t.feed.Covered
	if plan.Whole && browserGotMore && r.Paged() {
		return plan, objectionf("the calls to %s do not move on when they are replayed", message.Public(r.URL))
	}
	// Where the API counts only pages, a table may show their number times the page size as its total.
	mayBeEstimate := r.Pages != "" && w.Total%max(len(start.first), 1) == 0
	if r.Total == "" && !t.midway && !mayBeEstimate {
		plan.PageTotal = w.Total
	}
	needsPageEachRun := len(plan.Head) > 0 || plan.PageTotal > 0 && t.TotalSelector != ""
	plan.Provisional = !r.Paged() || needsPageEachRun || len(t.feed.Calls) < enoughCalls
	err = t.addLookups(ctx, &plan, w)
	return plan, err
}
