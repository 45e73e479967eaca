package drain

import (
	"context"
	"errors"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A modelPage reports as [source.Live] does: it only goes forward, and sends each record once.
// Each move makes one call to the model site.
type modelPage struct {
	site    *modelSite
	known   map[int]bool
	at      int
	ended   bool // the site has said that there is no more
	idle    int  // moves in a row with no new card
	redraws int
}

// A browser gives up on a list after so many moves in a row that show no new card.
const maxIdleMoves = 6

func (p *modelPage) Load(context.Context) (source.Batch, error) {
	*p = modelPage{site: p.site, known: map[int]bool{}}
	p.site.browsed = true
	return source.Batch{}, nil
}

func (p *modelPage) Move(_ context.Context, isLast func(source.FeedAnswer) bool) (move source.Move, _ error) {
	switch {
	case p.known == nil:
		return move, errors.New("a page was moved before it was loaded")
	case p.redraws > 2*maxRedraws:
		return move, errors.New("a page that only redraws is moved for ever")
	case p.ended && p.site.redraws:
		p.redraws++
		return source.Move{NewCards: 1}, nil
	case p.ended, p.idle == maxIdleMoves, p.site.stalls && p.at > 0:
		return source.Move{Exhausted: true}, nil
	}
	r, err := p.call()
	if err != nil {
		return move, err
	}
	isFeed := !p.site.changesFeed || p.at == 0
	for _, slot := range r.slots {
		if p.known[slot.id] {
			continue
		}
		p.known[slot.id] = true
		move.NewCards++
		if isFeed {
			move.Records = append(move.Records, titled(slot.id)...)
		}
	}
	if isFeed {
		isLast(p.answer(r))
	}
	if !r.more && p.site.answersLate {
		isLast(p.answer(reply{more: true}))
	}
	p.at, p.ended, move.NewRecords = r.next, !r.more, len(move.Records)
	p.idle++
	if move.NewCards > 0 {
		p.idle = 0
	}
	return move, nil
}

func (p *modelPage) answer(r reply) source.FeedAnswer {
	answer := source.FeedAnswer{Claim: recipe.More, Total: r.total, PagingKnown: !p.site.changesFeed}
	switch {
	case !r.more:
		answer.Claim = recipe.NoMore
	case p.site.stalls:
		answer.Claim, answer.Full = recipe.Cursor, true
	}
	return answer
}

// call is the page's own call, which it repeats when the list is moved again after a failure.
func (p *modelPage) call() (reply, error) {
	for tries := 1; ; tries++ {
		p.site.session = 0
		r := p.site.serve(modelRequest{p.at, p.site.process})
		switch {
		case !r.failed() && !r.glitch:
			return r, nil
		case tries < source.Tries:
		case r.status != 0:
			return r, p.site.write(r).Err()
		default:
			return r, p.site.write(r).NotTheList("in a call of the page")
		}
	}
}

func (p *modelPage) ReadsCards() bool             { return p.site.redraws }
func (p *modelPage) Idle() bool                   { return true }
func (p *modelPage) KeepEvidence(context.Context) {}
func (p *modelPage) Close()                       {}
