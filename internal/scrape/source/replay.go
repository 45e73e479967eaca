package source

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Replay brings batches by sending a recipe's requests, without the browser.
type Replay struct {
	// LinksOnly makes a page without a next link the end, whatever else it offers.
	LinksOnly bool

	session  *visit.Session
	settings Settings
	plan     Plan
	recipe   recipe.Recipe
	reader   *transform.Reader
	ahead    *lookahead

	keyless    bool // the profile's key is missing from the first batch on, which is the gate's to judge
	pagesClose bool // the site ends its pages with a closing tag
	buttonless bool // it has led on from a page without "load more", so that is no fixed part of its pages
}

// NewReplay returns the source for a plan of the mode http or api. Where positions can be worked out, up to
// concurrency requests are under way at once.
func NewReplay(session *visit.Session, settings Settings, plan Plan, concurrency int) *Replay {
	session.Trust(plan.Recipe.URL)
	return &Replay{
		session: session, settings: settings, plan: plan, recipe: plan.Recipe.Clone(),
		reader: settings.Rules.Reader(session.Visit.Address, plan.Scheme, plan.Samples),
		ahead:  &lookahead{session: session, depth: concurrency - 1},
	}
}

// IgnoreFields is for discovery: records are left as they were found, whatever the profile's fields are.
func (r *Replay) IgnoreFields() {
	r.reader = new(transform.Rules).Reader(r.session.Visit.Address, r.plan.Scheme, nil)
}

// Next returns the batch at a position.
func (r *Replay) Next(ctx context.Context, position Position) (Batch, error) {
	batch, _, err := r.next(ctx, position)
	return batch, err
}

// Peek is Next for discovery: the answer is kept for when the batch is asked for again.
func (r *Replay) Peek(ctx context.Context, position Position) (Batch, error) {
	batch, keep, err := r.next(ctx, position)
	if err == nil && len(r.recipe.Refreshed) == 0 {
		keep()
	}
	return batch, err
}

func (r *Replay) next(ctx context.Context, position Position) (_ Batch, keep func(), err error) {
	var at recipe.Position
	if err := json.Unmarshal([]byte(position), &at); err != nil {
		return Batch{}, nil, fmt.Errorf("reading the stored position: %w", err)
	}
	if err := r.ensureSession(ctx); err != nil {
		return Batch{}, nil, err
	}
	request, err := r.recipe.Ask(at, r.session.Tokens)
	if err != nil {
		return Batch{}, nil, cause.Shape.Errorf("%w", err)
	}
	response, err := r.ahead.send(ctx, request, r.following(at))
	if err != nil {
		return Batch{}, nil, err
	}
	r.recipe.Refresh(r.session.Tokens, response)
	read, err := r.recipe.Read(at, response)
	// A page without the list may be an error page, which has no sign of a login either.
	if r.plan.Mode == HTTP && (err == nil || response.Wall() != nil) {
		if lost := r.session.Visit.CheckStillMember(response); lost != nil {
			return Batch{}, nil, lost
		}
	}
	keep = func() { r.session.Keep(request, response) }
	// Cards in another place may be suggestions, on a page that has found nothing.
	frame := r.plan.Frame
	elsewhere := err == nil && read.Next == nil && frame.Holder != "" && read.Holder() != frame.Holder
	if position == Start && r.recipe.FollowsLinks() && (err != nil || elsewhere) && frame.isVacant(response, err != nil) {
		batch, err := Empty{}.Next(ctx, position)
		return batch, keep, err
	} else if err != nil {
		return Batch{}, nil, err
	}
	if r.isCut(response, read) {
		return Batch{}, nil, cause.Network.Errorf("%s was cut short", message.Public(response.URL))
	}
	batch := Batch{Fetched: time.Now(), Claim: read.Claim, Extent: read.Extent, Final: read.Final}
	if batch.Records, err = r.records(read.Raws(), position == Start, batch.Fetched, response); err != nil {
		return Batch{}, nil, err
	}
	if r.turnsToButton(read) {
		batch.Claim = recipe.More
	}
	if read.Next != nil {
		batch.Next = encode(*read.Next)
		if len(r.recipe.Counters) == 0 {
			batch.Mark = strings.Clone(strings.Join(read.Next.Carried, "\n")) // it is kept, and must not keep the answer
		}
	}
	return batch, keep, nil
}

func (r *Replay) records(raws []record.Raw, first bool, fetched time.Time, response message.Response) ([]record.Record, error) {
	records, keyed, err := r.reader.Read(raws, fetched)
	if err != nil {
		return nil, err
	}
	if first {
		r.keyless = keyed == 0 && r.settings.Rules.HasKey()
	}
	if keyed == 0 && len(records) > 0 && !r.keyless {
		return nil, response.NotTheList("its records lack their key")
	}
	if !first {
		return records, nil
	}
	head, _, err := r.reader.Read(r.plan.Head, fetched)
	return append(head, records...), err
}

// isCut reports whether a page that seems to be the last has only lost its end, and its next link with it.
func (r *Replay) isCut(response message.Response, read recipe.Batch) bool {
	if !r.recipe.FollowsLinks() {
		return false
	}
	closes := bytes.Contains(response.Body, []byte("</html>")) || bytes.Contains(response.Body, []byte("</body>"))
	r.pagesClose = r.pagesClose || closes
	return r.pagesClose && !closes && read.Next == nil && bytes.Contains(response.Body, []byte("<body"))
}

// turnsToButton reports whether a chain of pages goes on by a button, where its links end.
func (r *Replay) turnsToButton(read recipe.Batch) bool {
	if !r.recipe.FollowsLinks() || r.LinksOnly {
		return false
	}
	r.buttonless = r.buttonless || read.Next != nil && !read.Button
	return r.buttonless && read.Button && read.Next == nil
}

// following returns the requests that will probably come after the one for a position.
func (r *Replay) following(at recipe.Position) (requests []message.Request) {
	for len(requests) < r.ahead.depth && len(r.recipe.Carried)+len(r.recipe.Refreshed) == 0 {
		next, known := r.recipe.Skip(at)
		request, err := r.recipe.Ask(next, r.session.Tokens)
		if !known || err != nil {
			break
		}
		requests, at = append(requests, request), next
	}
	return requests
}

func encode(at recipe.Position) Position {
	text, _ := json.Marshal(at) // numbers and strings always encode
	return Position(text)
}

// Skip returns the position after one whose batch cannot be had, or [Nowhere] if only that batch can tell.
func (r *Replay) Skip(position Position) Position {
	var at recipe.Position
	if json.Unmarshal([]byte(position), &at) != nil {
		return Nowhere
	}
	if next, known := r.recipe.Skip(at); known {
		return encode(next)
	}
	return Nowhere
}

// Address is where the batch at a position is, without the session, or "" if that takes more than an address.
func (r *Replay) Address(position Position) string {
	var at recipe.Position
	if json.Unmarshal([]byte(position), &at) != nil {
		return ""
	}
	first, _ := r.recipe.Ask(recipe.Position{}, nil)
	if request, err := r.recipe.Ask(at, nil); err == nil && request.Body == "" && request.URL != first.URL {
		return request.URL
	}
	return ""
}

// Close stops the requests that are under way.
func (r *Replay) Close() { r.ahead.stop() }

func (r *Replay) ensureSession(ctx context.Context) error {
	switch {
	case len(r.recipe.Session) == 0 || r.session.Tokens != nil:
		return nil
	case !slices.Equal(r.recipe.Session, []string{"header.Cookie"}) || len(r.session.Visit.Steps) > 0:
		_, err := r.Renew(ctx)
		return err
	}
	// The page may set its cookies without running any script.
	_, err := r.session.Send(ctx, message.Request{URL: r.session.Visit.Address})
	if err == nil {
		r.session.Tokens = recipe.Session{}
	}
	return err
}

// Renew takes a fresh session from the page in Chrome. It reports whether the recipe has a session at all.
func (r *Replay) Renew(ctx context.Context) (bool, error) {
	if len(r.recipe.Session) == 0 {
		return false, nil
	}
	r.ahead.stop()
	screen, err := Open(ctx, r.session, r.settings, r.plan, Feed{})
	if err != nil {
		return true, err
	}
	defer screen.Close()
	var newest *netcapture.Call
	const mostMoves = 100 // a virtual list may go a long way before it calls
	for moves := 0; newest == nil && err == nil && moves < mostMoves; moves++ {
		err = screen.Next(ctx, func(sight Sight) bool {
			for _, call := range sight.Calls {
				if call.Status/100 == 2 && r.recipe.Resembles(infer.Request(call)) {
					newest = &call
				}
			}
			return newest != nil
		})
	}
	if newest == nil && (err == nil || errors.Is(err, io.EOF)) {
		err = cause.Shape.Errorf("the page no longer calls %s", message.Public(r.recipe.URL))
	}
	if newest == nil {
		return true, err
	}
	request, err := screen.Tab.WithCookies(ctx, infer.Request(*newest))
	if err != nil {
		return true, err
	}
	r.session.Restart(r.recipe.SessionOf(request))
	r.recipe.Refresh(r.session.Tokens, infer.Response(*newest))
	return true, nil
}
