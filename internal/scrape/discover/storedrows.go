package discover

import (
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// Without a profile's fields, a row that is made of a card has other columns and values than one that is made of an
// API's object. The first release read only plain JSON, and took the cards of every other site. Those sites keep their rows.

var errStoredAsCards = objectionf("the stored rows were read from the cards, and the site's data has other columns; --mode api takes those")

// mustKeepCards reports whether reading the feed's objects would change the rows that a site has stored from its cards.
func (f *Finder) mustKeepCards(feed *infer.Feed) bool {
	hasRowsOfCards := f.Stored != nil && f.Stored.ReadsCards() && !f.Rules.HasFields()
	if !hasRowsOfCards || f.Mode == source.API || feed == nil || feed.Form != record.JSON {
		return false
	}
	return payload.EncodingAt(feed.Recipe.Records, feed.Calls[0].Answer.Response) != "" || f.wouldLoseKeys(feed)
}

// wouldLoseKeys reports whether a list that the browser has read has keys that the feed's objects cannot give,
// as when a key holds a name for which the objects have only a code.
func (f *Finder) wouldLoseKeys(feed *infer.Feed) bool {
	stored := f.Stored.Scheme
	stored.Bindings = feed.Bindings
	return f.Stored.Mode == source.Browser && stored.Form == record.Card && !stored.Fits(feed.Records(), record.JSON)
}

// mustKeepHeadOfCards is the same for the rows of a first batch that the API does not give.
func (f *Finder) mustKeepHeadOfCards() bool { return f.Stored != nil && !f.Stored.HeadInScripts }
