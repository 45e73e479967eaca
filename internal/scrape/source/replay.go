package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Replay brings batches by sending a recipe's requests: by plain HTTP, or from inside the list's page.
type Replay struct {
	// LinksOnly has "load more" buttons overlooked, for a user who wants only what links lead to.
	LinksOnly bool
	// ReadsToEnd says that no limit will stop the reader before the list's end, so a request that is sure to come may
	// be sent early; see [Replay.sendNextEarly].
	ReadsToEnd bool

	session  *visit.Session
	settings Settings
	plan     Plan
	recipe   recipe.Recipe
	reader   *transform.Reader
	ahead    *lookahead
	names    *Names

	cursors        cursorState
	postbacks      postbackState
	latestRequest  message.Request
	latestResponse message.Response
	firstResponse  message.Response
	latestListed   recipe.Contents // of the latest answer that had cards
	tail           tail
}

// NewReplay returns the source for a plan of the mode http or api. Where positions can be worked out, up to
// concurrency requests are under way at once.
func NewReplay(session *visit.Session, settings Settings, plan Plan, concurrency int) *Replay {
	session.Trust(plan.Recipe.URL)
	own := plan.Recipe.Clone()
	if own.Cards != nil { // a recipe that is written in a profile knows nothing of that profile's fields
		own.Cards.Above = settings.Rules.SelectorsAbove()
	}
	if plan.InPage != nil {
		concurrency = 1 // a wrapper may number its calls, or renew its token between two
	}
	return &Replay{
		session: session, settings: settings, plan: plan, recipe: own,
		reader: settings.Rules.Reader(session.Visit.Address, plan.Scheme, plan.Samples),
		names:  NewNames(session, plan.InPage, plan.Lookups...),
		ahead:  &lookahead{sender: session.Sender(plan.InPage), depth: concurrency - 1},
	}
}

// IgnoreFields is for discovery: records are left as they were found, whatever the profile's fields are.
func (r *Replay) IgnoreFields() {
	r.reader = new(transform.Rules).Reader(r.session.Visit.Address, r.plan.Scheme, nil)
}

// SendBy has the recipe's requests sent by another sender than the session's, such as a simulated site.
func (r *Replay) SendBy(sender visit.Sender) { r.ahead.sender = sender }

// Abilities reports that any request can be sent at any time. A postback needs the answer before it.
func (r *Replay) Abilities() Abilities {
	return Abilities{Seeks: true, Retries: true, Forgets: r.recipe.Postback != nil}
}

// KeepAnswer saves the latest answer in the session, so that the next reader of that batch sends no request.
func (r *Replay) KeepAnswer() {
	if len(r.recipe.Refreshed) == 0 { // else each answer replaces a token, and cannot be used twice
		r.session.Keep(r.latestRequest, r.latestResponse)
		r.names.keepAnswers()
	}
}

// FirstAnswer returns the answer that brought the list's first batch, which shows the list's filters. It asks for that
// batch only if it has not done so yet.
func (r *Replay) FirstAnswer(ctx context.Context) (*recipe.Answer, error) {
	if r.firstResponse.Status == 0 {
		if _, err := r.Next(ctx, Start); err != nil {
			return nil, err
		}
	}
	return r.recipe.Open(r.firstResponse)
}

// Next returns the batch at a position.
func (r *Replay) Next(ctx context.Context, position Position) (Batch, error) {
	var at recipe.Position
	if err := json.Unmarshal([]byte(position), &at); err != nil {
		return Batch{}, fmt.Errorf("reading the stored position: %w", err)
	}
	if r.recipe.Postback != nil {
		return r.nextPostback(ctx, at)
	}
	batch, err := r.fetchWithAnyEscaping(ctx, at)
	if err != nil {
		return Batch{}, err
	}
	if r.isEndNotice(ctx, at, batch) {
		return Batch{Fetched: batch.Fetched, Claim: recipe.NoMore, Final: true}, nil
	}
	r.noteTail(batch)
	return batch, nil
}

// fetch sends the request for a position. It returns the batch, and what the recipe has read it from.
func (r *Replay) fetch(ctx context.Context, at recipe.Position) (Batch, recipe.Batch, error) {
	if err := r.ensureSession(ctx); err != nil {
		return Batch{}, recipe.Batch{}, err
	}
	request, err := r.recipe.Ask(at, r.session.Tokens)
	if err != nil {
		return Batch{}, recipe.Batch{}, cause.Shape.Errorf("%w", err)
	}
	response, err := r.ahead.send(ctx, request, r.following(at))
	if err != nil {
		return Batch{}, recipe.Batch{}, err
	}
	r.recipe.Refresh(r.session.Tokens, response)
	read, err := r.recipe.Read(at, response)
	// A page without the list may be an error page, which has no sign of a login either.
	if r.plan.Mode == HTTP && (err == nil || response.WallError() != nil) {
		if lost := r.session.Visit.CheckStillMember(response); lost != nil {
			return Batch{}, recipe.Batch{}, lost
		}
	}
	r.latestRequest, r.latestResponse = request, response
	if at.Batch == 0 && err == nil {
		r.firstResponse = response
	}
	if at.Batch == 0 && r.showsEmpty(response, read, err) {
		return Batch{ShowsEmpty: true}, read, nil
	}
	if err != nil && at.Batch > 0 && r.lacksOnlyCards(read.Page, response) {
		err = vacantError{err}
	}
	if err != nil {
		return Batch{}, recipe.Batch{}, err
	}
	if len(read.Elements()) > 0 {
		r.latestListed = read.Contents
	}
	r.sendNextEarly(ctx, at, read)
	batch, err := r.batchOf(ctx, read, response, at.Batch == 0)
	return batch, read, err
}

// showsEmpty reports whether a chain's page has its list with nothing in it. readErr is set if it has no cards.
func (r *Replay) showsEmpty(response message.Response, read recipe.Batch, readErr error) bool {
	if !r.recipe.TurnsPages() {
		return false
	}
	frame := r.plan.Frame
	if readErr != nil {
		return frame.isVacant(response, true)
	}
	// Cards in another place may be suggestions, on a page that has found nothing.
	cardsElsewhere := frame.Holder != "" && read.Next == nil && read.Holder() != frame.Holder
	return cardsElsewhere && frame.isVacant(response, false)
}

// lacksOnlyCards reports whether the HTML that a call has brought is that of the call before it, less the cards.
// page is nil if there is no such HTML.
func (r *Replay) lacksOnlyCards(page *dom.Page, response message.Response) bool {
	holder := r.latestListed.Holder()
	if page == nil || holder == "" || r.recipe.TurnsPages() || response.WallError() != nil {
		return false
	}
	frame := FrameOf(r.latestListed.Source(), holder)
	return frame.hasEmptyHolder(page) && frame.hasAllWords(page, response.URL)
}

func (r *Replay) batchOf(ctx context.Context, read recipe.Batch, response message.Response, first bool) (Batch, error) {
	batch := Batch{Fetched: time.Now(), Claim: read.Claim, Extent: r.settings.extent(r.plan, read.Extent, read.Elements()), Final: read.Final}
	batch.Hints = read.Hints
	batch.Hints.Unfollowed = r.plan.Unfollowed
	if r.plan.SideList {
		read.Next, batch.Claim = nil, recipe.NoMore
	}
	raws := read.Raws()
	if err := r.names.fill(ctx, raws, response); err != nil {
		return Batch{}, err
	}
	records, keyed, err := r.reader.Read(raws, batch.Fetched)
	if err != nil {
		return Batch{}, err
	}
	batch.Adverts, _, _ = r.reader.Read(read.Adverts(), batch.Fetched) // only a record without a card can fail to be read
	batch.Records, batch.Answer = records, r.describe(read, response, len(records), keyed)
	if read.Page != nil && r.recipe.CarriesFrom(recipe.HTMLNext) {
		batch.Answer.OtherLinks = r.otherLinks(read, first)
	}
	if first {
		headRaws := slices.Clone(r.plan.Head)
		if err := r.names.fill(ctx, headRaws, response); err != nil {
			return Batch{}, err
		}
		head, _, err := r.reader.Read(headRaws, batch.Fetched)
		if err != nil {
			return Batch{}, err
		}
		batch.Records = append(head, records...)
		batch.Extent.Records = cmp.Or(batch.Extent.Records, r.plan.PageTotal)
	}
	if read.Next != nil {
		batch.Next = encode(*read.Next)
		if len(r.recipe.Counters) == 0 {
			// The loop holds on to every mark, which must not hold on to its answer.
			batch.Mark = strings.Clone(strings.Join(read.Next.Carried, "\n"))
		}
	}
	return batch, nil
}

// describe returns the facts about an answer with so many records, of which keyed have their key.
func (r *Replay) describe(read recipe.Batch, response message.Response, records, keyed int) Answer {
	answer := Answer{URL: response.URL, LacksProfileKey: keyed == 0 && r.settings.Rules.HasKey()}
	if keyed == 0 && records > 0 {
		answer.Keyless = response.NotTheList("its records lack their key")
	}
	if r.recipe.TurnsPages() {
		has := func(tag string) bool { return bytes.Contains(response.Body, []byte(tag)) }
		answer.Closed = has("</html>") || has("</body>")
		answer.Unclosed = !answer.Closed && has("<body")
		answer.PageHasButton = read.Button && !r.LinksOnly
	} else {
		answer.FragmentHasButton = read.Button
	}
	return answer
}

// otherLinks returns [Answer.OtherLinks].
func (r *Replay) otherLinks(read recipe.Batch, first bool) (series []string) {
	var links []pager.Candidate
	switch {
	case r.plan.Whole: // discovery has tried the links of the only page
	case read.Next == nil:
		links = pager.Tie(read.Page)
	case first:
		next := pager.Next(read.Page)
		links = slices.DeleteFunc(pager.Candidates(read.Page), func(link pager.Candidate) bool { return link.Address == next })
	}
	for _, link := range links {
		series = append(series, link.Series())
	}
	return series
}

// following returns the requests that will probably come after the one for a position. There are none if a request
// needs a value from the answer before it.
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
func (r *Replay) Close() {
	r.ahead.stop()
	if r.postbacks.postedNext { // the session's next reader would not know that the server may have turned the page
		r.session.Restart(nil)
	}
}
