package infer

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// A page may ask its list's endpoint for something else too, such as a strip of recommendations. The answer has the
// list's format, and some of its records may be on the list's cards, or look as if they were.

var digits = regexp.MustCompile(`\d+`)

// termsOf returns what a request asks for: the named values of its URL and body, each as address=value. Numbers and
// tokens are blanked, because they differ between the calls of one query.
func termsOf(request message.Request) map[string]bool {
	terms := map[string]bool{}
	for _, l := range leaf.Flat(leaf.Of(request)) {
		hasNamedLeaves := len(l.Inside) > 0 && !l.Inside[0].Piece
		switch {
		case hasNamedLeaves, l.Piece, strings.HasPrefix(l.Address, "header."):
		case secret.Is(l.Name, l.Value):
			terms[l.Address+"="] = true
		default:
			terms[l.Address+"="+digits.ReplaceAllString(l.Value, "")] = true
		}
	}
	return terms
}

// QueryOf returns a name for what a request asks for, whatever its position and session. It may be stored.
func QueryOf(request message.Request) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(maps.Keys(termsOf(request))), "\n")))
	return hex.EncodeToString(sum[:8])
}

// minCallsOfQuery is how many calls it takes to tell the terms of a query from its position.
const minCallsOfQuery = 2

// A listQuery is what the list's indispensable calls have in common.
type listQuery struct {
	terms   map[string]bool
	covered map[int]bool // the cards that those calls account for
}

// listQuery returns the query of the indispensable calls: each has a card that no other call has.
// It has no terms if they are too few.
func (f *Feed) listQuery() (query listQuery) {
	cardsOfCall, callsOfCard := make([]map[int]bool, len(f.Calls)), map[int]int{}
	for i, call := range f.Calls {
		cardsOfCall[i] = f.matcher.matchAll(call.Answer.Records)
		for card := range cardsOfCall[i] {
			callsOfCard[card]++
		}
	}
	query.covered = map[int]bool{}
	needed := 0
	for i, call := range f.Calls {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(cardsOfCall[i])), func(card int) bool { return callsOfCard[card] == 1 }) {
			continue
		}
		terms := termsOf(call.Request)
		if needed++; needed == 1 {
			query.terms = terms
		}
		maps.DeleteFunc(query.terms, func(term string, _ bool) bool { return !terms[term] })
		maps.Copy(query.covered, cardsOfCall[i])
	}
	if needed < minCallsOfQuery {
		return listQuery{}
	}
	return query
}

func (q listQuery) isAskedBy(request message.Request) bool {
	terms := termsOf(request)
	for term := range q.terms {
		if !terms[term] {
			return false
		}
	}
	return true
}

// setAsideOtherQueries takes out of the feed the calls that ask for something else, and notes their queries. It is
// given all the endpoint's calls that could be read. Another request alone proves nothing, as the first batch may have
// one of its own. So the list's calls must also account for every card that the call does.
func (f *Feed) setAsideOtherQueries(calls []Observed) {
	if !f.matcher.hasCards() || len(calls) <= minCallsOfQuery {
		return
	}
	query := f.listQuery()
	isOther := func(call Observed) bool {
		hasOwnCard := slices.ContainsFunc(call.Answer.Records, func(r string) bool {
			return f.matcher.isShown(r) && !query.covered[f.matcher.match(r)]
		})
		return len(call.Answer.Records) > 0 && !hasOwnCard && !query.isAskedBy(call.Request)
	}
	f.Calls = slices.DeleteFunc(f.Calls, isOther)
	// A call after the feed's latest may be a batch that has yet to be drawn.
	latest := slices.IndexFunc(calls, func(call Observed) bool { return call.Answer == f.Calls[len(f.Calls)-1].Answer })
	for _, call := range calls[:latest] {
		if isOther(call) && !slices.Contains(f.OtherQueries, QueryOf(call.Request)) {
			f.OtherQueries = append(f.OtherQueries, QueryOf(call.Request))
		}
	}
}
