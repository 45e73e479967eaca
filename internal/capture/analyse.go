package capture

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/discover"
	"github.com/pagedrain/pagedrain/internal/infer"
	"github.com/pagedrain/pagedrain/internal/leaf"
	"github.com/pagedrain/pagedrain/internal/recipe"
	"github.com/pagedrain/pagedrain/internal/record"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Analyse finds the longest list in the recorded calls that are wanted. It sends nothing, and so proves nothing.
func Analyse(calls []netcapture.Call, wanted func(netcapture.Call) bool) *Capture {
	c := &Capture{Calls: calls}
	var background, pages []netcapture.Call
	for _, call := range calls {
		if call.Status == http.StatusNotModified && len(call.Body) > 0 {
			call.Status = http.StatusOK // the body is the one that the browser had kept
		}
		switch {
		case call.Kind == netcapture.Other || !wanted(call):
		case call.Kind == netcapture.Document:
			pages = append(pages, call)
		default:
			background = append(background, call)
		}
	}
	c.Address = pageOf(calls, nil)
	feed := infer.Best(infer.Evidence{Address: c.Address, Calls: background})
	// A page may show more cards than a few calls bring, and still only the calls go on.
	if feed == nil || !feed.Recipe.Paged() {
		feed = infer.Best(infer.Evidence{Address: c.Address, Calls: slices.Concat(pages, background)})
	}
	if feed == nil {
		c.Why = "no answer holds a list of records"
		if len(calls) > 0 && !slices.ContainsFunc(calls, func(call netcapture.Call) bool { return len(call.Body) > 0 }) {
			c.Why = "no answer has a body; a HAR file must be exported with its content"
		}
		return c
	}
	c.HasList, c.Address = true, pageOf(calls, feed)
	c.noteFeed(feed)
	if err := discover.Objection(feed); err != nil {
		c.Why = err.Error()
		return c
	}
	if first := feed.Calls[0]; first.Kind == netcapture.Document && !feed.Recipe.Paged() && first.Answer.Value(recipe.HTMLNext) == "" {
		c.Why, c.Feeding = "the only list is in the HTML of a page, and no call or link leads on from it", nil
		return c
	}
	c.propose(feed)
	return c
}

// pageOf returns the address of the last page that was loaded before the feed began, else of the page that its
// first call names.
func pageOf(calls []netcapture.Call, feed *infer.Feed) (address string) {
	var referer string
	if feed != nil {
		referer = feed.Calls[0].RequestHeader.Get("Referer")
	}
	for _, call := range calls {
		if call.Kind != netcapture.Document || call.Status >= 300 && call.Status != http.StatusNotModified {
			continue
		}
		if feed == nil || call.URL == referer || call.Number == feed.Calls[0].Number {
			return call.URL
		}
		if destination := call.RequestHeader.Get("Sec-Fetch-Dest"); call.Number < feed.Calls[0].Number && destination != "iframe" {
			address = call.URL
		}
	}
	return cmp.Or(address, referer)
}

// propose makes a recipe of the feed. With no trial to tell which headers are needed, all that may be are session.
func (c *Capture) propose(feed *infer.Feed) {
	r := feed.Recipe.Clone()
	if len(feed.Rewinds) > 0 {
		r = feed.Rewinds[0].Clone()
	}
	if r.Base != "" {
		r.Base = c.Address
	}
	c.Sample, c.Why = feed.Calls[0].Answer.Response, "no request was sent"
	switch {
	case feed.Calls[0].Kind == netcapture.Document && !r.Paged():
		r.Base, r.Carried = "", []recipe.Carry{{At: leaf.URL, From: recipe.HTMLNext}}
		c.Evidence = append(c.Evidence, "the page links to a next one")
	case !r.Paged():
		if batch, err := r.Read(recipe.Position{}, c.Sample); err != nil || batch.Extent.Records != len(batch.Records) {
			c.Gap = "only one call was recorded, which cannot show how the list pages, or that it does not"
		}
	case rewind(&r, feed) || c.pageHasOtherCards(feed):
		c.Gap = "the recorded calls may start after the first batch, and the way to that batch is a guess"
	}
	for _, address := range feed.Unexplained {
		c.Evidence = append(c.Evidence, "nothing explains how "+address+" changes; if it is a signature, a replay will fail")
	}
	r.Session = slices.Concat(r.Session, feed.Opaque)
	c.Session, c.Recipe = r.SessionOf(feed.Recipe.Request), new(r.WithoutSecrets())
	r.Refresh(c.Session, feed.Calls[len(feed.Calls)-1].Answer.Response)
	c.noteKey(record.Choose(feed.Records(), feed.Form, nil, false))
}

// rewind moves a recipe back to where lists usually start, and reports whether the recording began later than that.
func rewind(r *recipe.Recipe, feed *infer.Feed) (late bool) {
	size := int64(max(r.Size.Value, 1))
	for i, counter := range r.Counters {
		switch {
		case counter.Step != 0 && counter.Step != 1: // there is no usual start
		case counter.By == recipe.ByPage && counter.Start > 1:
			r.Counters[i].Start, late = 1, true
		case counter.By != recipe.ByPage && counter.Start > 1:
			r.Counters[i].Start, late = counter.Start-(counter.Start+1)/size*size, true
		}
	}
	first, second := leaf.Index(leaf.Of(feed.Calls[0].Request)), leaf.Index(leaf.Of(feed.Calls[min(1, len(feed.Calls)-1)].Request))
	isPosition := func(value string) bool {
		n, err := strconv.Atoi(value)
		return err == nil && n > 1 || err != nil && len(value) > 4
	}
	for i, carry := range r.Carried {
		if l := first[carry.At]; isPosition(l.Value) && feed.Anchor == 0 {
			if late = true; !l.Piece {
				r.Carried[i].First = recipe.Omit
			}
		}
		for address, l := range first {
			moves := len(l.Inside) == 0 && l.Value != second[address].Value
			late = late || carry.At == leaf.URL && leaf.Within(address, leaf.URL) && moves && isPosition(l.Value)
		}
	}
	return late
}

// pageHasOtherCards reports whether the page came with a list whose first cards are in none of the feed's calls.
func (c *Capture) pageHasOtherCards(feed *infer.Feed) bool {
	at := slices.IndexFunc(c.Calls, func(call netcapture.Call) bool { return call.Kind == netcapture.Document && call.URL == c.Address })
	if at < 0 || feed.Calls[0].Kind == netcapture.Document {
		return false
	}
	page := infer.Response(c.Calls[at])
	page.Status = http.StatusOK
	served, err := discover.Parse(page)
	if err != nil {
		return false
	}
	readings, clear := served.Readings("", false)
	if !clear {
		return false
	}
	shown, err := readings[0].Open(page)
	if err != nil {
		return false
	}
	again := infer.Best(infer.Evidence{Address: c.Address, Calls: []netcapture.Call{feed.Calls[0].Call}, Cards: shown.Records})
	return again == nil || len(again.Head) > 1
}
