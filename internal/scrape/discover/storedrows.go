package discover

import (
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// Without a profile's fields, a row that is made of a card has other columns and values than one that is made of an
// API's object. So a site whose rows were stored from its cards keeps them, also where its objects can be read.

var errStoredAsCards = objectionf("the stored rows were read from the cards, and the site's data has other columns; %s takes those", hint.ModeAPI)

// hasRowsOfCards reports whether the list's stored rows were made of its cards, and the user has not asked for its API.
func (f *Finder) hasRowsOfCards() bool {
	return f.Stored != nil && f.Stored.ReadsCards() && !f.Rules.HasFields() && f.Mode != source.API
}

// hasRowsOfBrowser reports whether the browser has read those cards. It still can, whichever cheaper way is found.
// A list whose cards came by plain HTTP, and which now has a feed of plain JSON, has been rebuilt and follows the site.
func (f *Finder) hasRowsOfBrowser() bool {
	return f.hasRowsOfCards() && f.Stored.Mode == source.Browser
}

// mustKeepCards reports whether reading the feed's objects would change the rows that a site has stored from its cards.
func (f *Finder) mustKeepCards(feed *infer.Feed) bool {
	if !f.hasRowsOfCards() || feed == nil || feed.Form != record.JSON {
		return false
	}
	return f.hasRowsOfBrowser() || payload.EncodingAt(feed.Recipe.Records, feed.Calls[0].Answer.Response) != ""
}

// mustKeepHeadOfCards is the same for the rows of a first batch that the API does not give.
func (f *Finder) mustKeepHeadOfCards() bool { return f.Stored != nil && !f.Stored.HeadInScripts }
