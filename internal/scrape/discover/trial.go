package discover

import (
	"context"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A trial sends variants of a feed's call, and compares their records with those that the browser got.
type trial struct {
	*Finder
	feed    *infer.Feed
	keys    record.Scheme // to compare batches by
	samples *transform.Samples

	session *visit.Session
	headers []string // those of the feed's opaque headers that are sent
	// guessing is set where most requests are expected to be refused, so that a refusal gets no second try.
	guessing bool
	// page is set if the calls are sent from inside the list's page. It is the plan for opening that page.
	page   *source.Plan
	midway bool // see [trial.checkBeginning]
}

func (f *Finder) newTrial(feed *infer.Feed, latest message.Request, samples *transform.Samples) (_ *trial, err error) {
	t := &trial{Finder: f, feed: feed, samples: samples, session: f.Visit.NewSession()}
	t.session.Trust(feed.Recipe.URL)
	// The session gets every token that might be needed. A recipe takes from it only those that it names.
	greedy := feed.Recipe
	greedy.Session = slices.Concat(greedy.Session, feed.SuspectHeaders)
	t.session.Tokens = greedy.SessionOf(latest)
	greedy.Refresh(t.session.Tokens, feed.Calls[len(feed.Calls)-1].Answer.Response)
	t.keys, err = f.schemeOfFound(feed.Records(), feed.Form, feed.Bindings, anyKey)
	return t, err
}

// withoutSecrets returns a recipe that may be stored. Of its opaque headers, the needed ones become part of
// the session, and the others are dropped.
func withoutSecrets(r recipe.Recipe, opaque, needed []string) recipe.Recipe {
	own := r.Session
	r.Session = slices.Concat(own, opaque)
	r = r.WithoutSecrets()
	r.Session = slices.Concat(own, needed)
	return r
}

func (t *trial) storable(r recipe.Recipe) recipe.Recipe {
	return withoutSecrets(r, t.feed.SuspectHeaders, t.headers)
}

// sender returns the trial's sender, and opens its page if it needs one and has none.
func (t *trial) sender(ctx context.Context) (_ visit.Sender, err error) {
	if t.page == nil {
		return t.session, nil
	}
	if !t.session.HasPage() {
		err = source.RenewSession(ctx, t.session, t.Settings, *t.page)
	}
	return t.session.Sender(t.page.InPage), err
}

// An answer is a batch that a trial has fetched.
type answer struct {
	recipe.Batch
	at       recipe.Position
	response message.Response
}

// send asks for the batch at a position.
func (t *trial) send(ctx context.Context, r recipe.Recipe, at recipe.Position) (answer, error) {
	r = t.storable(r)
	response, err := source.Retry(ctx, func() (message.Response, error) {
		sender, err := t.sender(ctx)
		if err != nil {
			return message.Response{}, err
		}
		request, err := r.Ask(at, t.session.Tokens)
		if err != nil {
			return message.Response{}, cause.Refused.Errorf("%w", err)
		}
		response, err := sender.Send(ctx, request)
		r.Refresh(t.session.Tokens, response)
		// Many servers answer a request that they do not understand with 500, so that is not worth another try.
		isRefusedGuess := t.guessing && turnedDown(response.Err())
		if err == nil && response.Status != http.StatusInternalServerError && !isRefusedGuess {
			err = response.Err()
		}
		return response, err
	})
	if err != nil {
		return answer{}, err
	}
	batch, err := r.Read(at, response)
	if cause.Of(err) == cause.Server {
		err = cause.Refused.Errorf("%w", err)
	}
	return answer{batch, at, response}, err
}

// keep saves an answer for when the recipe asks for the same position. A recipe with one-time tokens must ask again.
func (t *trial) keep(r recipe.Recipe, got answer) {
	if request, err := t.storable(r).Ask(got.at, t.session.Tokens); err == nil && len(r.Refreshed) == 0 {
		t.session.Keep(request, got.response)
	}
}

// turnedDown reports whether the site has said no to this very request, so that another one may do better.
func turnedDown(err error) bool {
	kind := cause.Of(err)
	return kind == cause.Auth || kind == cause.Refused || kind == cause.NotFound || kind == cause.Shape || kind == cause.Challenge
}

// An agreement is how well a replayed batch agrees with the browser's.
type agreement int

const (
	otherRecords agreement = iota
	sameRecords
	sameValues // also in what the cards show; a cookie may choose the currency, say
)

func (t *trial) compare(got, want []string) agreement {
	gotIDs, gotShown := t.identify(got)
	wantIDs, wantShown := gotIDs, gotShown
	if !slices.Equal(got, want) { // one answer may hold a whole list, which is slow to identify twice
		wantIDs, wantShown = t.identify(want)
	}
	switch {
	case record.Compare(wantShown, gotShown) == record.Same:
		return sameValues
	case record.Compare(wantIDs, gotIDs) != record.Different:
		return sameRecords
	}
	return otherRecords
}

// identify returns each record's identity, and the same together with the values that its card shows.
func (t *trial) identify(raws []string) (ids, withValues []record.Identity) {
	records, _ := t.keys.Identify(raws, t.feed.Form)
	ids = record.Identities(records)
	withValues = slices.Clone(ids)
	for i, r := range records {
		for _, binding := range t.feed.Bindings {
			withValues[i].Key += jsonpath.Text(binding.Path.Get(gjson.Parse(r.Fields)))
		}
		if t.feed.Form == record.Card {
			withValues[i].Key += gjson.Get(r.Fields, "[title,price]").Raw
		}
	}
	return ids, withValues
}
