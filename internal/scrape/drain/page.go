package drain

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A Page is a list that is shown in a browser. It only reports what each move brings; see [source.Live].
type Page interface {
	Load(context.Context) (source.Batch, error)
	Move(ctx context.Context, isLast func(source.FeedAnswer) bool) (source.Move, error)
	ReadsCards() bool
	Idle() bool
	KeepEvidence(context.Context)
	Close()
}

// FromPage returns the source that gathers a page's moves into batches, each of which has a new record or is the last.
func FromPage(page Page) Source { return &pageSource{Page: page} }

type pageSource struct {
	Page
	pagePass
}

// A pagePass is what is known about a page since it was loaded.
type pagePass struct {
	batch          source.Batch // that is being gathered
	batches        int
	cards, records int          // distinct ones
	claim          recipe.Claim // of the feed's latest answer, or NoMore if any answer said so
	claimIsCursor  bool         // that answer has only handed on a cursor
	failure        error        // returned after the records that came before it
}

const (
	// A page that keeps redrawing its cards with no new record, as with a clock on each card, has ended.
	maxRedraws = 100
	// The feed's answers must hold this share of the cards. The others may be adverts or placeholders.
	minRecordsPercent = 90
)

func (p *pageSource) Abilities() source.Abilities { return source.Abilities{SendsUpdates: true} }

func (p *pageSource) Skip(source.Position) source.Position { return source.Nowhere }

// Renew reports false, because the page keeps its own session.
func (p *pageSource) Renew(context.Context) (bool, error) { return false, nil }

// Next loads the page afresh at [source.Start]. At any other position it goes on from where the page is.
func (p *pageSource) Next(ctx context.Context, at source.Position) (source.Batch, error) {
	if at == source.Start {
		loaded, err := p.Load(ctx)
		if err != nil || loaded.ShowsEmpty {
			return loaded, err
		}
		p.pagePass = pagePass{batch: loaded}
	}
	if p.failure != nil {
		return source.Batch{}, p.failure
	}
	ended, err := p.gather(ctx)
	if ended && p.missedCards() {
		ended, err = false, cause.Shape.Errorf("%w: %d cards, and %d records", source.ErrUnread, p.cards, p.records)
	}
	if (ended || err != nil) && p.claim != recipe.NoMore {
		p.KeepEvidence(ctx) // the list may turn out incomplete, and by then the page is closed
	}
	batch := p.batch
	p.batch, batch.Fetched = source.Batch{}, time.Now()
	p.batches++
	outlivedByCursor := p.claimIsCursor && batch.ShowsEnd // a search id or a sync token is handed on for ever
	switch {
	case ended && p.claim == recipe.More && !outlivedByCursor:
		batch.Claim = recipe.More // with no next position, which the end rules take for stuck
	case ended:
		batch.Claim = recipe.NoMore
	case err != nil && (len(batch.Records) == 0 || ctx.Err() != nil):
		return source.Batch{}, err
	default:
		batch.Claim, batch.Next, p.failure = recipe.More, source.Position(strconv.Itoa(p.batches)), err
	}
	return batch, nil
}

// gather moves the page on until a new record has come, or the page has ended.
func (p *pageSource) gather(ctx context.Context) (ended bool, _ error) {
	for redraws := 0; ; redraws++ {
		move, err := p.Move(ctx, p.noteAnswer)
		p.cards, p.records = p.cards+move.NewCards, p.records+move.NewRecords
		p.batch.Records = append(p.batch.Records, move.Records...)
		if move.OffersMore && p.claim != recipe.NoMore { // the feed knows better than a button
			p.claim, p.claimIsCursor = recipe.More, false
		}
		p.batch.ShowsEnd = move.ShowsEnd
		p.batch.Adverts = append(p.batch.Adverts, move.Adverts...)
		p.batch.KeyClashes += move.KeyClashes
		switch {
		case err != nil:
			return false, err
		case move.Exhausted, p.feedHasEnded(), p.ReadsCards() && redraws > maxRedraws:
			return true, nil
		case move.NewRecords > 0:
			return false, nil
		}
	}
}

// noteAnswer notes an answer of the page's feed, and reports whether the feed has sent its last.
func (p *pageSource) noteAnswer(answer source.FeedAnswer) (last bool) {
	p.batch.Extent.Records = cmp.Or(answer.Total, p.batch.Extent.Records)
	if p.claim != recipe.NoMore { // answers come in any order, so an earlier batch may follow the last
		p.claim, p.claimIsCursor = claimOf(answer), answer.Claim == recipe.Cursor
	}
	p.batch.Hints.FacetSum = cmp.Or(p.batch.Hints.FacetSum, answer.Hints.FacetSum)
	if !p.ReadsCards() {
		p.batch.Hints.LeftOut += answer.Hints.LeftOut
		p.batch.Hints.Failed += answer.Hints.Failed
	}
	return p.claim == recipe.NoMore
}

// claimOf returns how firmly an answer says that the page has more to show.
func claimOf(answer source.FeedAnswer) recipe.Claim {
	switch {
	case !answer.PagingKnown:
		return recipe.Unsaid
	case answer.Claim == recipe.Cursor && answer.Full && !answer.TotalKnown:
		return recipe.More // nothing else would show that the page has stopped short
	}
	return answer.Claim
}

// feedHasEnded reports whether every record has come. Where cards are read, those of the last answer may be undrawn.
func (p *pageSource) feedHasEnded() bool {
	return !p.ReadsCards() && p.claim == recipe.NoMore && p.Idle()
}

// missedCards reports whether the page has shown cards that came some other way than by the feed that was read.
func (p *pageSource) missedCards() bool {
	return !p.ReadsCards() && 100*p.records < minRecordsPercent*p.cards
}
