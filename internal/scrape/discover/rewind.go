package discover

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/netcapture"
)

// A start is a recipe that begins as near to the list's first record as the API allows.
type start struct {
	recipe    recipe.Recipe
	first     []string     // the records of its first batch
	records   []record.Raw // those before that batch, from the page's own scripts and calls
	cards     []string     // those before the calls, which only the page has
	inScripts bool         // the records begin with those from the scripts
}

// The cards that the page shows before the feed's first record are either a batch that came with the HTML, or strays
// such as a banner.
const (
	minShareOfBatch = 0.2 // with less than this share of a batch's size, they are strays
	minShareRewound = 0.5 // a rewound recipe must bring this share of them; the others are strays
)

func areStrays(cards, batchSize int) bool { return float64(cards) < minShareOfBatch*float64(batchSize) }

// rewind finds the way to ask for the first batch, which often came with the HTML and not by a call.
func (t *trial) rewind(ctx context.Context, calls []netcapture.Call) (start, error) {
	feed := t.feed
	asSeen := start{recipe: feed.Recipe, first: feed.Calls[feed.Anchor].Answer.Records, cards: feed.Head}
	for _, call := range feed.Calls[:feed.Anchor] {
		asSeen.records = append(asSeen.records, call.Answer.Raws()...)
	}
	if feed.Anchor == 0 && areStrays(len(feed.Head), len(asSeen.first)) {
		return asSeen, nil
	}
	for _, r := range feed.Rewinds {
		first, all, err := t.readFromStart(ctx, r, len(asSeen.cards)+len(asSeen.records))
		if err != nil && !turnedDown(err) {
			return start{}, err
		}
		missing := feed.MissingFromHead(all)
		bringsCards := float64(len(feed.Head)-len(missing)) >= minShareRewound*float64(len(feed.Head))
		bringsRecords := len(asSeen.records) == 0 || t.compare(all, textsOf(asSeen.records, feed.Form)) != otherRecords
		if len(all) > 0 && bringsCards && bringsRecords {
			return start{recipe: r, first: first, cards: missing}, nil
		}
	}
	t.note("the API does not give the first batch; it is taken from the page")
	if !t.mustKeepHeadOfCards() {
		inScripts, cards := feed.HeadFromScripts(calls)
		asSeen.records, asSeen.cards = append(inScripts, asSeen.records...), cards
		asSeen.inScripts = len(inScripts) > 0
	}
	return asSeen, nil
}

// readFromStart reads a recipe until it has brought count records. It returns those of its first batch, and all.
func (t *trial) readFromStart(ctx context.Context, r recipe.Recipe, count int) (first, all []string, err error) {
	for at := (&recipe.Position{}); at != nil && len(all) < count; {
		got, err := t.send(ctx, r, *at)
		if err != nil || len(got.Records) == 0 {
			return first, all, err
		}
		t.keep(r, got)
		if at.Batch == 0 {
			first = got.Records
		}
		all = append(all, got.Records...)
		at = got.Next
	}
	return first, all, nil
}

// head returns the records that come before the recipe's first batch, and a scheme that gives them the same keys as
// the API's records. cards are those of the start.
func (t *trial) head(s start, cards []record.Raw) (scheme record.Scheme, head []record.Raw, err error) {
	scheme, err = t.scheme(t.feed.Raws(), t.samples, t.feed.Bindings, anyKey)
	if err == nil && !areStrays(len(cards), len(s.first)) && !t.fits(scheme, cards, nil) {
		scheme, err = t.scheme(t.feed.Raws(), t.samples, t.feed.Bindings, keyOnCards)
		if err == nil && !t.fits(scheme, cards, nil) {
			err = objectionf("the first batch is only on the page, and its cards cannot be matched with the API's records")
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
