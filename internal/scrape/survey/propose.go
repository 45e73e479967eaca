package survey

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Package cards weighs what a list looks like. These weights, on the same scale of log odds, are for what it does.
// What a list does is the better evidence: growing outweighs any usual difference in looks.
const (
	weightGrows = 4 // a move, or the page's next link, has brought more of it
	weightFed   = 1 // a call of the page holds its records, so it is data and not part of the page's frame
)

const clueGrows, clueFed = "grows", "fed"

// Propose returns the lists in a snapshot: those that Chrome showed if it was used, and else those of the served page.
func Propose(snapshot *Snapshot, wanted Wanted) Survey {
	var survey Survey
	switch {
	case snapshot.Data != nil:
		survey = proposeData(snapshot.Data.Response)
	case snapshot.AtRest != nil:
		survey = proposeInChrome(snapshot, wanted.selector())
	case snapshot.Served != nil:
		survey = proposeServed(snapshot, wanted)
	}
	for i := range survey {
		survey[i].Number = i + 1
	}
	return survey
}

func proposeServed(snapshot *Snapshot, wanted Wanted) Survey {
	survey := candidatesIn(View{snapshot.Served}, wanted.selector())
	for i, c := range survey {
		survey[i].next = snapshot.NextPage
		// A doubtful list, such as "related", may well differ from page to page without being the one that is paged.
		if (i == 0 || c.Clear) && snapshot.NextPage != nil && c.goesOnIn(snapshot.NextPage) {
			survey[i].add(clueGrows, weightGrows, "the next page has other cards of it")
		}
	}
	survey.rank()
	if wanted.CardsOnly || wanted.selector() != "" || len(survey) > 0 && survey[0].Clear {
		return survey
	}
	if data, found := scriptDataIn(snapshot.Served); found {
		firstWeak := slices.IndexFunc(survey, func(c Candidate) bool { return c.weak })
		if firstWeak < 0 {
			firstWeak = len(survey)
		}
		survey = slices.Insert(survey, firstWeak, data)
	}
	return survey
}

// goesOnIn reports whether another page has cards of this list, and other ones than the list's own page has.
func (c Candidate) goesOnIn(next *Page) bool {
	later := next.cardsOf(c.Card)
	return len(later) > 0 && record.Compare(textsOf(later), textsOf(c.list.Cards)) == record.Different
}

func textsOf(elements []*html.Node) []string {
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = dom.Text(element)
	}
	return texts
}

func proposeInChrome(snapshot *Snapshot, selector string) Survey {
	survey := candidatesIn(snapshot.AtRest, selector)
	survey.rank()
	moved := survey.indexOfMoved(snapshot.Trace)
	if moved >= 0 {
		survey[moved].Watched = snapshot.Watched()
	}
	for i, c := range survey {
		switch {
		case i == moved && len(c.Watched.Cards) > max(c.Count, len(c.Page.cardsOf(c.Watched.Layout.Card))):
			survey[i].add(clueGrows, weightGrows, fmt.Sprintf("it grew to %d cards as it was moved on", len(c.Watched.Cards)))
		case i != moved && c.Clear && snapshot.AfterMoves.count(c.Card) > snapshot.AtRest.count(c.Card):
			survey[i].add(clueGrows, weightGrows, "it grew while the page was moved on")
		}
	}
	survey = append(survey, survey.latecomers(snapshot, selector)...)
	if len(survey) > 1 { // a lone list needs no more evidence, and this is slow to get
		for i, c := range survey {
			if call, fed := c.feedAmong(snapshot.Calls); fed {
				survey[i].add(clueFed, weightFed, "its records are in the answer to "+message.Public(call.URL))
			}
		}
	}
	survey.rank()
	return survey
}

// indexOfMoved returns the place in the survey of the list that was moved, or -1.
func (s Survey) indexOfMoved(trace *Trace) int {
	if trace == nil {
		return -1
	}
	inFrame := func(c Candidate) bool { return c.Page.URL == trace.Frame }
	if at := slices.IndexFunc(s, func(c Candidate) bool { return inFrame(c) && c.Card == trace.Layout.Card }); at >= 0 {
		return at
	}
	return slices.IndexFunc(s, func(c Candidate) bool { return inFrame(c) && c.overlaps(c.Page.cardsOf(trace.Layout.Card)) })
}

// latecomers returns the lists that the page showed only after the moves. A list that the survey has may get another
// selector there, so they are told apart by their cards.
func (s Survey) latecomers(snapshot *Snapshot, selector string) (late Survey) {
	for _, c := range candidatesIn(snapshot.AfterMoves, selector) {
		isKnown := slices.ContainsFunc(s, func(known Candidate) bool { return c.overlaps(c.Page.cardsOf(known.Card)) })
		if c.Clear && !isKnown {
			c.add("late", 0, "it showed only after the page was moved on")
			late = append(late, c)
		}
	}
	return late
}

// feedAmong returns a background call that holds the list's records.
func (c Candidate) feedAmong(calls []netcapture.Call) (_ netcapture.Call, found bool) {
	background := slices.DeleteFunc(slices.Clone(calls), func(call netcapture.Call) bool { return call.Kind == netcapture.Document })
	var feed *infer.Feed
	switch {
	case c.Watched != nil:
		feed = c.Watched.Feed
	case len(background) > 0 && c.Clear:
		records, layout := c.firstRecords()
		feed = infer.Best(infer.Evidence{Address: c.Page.URL, Calls: background, Layout: layout, Cards: records})
		if feed != nil && !record.NearlyAll(feed.Covered, len(records)) {
			feed = nil
		}
	}
	if feed == nil || feed.Calls[0].Kind == netcapture.Document {
		return netcapture.Call{}, false
	}
	return feed.Calls[0].Call, true
}

func candidatesIn(view View, selector string) (survey Survey) {
	for _, page := range view {
		for _, list := range page.lists(selector) {
			survey = append(survey, candidateOf(page, list))
		}
	}
	return survey
}

func candidateOf(page *Page, list cards.List) Candidate {
	return Candidate{Card: list.Selector, Count: len(list.Cards), Page: page, Clues: slices.Clone(list.Clues), Clear: list.Clear, weak: list.Weak(), list: list}
}

func (c *Candidate) add(name string, weight float64, text string) {
	c.Clues = append(c.Clues, clue.Clue{Name: name, Weight: weight, Text: text})
}

func (s Survey) rank() {
	slices.SortStableFunc(s, func(a, b Candidate) int { return cmp.Compare(b.Score(), a.Score()) })
}

// count is how many cards a selector finds in all the view's frames.
func (v View) count(selector string) (count int) {
	for _, page := range v {
		count += len(page.cardsOf(selector))
	}
	return count
}
