package survey

import (
	"net/http"
	"regexp"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Watched is a list that was moved on in Chrome, matched with the page's calls.
type Watched struct {
	Trace
	Address string // of the list
	Calls   []netcapture.Call
	Feed    *infer.Feed // the call that brings the list's records; nil if none does
}

// Watched returns the list that was moved, or nil. Matching cards with calls is slow, so the feed is kept until
// the snapshot has new cards or calls.
func (s *Snapshot) Watched() *Watched {
	if s.Trace == nil {
		return nil
	}
	w := &Watched{Trace: *s.Trace, Address: s.Address, Calls: s.Calls}
	if last := s.watched; last != nil && len(last.Cards) == len(w.Cards) && len(last.Calls) == len(w.Calls) {
		w.Feed = last.Feed
	} else {
		w.Feed = infer.Best(infer.Evidence{Address: w.Frame, Calls: w.Calls, Layout: w.Layout, Cards: w.cardFields(), Total: w.Total})
	}
	s.watched = w
	return w
}

func (w *Watched) cardFields() []string {
	fields := make([]string, len(w.Cards))
	for i, card := range w.Cards {
		fields[i] = card.Card
	}
	return fields
}

// CardsWith returns the cards that have these fields, as package infer names cards.
func (w *Watched) CardsWith(fields []string) (found []record.Raw) {
	byFields := make(map[string]record.Raw, len(w.Cards))
	for _, card := range w.Cards {
		byFields[card.Card] = card
	}
	for _, each := range fields {
		found = append(found, byFields[each])
	}
	return found
}

// maxSampleBytes bounds the samples, which are stored with the plan.
const maxSampleBytes = 1 << 20

// Samples pairs the cards with the API's objects that they show.
func (w *Watched) Samples(objects []string) *transform.Samples {
	pairs := infer.Pairs(w.cardFields(), objects)
	paired := make([]string, len(pairs))
	for i, pair := range pairs {
		paired[i] = pair.Card
	}
	samples, size := &transform.Samples{Address: w.Frame, List: w.Address, Seen: time.Now()}, 0
	for i, card := range w.CardsWith(paired) {
		card.JSON = pairs[i].JSON
		size += len(card.HTML) + len(card.JSON)
		if size > maxSampleBytes {
			break
		}
		samples.Pairs = append(samples.Pairs, card)
	}
	samples.FindLookups(w.Answers())
	return samples
}

// Answers returns the data that the page's calls have brought.
func (w *Watched) Answers() (answers []bind.Answer) {
	for _, call := range w.Calls {
		if call.Failure != "" || call.Status != http.StatusOK {
			continue
		}
		if data, err := payload.Decode(infer.Response(call)); err == nil {
			answers = append(answers, bind.Answer{Endpoint: infer.Endpoint(call), Data: data})
		}
	}
	return answers
}

// FeedSamples is [Watched.Samples] for the feed's records. It is nil if those are cards and not objects.
func (w *Watched) FeedSamples() *transform.Samples {
	if w.Feed == nil || w.Feed.Form != record.JSON {
		return nil
	}
	return w.Samples(w.Feed.Records())
}

// FeedCoversCards reports whether the feed accounts for the cards, from its first one on. A few may be advertisements.
func (w *Watched) FeedCoversCards() bool {
	return w.Feed != nil && record.NearlyAll(w.Feed.Covered, len(w.Cards)-len(w.Feed.Head))
}

// FeedIsPage reports whether the only answer with the list's records is the page's own HTML.
func (w *Watched) FeedIsPage() bool {
	return w.Feed != nil && len(w.Feed.Calls) == 1 && w.Feed.Calls[0].Kind == netcapture.Document
}

// MaxCards is how many cards discovery scrolls through at most. Chrome takes a minute or more to draw that many.
const MaxCards = 3000

var numberInQuery = regexp.MustCompile(`[?&][^=&]*=\d{1,6}(&|$)`)

// OneAnswerHoldsAll reports whether a single answer is the whole list, of which the page shows a little at a time.
//
// Such an answer may as well be a large first batch. Where the site states a total, that decides. Without one,
// the way to know is to scroll to the answer's last record and see whether the page calls again. Only for an answer
// that is too long for that is it enough that the request has no place for a page size or a position.
func (w *Watched) OneAnswerHoldsAll() bool {
	if w.Feed == nil || len(w.Feed.Calls) != 1 {
		return false
	}
	call := w.Feed.Calls[0]
	count := len(call.Answer.Records)
	batch, err := w.Feed.Recipe.Read(recipe.Position{}, call.Answer.Response)
	if err != nil || batch.Claim != recipe.NoMore || count <= len(w.Cards) {
		return false
	}
	if total := max(batch.Extent.Records, w.Total); total > 0 {
		return total == count
	}
	return count > MaxCards && call.Request.Body == "" && !numberInQuery.MatchString(call.URL)
}
