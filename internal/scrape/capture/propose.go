package capture

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/netcapture"
)

const whyNotProved = "no replay was tried"

// proposeChain makes the recipe for a feed of pages with next links. The first page often has an address of another
// form, and so is not in the feed.
func (c *Capture) proposeChain(feed *infer.Feed, pages []netcapture.Call) {
	start := feed.Calls[0].Call
	for _, page := range slices.Backward(pages) {
		answer, err := feed.Recipe.Open(infer.Response(page))
		if err == nil && page.Number < start.Number && answer.Value(recipe.HTMLNext) == start.URL {
			start = page
			c.Feeding = append(c.Feeding, page.Number)
		}
	}
	r := discover.Chain(start.URL, "", feed.Recipe.Reading)
	c.Address = start.URL
	c.Sample = infer.Response(start)
	c.Why = whyNotProved
	c.Evidence = []string{feed.Reasons[0], "the page links to a next one"}
	if cookies := start.RequestHeader.Values("Cookie"); len(cookies) > 0 {
		r.Session = []string{cookieLeaf}
		c.Session = recipe.Session{cookieLeaf: strings.Join(cookies, "; ")}
	}
	c.Recipe = &r
	c.noteKey(record.Choose(feed.Records(), feed.Form, nil, false))
}

// propose makes a recipe of the feed. Without a replay to tell which headers are needed, every header that
// might be is treated as part of the session.
func (c *Capture) propose(feed *infer.Feed) {
	r := feed.Recipe.Clone()
	if len(feed.Rewinds) > 0 {
		r = feed.Rewinds[0].Clone()
	}
	if r.Base != "" {
		r.Base = c.Address
	}
	c.Sample = feed.Calls[0].Answer.Response
	c.Why = whyNotProved
	switch {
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
	r.Session = slices.Concat(r.Session, feed.SuspectHeaders)
	c.Session = r.SessionOf(feed.Recipe.Request)
	c.Recipe = new(r.WithoutSecrets())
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
			late = true
			r.Counters[i].Start = 1
		case counter.By != recipe.ByPage && counter.Start > 1:
			late = true
			// Go back by whole batches. The +1 lets a counter that holds a batch's last index, such as 19, end at -1.
			r.Counters[i].Start -= (counter.Start + 1) / size * size
		}
	}
	first := leaf.Index(leaf.Of(feed.Calls[0].Request))
	second := leaf.Index(leaf.Of(feed.Calls[min(1, len(feed.Calls)-1)].Request))
	for i, carry := range r.Carried {
		if l := first[carry.At]; isLaterPosition(l.Value) && feed.Anchor == 0 {
			late = true
			if !l.Piece {
				r.Carried[i].First = recipe.Omit
			}
		}
		for address, l := range first {
			moves := len(l.Inside) == 0 && l.Value != second[address].Value
			inCarriedURL := carry.At == leaf.URL && leaf.Within(address, leaf.URL)
			late = late || inCarriedURL && moves && isLaterPosition(l.Value)
		}
	}
	return late
}

// isLaterPosition reports whether a value looks like a position after a list's start: a number above 1, or a cursor.
func isLaterPosition(value string) bool {
	const maxPlaceholderLength = 4 // a first call may send a short word, such as null, in place of a cursor
	if n, err := strconv.Atoi(value); err == nil {
		return n > 1
	}
	return len(value) > maxPlaceholderLength
}

// pageHasOtherCards reports whether the page came with a list whose first cards are in none of the feed's calls.
func (c *Capture) pageHasOtherCards(feed *infer.Feed) bool {
	at := slices.IndexFunc(c.Calls, func(call netcapture.Call) bool { return call.Kind == netcapture.Document && call.URL == c.Address })
	if at < 0 || feed.Calls[0].Kind == netcapture.Document {
		return false
	}
	page := infer.Response(c.Calls[at])
	page.Status = http.StatusOK
	served, err := survey.ServedPage(page)
	if err != nil {
		return false
	}
	lists := survey.Propose(&survey.Snapshot{Served: served}, survey.Wanted{CardsOnly: true})
	choice, err := survey.Choose(lists, survey.Wanted{})
	if err != nil || !choice.Clear {
		return false
	}
	shown, err := choice.Reading().Open(page)
	if err != nil {
		return false
	}
	again := infer.Best(infer.Evidence{Address: c.Address, Calls: []netcapture.Call{feed.Calls[0].Call}, Cards: shown.Records})
	return again == nil || len(again.Head) > 1
}
