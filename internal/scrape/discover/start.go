package discover

import (
	"cmp"
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A start is a recipe that begins as near to the list's first record as the API allows.
type start struct {
	recipe  recipe.Recipe
	first   []string     // the records of its first batch
	records []record.Raw // before that, from the page's own calls
	cards   []string     // before those, which only the page has
}

// rewind finds the way to the first batch, which often came with the HTML.
func (t *trial) rewind(ctx context.Context) (start, error) {
	feed := t.feed
	anchored := start{recipe: feed.Recipe, first: feed.Calls[feed.Anchor].Answer.Records, cards: feed.Head}
	for _, call := range feed.Calls[:feed.Anchor] {
		anchored.records = append(anchored.records, call.Answer.Raws()...)
	}
	if len(feed.Head)*5 < len(anchored.first) && feed.Anchor == 0 {
		return anchored, nil // so few cards are no batch
	}
	for _, r := range feed.Rewinds {
		first, all, err := t.walk(ctx, r, len(anchored.cards)+len(anchored.records))
		if err != nil && !turnedDown(err) {
			return start{}, err
		}
		missing := feed.Missing(all)
		if len(all) > 0 && len(missing)*2 <= len(feed.Head) && (len(anchored.records) == 0 || t.compare(all, textsOf(anchored.records, feed.Form)) != differs) {
			return start{recipe: r, first: first, cards: missing}, nil
		}
	}
	t.note("the API does not give the first batch; it is taken from the page")
	return anchored, nil
}

// walk reads a recipe from its start until it has brought so many records.
func (t *trial) walk(ctx context.Context, r recipe.Recipe, count int) (first, all []string, err error) {
	for at := (&recipe.Position{}); at != nil && len(all) < count; {
		batch, keepFor, err := t.send(ctx, r, *at)
		if err != nil || len(batch.Records) == 0 {
			return first, all, err
		}
		keepFor(r)
		if at.Batch == 0 {
			first = batch.Records
		}
		all = append(all, batch.Records...)
		at = batch.Next
	}
	return first, all, nil
}

// head returns the records that come before the recipe's first batch, and a scheme that can give them keys.
func (t *trial) head(s start, cards []record.Raw) (scheme record.Scheme, head []record.Raw, err error) {
	fewCards := len(cards)*5 < len(s.first)
	scheme, err = t.scheme(t.feed.Raws(), t.samples, t.feed.Bindings, false)
	if err == nil && !fewCards && !t.fits(scheme, cards, nil) {
		if scheme, err = t.scheme(t.feed.Raws(), t.samples, t.feed.Bindings, true); err == nil && !t.fits(scheme, cards, nil) {
			err = object("the first batch is only on the page, and its cards cannot be matched with the API's records")
		}
	}
	if err != nil {
		return scheme, nil, err
	}
	for _, card := range cards {
		if t.fits(scheme, []record.Raw{card}, nil) {
			head = append(head, card)
		} else {
			t.note("a card above the list is not like the others, and is left out: %.80s", card.Card)
		}
	}
	return scheme, append(head, s.records...), nil
}

// The sizes to ask for. At a request a second, larger batches are the largest gain there is, for the site too.
var sizes = []int{200, 100, 50}

// enlarge asks for larger batches, and goes by what the server really returns. It also tells how many records the
// first batch of the result has.
func (t *trial) enlarge(ctx context.Context, s start) (_ recipe.Recipe, returned int, err error) {
	// The first request keeps its own text, so it could not show whether a size in that text works.
	places := slices.DeleteFunc(slices.Clone(t.feed.Sizes), s.recipe.FixedAtFirst)
	places = places[:min(len(places), 2)]
	if slices.ContainsFunc(s.recipe.Counters, func(c recipe.Counter) bool { return c.By == recipe.ByEnd }) {
		places = []string{cmp.Or(places...)} // the end of a range is a size in itself
	}
	usual := s.recipe.Size.Value
	extra := max(0, len(s.first)-usual) // such as an advertisement in every batch
	for _, place := range places {
		for _, size := range sizes {
			if size <= usual {
				break
			}
			r := s.recipe.Clone()
			r.Size = recipe.Size{At: place, Value: size}
			batch, keepFor, err := t.send(ctx, r, recipe.Position{})
			switch {
			case turnedDown(err):
				continue
			case err != nil:
				return r, 0, err
			case len(batch.Records) <= len(s.first) && t.compare(batch.Records, s.first) != differs && len(batch.Records) < size:
				continue // above its limit, a server may fall back on its default
			case len(batch.Records) > len(s.first) && t.compare(batch.Records[:len(s.first)], s.first) != differs:
				// A server that caps the size may still count pages by the size asked for, and so skip records.
				r.Size.Value = min(size, len(batch.Records)-extra)
				if r.Size.Value == size || batch.Claim == recipe.NoMore {
					keepFor(r)
				}
				t.note("asking for %d records a call in place of %d", r.Size.Value, usual)
				return r, len(batch.Records), nil
			}
			break // the leaf is no size
		}
	}
	return s.recipe, len(s.first), nil
}
