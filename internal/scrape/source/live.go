package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Live shows a list in Chrome, and reports what each move brings. Its records come from the page's cards, or from
// the answers to the page's own calls for batches, which are called its feed.
type Live struct {
	session  *visit.Session
	settings Settings
	plan     Plan
	reader   *transform.Reader

	// These start afresh each time that the page is loaded.
	screen    *Screen   // nil while [Plan.Recording] is played back
	unplayed  [][]Sight // the recording's moves that are still to come
	known     map[record.Identity]bool
	objects   map[string]string // the feed's objects, by their key under [Plan.Join]
	hasCursor bool              // the feed's latest answer has one
	cards     cardRecords
	shown     int               // how many cards the page has shown
	setAside  []recipe.Contents // the answers to [Plan.OtherQueries]

	// These start afresh with each move.
	move    Move
	readErr error // why the records of an answer could not be made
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

// ReadsCards reports whether the records are taken from the cards, and not from the feed.
func (l *Live) ReadsCards() bool { return l.plan.Recipe == nil || l.plan.Join != nil }

// Load opens the page afresh. The batch has no records, only what the page says about the length of its list.
func (l *Live) Load(ctx context.Context) (batch Batch, err error) {
	l.Close()
	extent, err := l.open(ctx)
	if ShowsEmpty(err, l.plan.Recipe) {
		return Batch{ShowsEmpty: true}, nil
	} else if err != nil {
		return Batch{}, err
	}
	l.known, l.objects, l.hasCursor = map[record.Identity]bool{}, map[string]string{}, false
	l.cards, l.shown, l.setAside = cardRecords{withKey: map[string][]int{}}, 0, nil
	// A total applies only from the first page on. A number of pages is of no use, as a move may bring several.
	if extent.Page <= 1 && !l.plan.InParts {
		batch.Extent.Records = extent.Records
	}
	return batch, nil
}

// open loads the page, or takes up the plan's recording. It returns the length that the page states.
func (l *Live) open(ctx context.Context) (_ pager.Extent, err error) {
	if recording := l.plan.Recording; recording.claim(l.session.Visit.Address) {
		l.unplayed = recording.Moves
		return recording.Extent, nil
	}
	var feed Feed
	if l.plan.Recipe != nil {
		feed = Feed{Classify: l.classify, HasRecords: !l.ReadsCards()}
	}
	if l.screen, err = Open(ctx, l.session, l.settings, l.plan, feed); err != nil {
		return pager.Extent{}, err
	}
	return l.screen.Extent, nil
}

// Move moves the list on until it shows new cards. isLast is given each answer of the feed, and can end the wait
// for more answers. With an error, the move may still have the records that came before it.
func (l *Live) Move(ctx context.Context, isLast func(FeedAnswer) bool) (Move, error) {
	l.move, l.readErr = Move{}, nil
	if l.screen == nil {
		return l.playMove(), nil
	}
	err := l.screen.Next(ctx, func(sight Sight) bool { return l.see(sight, isLast) })
	l.takeBackIfShort()
	if l.readErr != nil {
		return Move{}, l.readErr
	}
	if errors.Is(err, io.EOF) {
		l.move.Exhausted = true
		l.move.OffersMore, err = l.screen.OffersMore(ctx)
		// The total above a list in parts may count only the first part, so it can only show that records are missing.
		l.move.OffersMore = l.move.OffersMore || l.plan.InParts && len(l.known) < l.screen.Extent.Records
	}
	if l.move.Exhausted && l.hasCursor {
		l.move.ShowsEnd, err = l.screen.ShowsEnd(ctx)
	}
	return l.move, err
}

// Idle reports whether the page waits for no call.
func (l *Live) Idle() bool { return l.screen == nil || l.screen.Idle() }

// KeepEvidence saves what the page shows, for the report of a list that goes wrong.
// For a recording, discovery has done so.
func (l *Live) KeepEvidence(ctx context.Context) {
	if l.screen != nil {
		l.screen.Tab.KeepEvidence(ctx)
	}
}

// classify tells whether a call belongs to the feed, and if so whether it has failed.
func (l *Live) classify(call netcapture.Call) (isFeed, failed bool) {
	if call.Kind == netcapture.WebSocket || !l.plan.Recipe.Resembles(infer.Request(call)) {
		return false, false
	}
	if call.Status == 0 || call.Failure != "" {
		return true, true
	}
	_, err := l.plan.Recipe.Read(recipe.Position{}, infer.Response(call))
	return true, err != nil && call.Status/100 != 3
}

// see takes the records from what the page has newly shown, and reports whether to stop waiting for more.
func (l *Live) see(sight Sight, isLast func(FeedAnswer) bool) (enough bool) {
	l.move.NewCards += len(sight.Cards)
	l.shown += len(sight.Cards)
	for _, call := range sight.Calls {
		if answer, ok := l.readAnswer(call); ok && isLast(answer) {
			enough = true
		}
	}
	if !l.ReadsCards() {
		return enough || l.readErr != nil
	}
	l.addCards(sight)
	return false // the cards of the last answer may have yet to be drawn
}

// readCards returns the cards' records, each with its object from the feed if the plan joins the two.
func (l *Live) readCards(cards []record.Raw) []record.Record {
	if l.plan.Join != nil {
		identify := l.plan.Join.Identifier()
		for i, card := range cards {
			r, _ := identify(card.Card, record.Card)
			cards[i].JSON = l.objects[r.Key]
		}
	}
	records, _, _ := l.reader.Read(cards, time.Now()) // only a record without a card can fail to be read
	return records
}

// readAnswer takes the records from a call. It reports false if the call brought no batch of the list.
func (l *Live) readAnswer(call netcapture.Call) (FeedAnswer, bool) {
	r := l.plan.Recipe
	if r == nil || call.Failure != "" {
		return FeedAnswer{}, false
	}
	onSocket := call.Kind == netcapture.WebSocket && message.Public(call.URL) == message.Public(r.URL)
	if !onSocket && !r.Resembles(infer.Request(call)) {
		return FeedAnswer{}, false
	}
	read, err := r.Read(recipe.Position{}, infer.Response(call))
	if err == nil && l.isOtherQuery(call) {
		l.putAside(read.Contents)
		return FeedAnswer{}, false
	}
	if err != nil || !l.takeObjects(read.Contents) {
		return FeedAnswer{}, false
	}
	l.hasCursor = read.Claim == recipe.Cursor
	return FeedAnswer{
		Claim: read.Claim, Total: l.settings.extent(l.plan, read.Extent, nil).Records, Full: len(read.Records) >= r.Size.Value, Hints: read.Hints,
		PagingKnown: r.Paged() || r.More+r.Done != "", TotalKnown: r.Total != "" && !l.settings.IgnoreTotal,
	}, true
}

func (l *Live) isOtherQuery(call netcapture.Call) bool {
	return len(l.plan.OtherQueries) > 0 && slices.Contains(l.plan.OtherQueries, infer.QueryOf(infer.Request(call)))
}

// putAside keeps the answer to another query out of the records.
func (l *Live) putAside(contents recipe.Contents) {
	if l.ReadsCards() {
		l.takeObjects(contents) // an object counts only if a card of the list has its key
	} else {
		l.setAside = append(l.setAside, contents)
	}
}

// takeBackIfShort takes the answers that were set aside after all, once the list has more cards than records.
// Discovery has seen only the start of the list, and a page may draw a second query's records at its end.
func (l *Live) takeBackIfShort() {
	if l.shown <= len(l.known) {
		return
	}
	for _, contents := range l.setAside {
		l.takeObjects(contents)
	}
	l.setAside = nil
}

// takeObjects keeps an answer's objects, and reports whether they are the list's.
func (l *Live) takeObjects(contents recipe.Contents) bool {
	if l.plan.Join != nil {
		records, _ := l.plan.Join.Identify(contents.Records, contents.Form)
		for _, r := range records {
			l.objects[r.Key] = r.Fields
		}
		return true
	}
	records, keyed, err := l.reader.Read(contents.Raws(), time.Now())
	if err != nil {
		l.readErr = cmp.Or(l.readErr, err)
		return false
	}
	// One address may serve other things too, which lack the list's key. A key that the profile names may be patchy.
	hasKeys := record.NearlyAll(keyed, len(records)) || keyed > 0 && l.settings.Rules.HasKey()
	if len(records) > 0 && !hasKeys {
		return false
	}
	l.addNew(records)
	return true
}

func (l *Live) addNew(records []record.Record) {
	for _, r := range records {
		if id := r.Identity(); !l.known[id] {
			id.Key = strings.Clone(id.Key) // or the map would keep the whole answer in memory
			l.known[id] = true
			l.move.NewRecords++
			l.add(r)
		}
	}
}

func (l *Live) add(r record.Record) {
	r.SteadyHash = 0 // a page draws its cards in stages, so changed details are no sign of a different record
	l.move.Records = append(l.move.Records, r)
}

// Close closes the tab.
func (l *Live) Close() {
	if l.screen != nil {
		l.screen.Close()
		l.screen = nil
	}
}
