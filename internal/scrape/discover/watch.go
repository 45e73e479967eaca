package discover

import (
	"context"
	"errors"
	"io"
	"regexp"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// watched is what moving a list on a few times has shown.
type watched struct {
	infer.Evidence
	raws     map[string]record.Raw // the cards, by their fields
	feed     *infer.Feed
	latest   message.Request // the feed's last request, with the newest cookies
	plan     source.Plan     // set if the HTML turned out to hold the list after all
	ended    bool            // the list has no more cards
	doubtful bool            // something failed on the way
}

const (
	// Two changes of a leaf show a pattern; one may be chance.
	enoughCalls = 3
	mostMoves   = 400
	mostCards   = 3000
)

func (w *watched) note(sight source.Sight) {
	for _, card := range sight.Cards {
		w.Cards = append(w.Cards, card.Card)
		w.raws[card.Card] = card
	}
	w.Calls = append(w.Calls, sight.Calls...)
}

// rawsOf returns the cards that have these fields.
func (w *watched) rawsOf(cards []string) (raws []record.Raw) {
	for _, fields := range cards {
		raws = append(raws, w.raws[fields])
	}
	return raws
}

// samples pairs the cards with these objects, as far as a plan has room for them.
func (w *watched) samples(objects []string) *transform.Samples {
	samples, room := &transform.Samples{Address: w.Address, Seen: time.Now()}, 1<<20
	for _, pair := range infer.Pairs(w.Cards, objects) {
		raw := w.raws[pair.Card]
		room -= len(raw.HTML) + len(pair.JSON)
		if room < 0 {
			break
		}
		raw.JSON = pair.JSON
		samples.Pairs = append(samples.Pairs, raw)
	}
	return samples
}

// feedSamples is samples for the feed's records, or nil if they are no objects.
func (w *watched) feedSamples() *transform.Samples {
	if w.feed == nil || w.feed.Form != record.JSON {
		return nil
	}
	return w.samples(w.feed.Records())
}

// covered reports whether the feed accounts for the cards after its head. A few may be advertisements.
func (w *watched) covered() bool {
	return w.feed != nil && w.feed.Covered*10 >= (len(w.Cards)-len(w.feed.Head))*8
}

// watch moves the list on until its calls have shown what they can.
func (f *Finder) watch(ctx context.Context, served *Served) (*watched, error) {
	screen, err := f.Visit.Open(ctx, cards.Layout{Card: f.Card}, source.Feed{})
	if err != nil {
		return nil, err
	}
	defer screen.Close()
	w, err := f.move(ctx, screen, served)
	if err == nil && w.feed != nil {
		w.latest, err = screen.WithCookies(ctx, w.feed.Recipe.Request)
	}
	return w, err
}

func (f *Finder) move(ctx context.Context, screen *source.Screen, served *Served) (*watched, error) {
	w := &watched{raws: map[string]record.Raw{}}
	calledMoves := 0 // moves that brought cards after a call
	for moves := 0; moves < mostMoves && len(w.Cards) < mostCards; moves++ {
		calls := len(w.Calls)
		err := screen.Next(ctx, func(sight source.Sight) bool {
			w.note(sight)
			return false
		})
		w.Address, w.Layout, w.Total = screen.Address, screen.Layout, screen.Extent.Records
		if errors.Is(err, io.EOF) && moves <= 1 && f.Card == "" {
			if switched, err := screen.Reconsider(ctx); err != nil {
				return nil, err
			} else if switched {
				w.Cards, moves = nil, 1
				continue
			}
		}
		if len(w.Cards) == 0 {
			return nil, errors.Join(ctx.Err(), source.NoList(f.Visit.Address, screen.Layout.Card, w.Calls))
		}
		if len(w.Calls) > calls {
			calledMoves++
		}
		if len(w.Calls) > calls || err != nil || moves%10 == 2 {
			w.feed = infer.Best(w.Evidence)
		}
		switch kind := cause.Of(err); {
		case errors.Is(err, io.EOF):
			w.ended = true
			return w, f.servedAfterAll(ctx, w, served)
		case kind == cause.Machine || kind == cause.Browser || ctx.Err() != nil:
			return nil, errors.Join(ctx.Err(), err)
		case err != nil:
			w.doubtful = true
			return w, nil
		case moves == 0:
			if err := f.servedAfterAll(ctx, w, served); err != nil || w.plan.Mode != "" {
				return w, err
			}
		case w.enough(calledMoves):
			w.feed = infer.Best(w.Evidence)
			return w, nil
		}
	}
	w.feed = infer.Best(w.Evidence)
	return w, nil
}

// enough reports whether more moves would tell nothing new.
func (w *watched) enough(calledMoves int) bool {
	if w.feed == nil || !w.covered() || w.onlyDocument() {
		return calledMoves > enoughCalls && len(w.Cards) >= 30 || calledMoves > 3*enoughCalls
	}
	// The first call may lack its position, and then it takes one more to show a pattern.
	return len(w.feed.Calls) > enoughCalls || len(w.feed.Calls) == enoughCalls && w.feed.Recipe.Paged() || w.allAtOnce()
}

func (w *watched) onlyDocument() bool {
	return len(w.feed.Calls) == 1 && w.feed.Calls[0].Kind == netcapture.Document
}

// allAtOnce reports whether one answer plainly holds the whole list, of which the page shows a little at a time.
// A round number of records may be a large first batch, and only going to its end can tell.
func (w *watched) allAtOnce() bool {
	if len(w.feed.Calls) != 1 {
		return false
	}
	r, call := w.feed.Recipe, w.feed.Calls[0]
	count := len(call.Answer.Records)
	batch, err := r.Read(recipe.Position{}, call.Answer.Response)
	if err != nil || batch.Claim != recipe.NoMore || count < 2*len(w.Cards) || count < 100 {
		return false
	}
	if total := max(batch.Extent.Records, w.Total); total > 0 {
		return total == count
	}
	return count%10 != 0 && count%8 != 0 && count%25 != 0 && call.Request.Body == "" && !numberInQuery.MatchString(call.URL)
}

// servedAfterAll sets the plan if the cards come from the page's own HTML, as JSON that a script draws or as a list
// that does not grow.
func (f *Finder) servedAfterAll(ctx context.Context, w *watched, served *Served) error {
	if served == nil || f.Mode != source.Auto || w.feed == nil || !w.onlyDocument() || w.feed.Calls[0].URL != served.URL ||
		len(w.feed.Head) > 0 || w.feed.Covered < len(w.Cards) || w.feed.Form == record.Card && !w.ended {
		return nil
	}
	plan, moves, err := f.chain(ctx, served, w.feed.Recipe.Reading, w.feedSamples())
	if moves || w.ended {
		w.plan = plan
	}
	return err
}

var numberInQuery = regexp.MustCompile(`[?&][^=&]*=\d{1,6}(&|$)`)
