package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// A trial sends variants of a feed's call without the browser.
type trial struct {
	*Finder
	feed    *infer.Feed
	keys    record.Scheme // to compare batches by
	samples *transform.Samples
	needed  []string // of the feed's opaque headers
}

var mutation = regexp.MustCompile(`(^|\})\s*mutation\b`)

// Objection says why a feed must not or cannot be replayed, as far as can be told without a request.
func Objection(feed *infer.Feed) error {
	call := feed.Calls[0]
	writes := slices.ContainsFunc(leaf.Flat(leaf.Of(feed.Recipe.Request)), func(l leaf.Leaf) bool { return mutation.MatchString(l.Value) })
	switch {
	case call.Kind == netcapture.WebSocket:
		return object("the records come over a WebSocket")
	case call.Method != http.MethodGet && call.Method != http.MethodPost || writes:
		return object("the call to %s may change something on the site", message.Public(call.URL))
	case !feed.Recipe.Paged() && len(feed.Calls) > 1:
		return object("nothing explains how the calls to %s page", message.Public(call.URL))
	}
	return nil
}

// replayable returns the plan for replaying the feed, or an objection.
func (f *Finder) replayable(ctx context.Context, seen *watched, samples *transform.Samples) (source.Plan, error) {
	feed := seen.feed
	switch {
	case !seen.covered() || seen.onlyDocument():
		return source.Plan{}, object("no call of the page holds its cards in a form that can be read")
	case Objection(feed) != nil:
		return source.Plan{}, Objection(feed)
	case !feed.Recipe.Paged() && !seen.ended && !seen.allAtOnce():
		return source.Plan{}, objection{"the page made too few calls to show how they page", true}
	}
	t := &trial{Finder: f, feed: feed, samples: samples}
	f.Visit.TrustFound(feed.Recipe.URL)
	all := feed.Recipe
	all.Session = slices.Concat(all.Session, feed.Opaque)
	f.Visit.Session = all.SessionOf(seen.latest) // a recipe takes from it only what it needs
	all.Refresh(f.Visit.Session, feed.Calls[len(feed.Calls)-1].Answer.Response)
	var err error
	if t.keys, err = f.foundScheme(feed.Records(), feed.Form, feed.Bindings, false); err != nil {
		return source.Plan{}, err
	}
	plan, err := t.plan(ctx, seen)
	var objected objection
	switch kind := cause.Of(err); {
	case err == nil || errors.As(err, &objected) || ctx.Err() != nil || errors.Is(err, pace.ErrTooLong):
	case kind == cause.Robots:
		err = object("robots.txt forbids %s", message.Public(feed.Recipe.URL))
	case kind != cause.Machine && kind != cause.Key && kind != cause.Field:
		err = objection{"a replay failed: " + err.Error(), true}
	}
	return plan, err
}

func (t *trial) plan(ctx context.Context, seen *watched) (plan source.Plan, err error) {
	if err := t.prove(ctx); err != nil {
		return plan, err
	}
	start, err := t.rewind(ctx)
	if err != nil {
		return plan, err
	}
	if plan.Scheme, plan.Head, err = t.head(start, seen.rawsOf(start.cards)); err != nil {
		return plan, err
	}
	r, returned, err := t.enlarge(ctx, start)
	if err != nil {
		return plan, err
	}
	plan.Layout, plan.Samples = seen.Layout, t.samples
	plan.Recipe = new(storable(r, t.feed.Opaque, t.needed))
	plan.Mode = source.API
	if t.feed.Calls[0].Kind == netcapture.Document {
		plan.Mode = source.HTTP
	}
	plan.Why = fmt.Sprintf("%s %s feeds the list: %s, and a replay brought the records that the browser got",
		r.Method, message.Public(r.URL), r.Describe())
	moves, err := t.moves(ctx, plan)
	if err != nil {
		return plan, err
	}
	plan.Whole = !moves
	if plan.Whole && returned+len(plan.Head) < len(t.feed.Head)+t.feed.Covered && r.Paged() {
		return plan, object("the calls to %s do not move on when they are replayed", message.Public(r.URL))
	}
	plan.Provisional = !r.Paged() || len(plan.Head) > 0 || len(t.feed.Calls) < enoughCalls
	return plan, nil
}

// storable is a recipe without its secrets: the opaque headers that are needed become session, and the others go.
func storable(r recipe.Recipe, opaque, needed []string) recipe.Recipe {
	own := r.Session
	r.Session = slices.Concat(own, opaque)
	r = r.WithoutSecrets()
	r.Session = slices.Concat(own, needed)
	return r
}

// send asks for a position with the opaque headers that are needed so far.
func (t *trial) send(ctx context.Context, r recipe.Recipe, at recipe.Position) (recipe.Batch, func(recipe.Recipe), error) {
	r = storable(r, t.feed.Opaque, t.needed)
	response, err := source.Retry(ctx, func() (message.Response, error) {
		request, err := r.Ask(at, t.Visit.Session)
		if err != nil {
			return message.Response{}, cause.Refused.Errorf("%w", err)
		}
		response, err := t.Visit.Send(ctx, request)
		r.Refresh(t.Visit.Session, response)
		if err == nil && response.Status != http.StatusInternalServerError { // which is how many servers refuse
			err = response.Err()
		}
		return response, err
	})
	if err != nil {
		return recipe.Batch{}, nil, err
	}
	keepFor := func(r recipe.Recipe) {
		if request, err := storable(r, t.feed.Opaque, t.needed).Ask(at, t.Visit.Session); err == nil && len(r.Refreshed) == 0 {
			t.Visit.Keep(request, response)
		}
	}
	batch, err := r.Read(at, response)
	if cause.Of(err) == cause.Server {
		err = cause.Refused.Errorf("%w", err)
	}
	return batch, keepFor, err
}

// turnedDown reports whether the site has said no to this very request, so that another may do better.
func turnedDown(err error) bool {
	kind := cause.Of(err)
	return kind == cause.Auth || kind == cause.Refused || kind == cause.NotFound || kind == cause.Shape || kind == cause.Challenge
}

// How well a replayed batch agrees with the browser's.
const (
	differs = iota
	sameRecords
	sameValues // also in what the cards show; a cookie may choose the currency, say
)

// prove builds the request for an earlier batch from the latest call, and finds the least session with which it brings
// the records that the browser got. Repeating a recorded request would prove nothing: a signed one passes too.
func (t *trial) prove(ctx context.Context) error {
	r, at, want := t.earlier()
	var refusal error
	// The site may replace a cookie with each answer, so the trials that send cookies share a jar, and the others stay out of it.
	withCookies := t.Visit.Client.Fresh()
	use := func(needed []string) {
		t.needed = needed
		t.Visit.Client = withCookies
		if !slices.Contains(needed, "header.Cookie") {
			t.Visit.Client = withCookies.Fresh()
		}
	}
	try := func(needed []string) (int, error) {
		use(needed)
		got, _, err := t.send(ctx, r, at)
		if turnedDown(err) {
			refusal = err
			return differs, nil
		}
		return t.compare(got.Records, want), err
	}
	// A guest may get the same batch and another list, and a search may be kept in the session.
	if opaque := t.feed.Opaque; len(opaque) > 0 && (t.Visit.HasLogin() || len(t.Visit.Steps) > 0) {
		if t.onlyLoginCookies() {
			opaque = slices.DeleteFunc(slices.Clone(opaque), func(header string) bool { return header == "header.Cookie" })
		}
		if agreement, err := try(opaque); err != nil || agreement == sameValues {
			return err
		}
	}
	bare, err := try(nil)
	if err != nil || bare == sameValues {
		return err
	}
	needed, best := t.feed.Opaque, differs
	if len(needed) > 0 {
		if best, err = try(needed); err != nil {
			return err
		}
	}
	switch {
	case max(bare, best) == differs:
		problem := cmp.Or(refusal, errors.New("it brought other records"))
		if len(t.feed.Unexplained) > 0 {
			problem = fmt.Errorf("%w; nothing explains %s", problem, strings.Join(t.feed.Unexplained, ", "))
		}
		return object("a replay for an earlier batch failed: %v", problem)
	case best <= bare:
		needed = nil
	}
	for _, header := range t.feed.Opaque {
		if len(needed) < 2 {
			break
		}
		fewer := slices.DeleteFunc(slices.Clone(needed), func(other string) bool { return other == header })
		agreement, err := try(fewer)
		if err != nil {
			return err
		}
		if agreement >= best {
			needed = fewer
		}
	}
	use(needed)
	return nil
}

// onlyLoginCookies reports whether the cookies that matter are those of the login, which every request has anyway.
func (t *trial) onlyLoginCookies() bool {
	return len(t.Visit.Login.Cookies) > 0 && len(t.Visit.Steps) == 0
}

// earlier returns the way to ask for the last batch but one that had records, and those records.
func (t *trial) earlier() (r recipe.Recipe, at recipe.Position, records []string) {
	feed := t.feed
	if feed.Anchor == len(feed.Calls)-1 && feed.Anchor > 0 && len(feed.Rewinds) > 0 {
		return feed.Rewinds[0], at, feed.Calls[0].Answer.Records
	}
	records = feed.Calls[feed.Anchor].Answer.Records
	position := at
	for _, call := range feed.Calls[feed.Anchor:max(len(feed.Calls)-1, feed.Anchor)] {
		if len(call.Answer.Records) > 0 {
			at, records = position, call.Answer.Records
		}
		batch, err := feed.Recipe.Read(position, call.Answer.Response)
		if err != nil || batch.Next == nil {
			break
		}
		position = *batch.Next
	}
	return feed.Recipe, at, records
}

func (t *trial) compare(got, want []string) int {
	identify := func(raws []string) (records, shown []record.Record) {
		records, _ = t.keys.Identify(raws, t.feed.Form)
		for _, r := range records {
			for _, b := range t.feed.Bindings {
				r.Key += jsonpath.Text(b.Path.Get(gjson.Parse(r.Fields)))
			}
			if t.feed.Form == record.Card {
				r.Key += gjson.Get(r.Fields, "[title,price]").Raw
			}
			shown = append(shown, r)
		}
		return records, shown
	}
	gotRecords, gotShown := identify(got)
	wantRecords, wantShown := identify(want)
	// A busy list moves on a little between two looks.
	switch {
	case share(wantShown, gotShown) >= 0.95:
		return sameValues
	case share(wantRecords, gotRecords) >= 0.7:
		return sameRecords
	}
	return differs
}
