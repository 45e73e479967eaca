package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// A waySearch tries the guesses at how an API's own address goes on, and lets their effect decide.
type waySearch struct {
	*trial
	direct *infer.Direct
	first  []string // the records that the address itself brings

	strayed string   // a counter that brought other records, and could not be shown to skip none
	restart *restart // set if the search should start again from another request
}

// An outcome is what a guess at the second batch has shown.
type outcome int

const (
	noEffect outcome = iota // the API ignored or refused the guess, or took it for something else
	endsHere                // the API understood it, and has no more records
	goesOn
)

// A way is a recipe, and what is known of it.
type way struct {
	recipe     recipe.Recipe
	outcome    outcome
	second     answer // if the list goes on
	signOfMore string // why the list seems to have records that the recipe does not lead to, or ""
}

// find returns the first guess that brings a second batch. If none does, the way reads the first batch alone.
func (s *waySearch) find(ctx context.Context) (way, error) {
	s.midway = s.direct.HasPrevious()
	guesses, hasEnded := s.direct.Guesses(), false
	for i, guess := range guesses {
		tried, err := s.try(ctx, guess)
		switch {
		case err != nil:
			return way{}, err
		case tried.outcome == goesOn:
			return tried, nil
		case tried.outcome == endsHere && len(guess.Counters) > 0:
			return s.onlyFirstBatch(true), nil
		}
		// A cursor in a wrong parameter may act as a filter that nothing passes, so only the likeliest guess is believed.
		hasEnded = hasEnded || tried.outcome == endsHere && i == 0
	}
	if len(guesses) > 0 && followsAddress(guesses[0]) {
		return way{recipe: guesses[0]}, nil // the drain loop knows best what a next address that fails or leads back means
	}
	return s.onlyFirstBatch(hasEnded), nil
}

func followsAddress(r recipe.Recipe) bool { return len(r.Carried) == 1 && r.Carried[0].At == leaf.URL }

// onlyFirstBatch returns the way that asks for nothing more. The recipe's flag and total still check the result.
func (s *waySearch) onlyFirstBatch(hasEnded bool) way {
	w := way{recipe: s.direct.Recipe, outcome: endsHere}
	if !hasEnded {
		w.outcome = noEffect
		w.signOfMore = s.direct.SignOfMore()
	}
	if w.signOfMore == "" && !hasEnded && s.strayed != "" {
		w.signOfMore = fmt.Sprintf("%s brings other records", s.strayed)
	}
	return w
}

func (s *waySearch) try(ctx context.Context, guess recipe.Recipe) (way, error) {
	switch {
	case len(guess.Counters) == 0:
		return s.tryCarry(ctx, guess)
	case guess.Counters[0].By == recipe.ByOffset && len(s.first) > 1:
		return s.tryOffset(ctx, guess)
	}
	return s.tryPages(ctx, guess) // with one record to a batch, an offset counts as pages do
}

// errNoAnswer stands for any refusal of a guess.
var errNoAnswer = errors.New("the guess was turned down")

// ask sends a guess. An error other than errNoAnswer ends the search, since the guess may be the right one.
func (s *waySearch) ask(ctx context.Context, r recipe.Recipe, at recipe.Position) (answer, error) {
	got, err := s.send(ctx, r, at)
	isBrokenLink := err != nil && followsAddress(r) && !drain.InterruptsRun(ctx, err)
	if turnedDown(err) || cause.Of(err) == cause.Robots || isBrokenLink {
		return answer{}, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	if err == nil && slices.Equal(got.Records, s.first) {
		s.direct.NoteRepeat(got.response)
	}
	return got, err
}

// unlessRefused returns the error of [waySearch.ask] if it ends the search, and else nil.
func unlessRefused(err error) error {
	if errors.Is(err, errNoAnswer) {
		return nil
	}
	return err
}

// tryCarry follows a next address or a cursor.
func (s *waySearch) tryCarry(ctx context.Context, r recipe.Recipe) (way, error) {
	first, err := r.Read(recipe.Position{}, s.direct.Calls[0].Answer.Response)
	if err != nil || first.Next == nil {
		return way{}, nil
	}
	second, err := s.ask(ctx, r, *first.Next)
	if err != nil {
		return way{}, unlessRefused(err)
	}
	// An API that filters after it has paged may send an empty batch with a new cursor.
	handsOn := second.Next != nil && second.Claim != recipe.NoMore && !slices.Equal(second.Next.Carried, first.Next.Carried)
	switch {
	case len(second.Records) == 0 && !handsOn:
		return way{outcome: endsHere}, nil
	case len(second.Records) > 0 && !s.followsFirst(second.Records):
		return way{}, nil
	}
	request, _ := r.Ask(second.at, nil) // it has been sent, so this cannot fail
	s.midway = s.midway || s.direct.StartsAtCursor(request)
	return way{recipe: r, outcome: goesOn, second: second}, nil
}

// askCounter asks for the batch at which the recipe's counter has a value.
func (s *waySearch) askCounter(ctx context.Context, r recipe.Recipe, value int64) (answer, error) {
	return s.ask(ctx, startingAt(r, value), recipe.Position{})
}

func startingAt(r recipe.Recipe, value int64) recipe.Recipe {
	r = r.Clone()
	r.Counters[0].Start = value
	return r
}

// tryPages proves a counter of pages: one number must bring the first batch, and the next number what follows it.
func (s *waySearch) tryPages(ctx context.Context, r recipe.Recipe) (way, error) {
	counter := r.Counters[0]
	second, err := s.askCounter(ctx, r, counter.Start+1)
	if len(second.Records) > 0 && len(second.Records) < len(s.first) && !s.followsFirst(second.Records) {
		return way{}, s.trySmallerPages(ctx, r, second.Records)
	}
	isPastEnd := cause.Of(err) == cause.NotFound
	if err != nil && !isPastEnd || s.isFirst(second.Records) {
		return way{}, unlessRefused(err)
	}
	s.noteStray(counter, second.Records)
	if _, isInAddress := leaf.Index(leaf.Of(r.Request))[counter.At]; isInAddress {
		return s.withSecond(r, second), s.checkEarlierPage(ctx, r)
	}
	atStart, err := s.askCounter(ctx, r, counter.Start)
	if err != nil || s.isFirst(atStart.Records) {
		return s.afterFirstPage(r, atStart, second), unlessRefused(err)
	}
	// The pages may count from 0, and then page 1 was the second batch.
	atZero, err := s.askCounter(ctx, r, counter.Start-1)
	return s.afterFirstPage(startingAt(r, counter.Start-1), atZero, atStart), unlessRefused(err)
}

// afterFirstPage returns the way for a counter whose first two pages have been asked for. Some APIs send larger batches
// once a page is named, and then records lie between the address's own batch and the second page.
func (s *waySearch) afterFirstPage(r recipe.Recipe, first, second answer) way {
	if len(first.Records) > len(s.first) {
		s.strayed = cmp.Or(s.strayed, r.Counters[0].At)
		return way{}
	}
	return s.withSecondIf(s.isFirst(first.Records), r, second)
}

// checkEarlierPage notes whether the page number in the address has a page before it, as 1 has where pages count from 0.
func (s *waySearch) checkEarlierPage(ctx context.Context, r recipe.Recipe) error {
	number := r.Counters[0].Start
	if s.midway = s.midway || number > 1; s.midway || number < 1 {
		return nil
	}
	earlier, err := s.askCounter(ctx, r, 0)
	s.midway = s.followsFirst(earlier.Records)
	return unlessRefused(err)
}

// tryOffset proves a counter of records. The parameter might count pages or be a filter, and would then skip records.
// So it must also bring the first batch's last record, when it is set just short of the second batch.
func (s *waySearch) tryOffset(ctx context.Context, r recipe.Recipe) (way, error) {
	counter, size := r.Counters[0], int64(len(s.first))
	second, err := s.askCounter(ctx, r, counter.Start+size)
	if err != nil && cause.Of(err) != cause.NotFound || s.isFirst(second.Records) {
		return way{}, unlessRefused(err)
	}
	s.noteStray(counter, second.Records)
	overlap, err := s.askCounter(ctx, r, counter.Start+size-1)
	if err != nil {
		return way{}, unlessRefused(err)
	}
	firstIDs, _ := s.identify(s.first)
	overlapIDs, _ := s.identify(overlap.Records)
	beginsAt := int64(slices.Index(firstIDs, cmp.Or(overlapIDs...)))
	roundsDownToPage := s.isFirst(overlap.Records)
	switch {
	case beginsAt == size-1 || roundsDownToPage && size > 2:
		s.midway = s.midway || counter.Start > 1
		return s.withSecond(r, second), nil
	case beginsAt == size-2 && counter.Start == 0: // the records count from 1
		second, err = s.askCounter(ctx, r, 1+size)
		return s.withSecondIf(err == nil, startingAt(r, 1), second), unlessRefused(err)
	}
	if _, isInAddress := leaf.Index(leaf.Of(r.Request))[counter.At]; isInAddress || beginsAt >= 0 {
		return way{}, nil
	}
	byPages := startingAt(r, 1)
	byPages.Counters[0].By = recipe.ByPage
	if w, err := s.tryPages(ctx, byPages); err != nil || w.outcome == goesOn {
		return w, err
	}
	return way{}, nil // empty answers prove no end here, since a filter would give them too
}

func (s *waySearch) withSecondIf(isProved bool, r recipe.Recipe, second answer) way {
	if !isProved {
		return way{}
	}
	return s.withSecond(r, second)
}

// withSecond returns the way for a counter that the API is known to heed, and the second batch that it brought.
func (s *waySearch) withSecond(r recipe.Recipe, second answer) way {
	switch {
	case len(second.Records) == 0:
		return way{outcome: endsHere}
	case !s.followsFirst(second.Records):
		return way{}
	}
	second.at = recipe.Position{Batch: 1, Offset: len(s.first)}
	return way{recipe: r, outcome: goesOn, second: second}
}

func (s *waySearch) noteStray(counter recipe.Counter, records []string) {
	if s.strayed == "" && s.followsFirst(records) {
		s.strayed = counter.At
	}
}

// isFirst reports whether the records are those of the first batch.
func (s *waySearch) isFirst(records []string) bool {
	return s.compare(records, s.first) != otherRecords
}

// followsFirst reports whether the records are others than those of the first batch. One may be in both, as the one
// that a cursor names or a pinned one, and a few more on a busy list.
func (s *waySearch) followsFirst(records []string) bool {
	firstIDs, _ := s.identify(s.first)
	inFirst := make(map[record.Identity]bool, len(firstIDs))
	for _, id := range firstIDs {
		inFirst[id] = true
	}
	ids, _ := s.identify(records)
	fresh := len(slices.DeleteFunc(ids, func(id record.Identity) bool { return inFirst[id] }))
	return fresh > 0 && (fresh >= len(records)-1 || record.NearlyAll(fresh, len(records)))
}
