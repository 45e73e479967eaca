package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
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

// Live brings batches by moving the list on in Chrome. It can only go forward from [Start].
type Live struct {
	session  *visit.Session
	settings Settings
	plan     Plan
	reader   *transform.Reader

	screen *Screen
	pass
}

// A pass is what a live source knows about one reading of its list.
type pass struct {
	batch   Batch // that is being gathered
	number  int
	cards   int
	known   map[record.Identity]bool
	objects map[string]string // by the key of the plan's join
	fresh   bool              // the batch has a record that is new
	claim   recipe.Claim      // of the latest answer
	ended   bool              // an answer said that it was the last
	unread  error             // why the records of an answer could not be made
	failure error             // to be returned after the records that came before it
}

// ErrUnread is wrapped by the error for a list whose cards did not all come with the answers that were read.
var ErrUnread = errors.New("the page showed more than its answers held")

// NewLive returns the source for a plan of the mode browser.
func NewLive(session *visit.Session, settings Settings, plan Plan) *Live {
	if plan.Recipe != nil {
		session.Trust(plan.Recipe.URL)
	}
	return &Live{session: session, settings: settings, plan: plan, reader: settings.Rules.Reader(session.Visit.Address, plan.Scheme, plan.Samples)}
}

func (l *Live) takesCards() bool { return l.plan.Recipe == nil || l.plan.Join != nil }

// A page that keeps redrawing cards with no new record, as with a clock on each, has ended.
const mostRedraws = 100

// Next returns the records that the next moves bring. At [Start] it loads the page afresh.
func (l *Live) Next(ctx context.Context, position Position) (Batch, error) {
	if position == Start {
		if err := l.open(ctx); ShowsEmpty(err, l.plan.Recipe) {
			return Empty{}.Next(ctx, position)
		} else if err != nil {
			return Batch{}, err
		}
	}
	err := l.failure
	for redraws := 0; err == nil && !l.fresh; redraws++ {
		err = l.screen.Next(ctx, l.see)
		if l.unread != nil {
			return Batch{}, l.unread
		}
		if err == nil && (!l.takesCards() && l.ended && l.screen.Idle() || redraws > mostRedraws && l.takesCards()) {
			err = io.EOF
		}
	}
	if errors.Is(err, io.EOF) && !l.takesCards() && len(l.known)*10 < l.cards*9 {
		err = cause.Shape.Errorf("%w: %d cards, and %d records", ErrUnread, l.cards, len(l.known))
	}
	if err != nil && l.failure == nil && !l.ended {
		l.screen.Tab.KeepEvidence(ctx)
	}
	batch := l.batch
	batch.Fetched = time.Now()
	l.batch, l.fresh = Batch{}, false
	l.number++
	switch {
	case errors.Is(err, io.EOF) && l.claim == recipe.More:
		batch.Claim = recipe.More
	case errors.Is(err, io.EOF):
		batch.Claim = recipe.NoMore
	case err != nil && (len(batch.Records) == 0 || ctx.Err() != nil):
		return Batch{}, err
	default:
		batch.Claim, batch.Next, l.failure = recipe.More, Position(strconv.Itoa(l.number)), err
	}
	return batch, nil
}

func (l *Live) open(ctx context.Context) (err error) {
	l.Close()
	var feed Feed
	if l.plan.Recipe != nil {
		feed = Feed{Classify: l.feeds, HasRecords: !l.takesCards()}
	}
	if l.screen, err = Open(ctx, l.session, l.settings, l.plan, feed); err != nil {
		return err
	}
	l.pass = pass{known: map[record.Identity]bool{}, objects: map[string]string{}}
	if l.screen.Extent.Page <= 1 {
		l.batch.Extent.Records = l.screen.Extent.Records // a page's batches are not its pages, so only this total can check them
	}
	return nil
}

func (l *Live) feeds(call netcapture.Call) (feeds, broken bool) {
	if call.Kind == netcapture.WebSocket || !l.plan.Recipe.Resembles(infer.Request(call)) {
		return false, false
	}
	if call.Status == 0 || call.Failure != "" {
		return true, true
	}
	_, err := l.plan.Recipe.Read(recipe.Position{}, infer.Response(call))
	return true, err != nil && call.Status/100 != 3
}

func (l *Live) see(sight Sight) (enough bool) {
	l.cards += len(sight.Cards)
	for _, call := range sight.Calls {
		enough = l.plan.Recipe != nil && l.readAnswer(call) || enough
	}
	if !l.takesCards() {
		return enough || l.unread != nil
	}
	l.add(l.joined(sight.Cards), true)
	l.add(l.joined(sight.Changed), false)
	return false // the cards of the last answer may have yet to be drawn
}

// joined gives each card its object, if that has come.
func (l *Live) joined(cards []record.Raw) []record.Raw {
	if l.plan.Join == nil {
		return cards
	}
	identify := l.plan.Join.Identifier()
	for i, card := range cards {
		r, _ := identify(card.Card, record.Card)
		cards[i].JSON = l.objects[r.Key]
	}
	return cards
}

// readAnswer takes the records from a call of the feed. It reports whether that was the last.
func (l *Live) readAnswer(call netcapture.Call) (last bool) {
	r := l.plan.Recipe
	onSocket := call.Kind == netcapture.WebSocket && message.Public(call.URL) == message.Public(r.URL)
	if call.Failure != "" || !onSocket && !r.Resembles(infer.Request(call)) {
		return false
	}
	if message.Absent(call.Status) && l.claim == recipe.More {
		return false // the claim stands, and the list will not end well
	}
	read, err := r.Read(recipe.Position{}, infer.Response(call))
	if err != nil || !l.take(read.Contents) {
		return false
	}
	if read.Extent.Records > 0 {
		l.batch.Extent.Records = read.Extent.Records
	}
	l.claim = read.Claim
	switch {
	case !r.Paged() && r.More+r.Done == "":
		l.claim = recipe.Unsaid // it does not know how the page goes on
	case l.claim == recipe.Cursor && len(read.Records) >= r.Size.Value && r.Total == "":
		l.claim = recipe.More
	}
	l.ended = l.ended || l.claim == recipe.NoMore
	if l.ended {
		l.claim = recipe.NoMore // an earlier batch may come after the last
	}
	return l.ended
}

// take keeps an answer's records, and reports whether they are the list's.
func (l *Live) take(contents recipe.Contents) bool {
	if l.plan.Join != nil {
		records, _ := l.plan.Join.Identify(contents.Records, contents.Form)
		for _, r := range records {
			l.objects[r.Key] = r.Fields
		}
		return true
	}
	records, keyed, err := l.reader.Read(contents.Raws(), time.Now())
	l.unread = cmp.Or(l.unread, err)
	if err != nil || len(records) > 0 && !record.NearlyAll(keyed, len(records)) && (keyed == 0 || !l.settings.Rules.HasKey()) {
		return false
	}
	l.keep(records, true)
	return true
}

func (l *Live) add(cards []record.Raw, isNew bool) {
	records, _, _ := l.reader.Read(cards, time.Now()) // only an object can leave a field in doubt
	l.keep(records, isNew)
}

// keep puts records into the batch: those that are new, or else those that are known, to update them.
func (l *Live) keep(records []record.Record, isNew bool) {
	for _, r := range records {
		if id := r.Identity(); l.known[id] != isNew {
			id.Key = strings.Clone(id.Key) // or it would keep the whole answer
			l.known[id], l.fresh = true, l.fresh || isNew
			r.Details = 0 // a page draws its cards in stages
			l.batch.Records = append(l.batch.Records, r)
		}
	}
}

// Skip returns [Nowhere]: a page cannot be made to skip a batch.
func (l *Live) Skip(Position) Position { return Nowhere }

// Renew reports false: the page keeps its own session.
func (l *Live) Renew(context.Context) (bool, error) { return false, nil }

// Close closes the tab.
func (l *Live) Close() {
	if l.screen != nil {
		l.screen.Close()
		l.screen = nil
	}
}
