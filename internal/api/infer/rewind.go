package infer

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// findRewinds guesses how to ask for the list's first batch, if the recipe starts after it.
func (f *Feed) findRewinds() {
	startsAtFirstBatch := f.Anchor == 0 && len(f.Head) == 0
	if startsAtFirstBatch || !f.Recipe.Paged() {
		return
	}
	if !carriesTo(f.Recipe, leaf.URL) {
		f.Rewinds = f.rewind(f.Recipe, f.Anchor)
		return
	}
	// Each answer gives the next URL, but none gives the first. Work that out from how the later URLs differ.
	p := &paging{trace: f.trace(), rewinding: true}
	p.explainAll()
	for _, inner := range f.rewind(p.recipe()) {
		if request, err := inner.Ask(recipe.Position{}, nil); err == nil {
			r := f.Recipe.Clone()
			r.URL = request.URL
			f.Rewinds = append(f.Rewinds, r)
		}
	}
}

func carriesTo(r recipe.Recipe, address string) bool {
	return slices.ContainsFunc(r.Carried, func(c recipe.Carry) bool { return c.At == address })
}

// rewindGuesses is how many first values are tried for each paging leaf. The leaves' nth guesses are tried together.
const rewindGuesses = 4

// rewind takes a recipe that starts at the anchor call, and returns variants of it that may start at the first batch.
func (f *Feed) rewind(from recipe.Recipe, anchor int) (variants []recipe.Recipe) {
	recordsBefore := len(f.Head)
	for _, call := range f.Calls[:anchor] {
		recordsBefore += len(call.Answer.Records)
	}
	size := max(from.Size.Value, 1)
	batchesBefore := max((recordsBefore+size/2)/size, 1) // rounded to the nearest
	first := leaf.Index(leaf.Of(f.Calls[0].Request))

	sawFirstRequest := anchor == 1 && len(f.Head) == 0
	if r, ok := asFirstSent(from, first); ok && sawFirstRequest {
		variants = append(variants, r)
	}
	for guess := range rewindGuesses {
		r := from.Clone()
		for i, c := range r.Counters {
			start := counterStarts(c, int64(batchesBefore), int64(size))[guess]
			if guess == 0 && c.By != recipe.ByPage && countsFrom(from, recordsBefore) {
				start = c.Start - int64(recordsBefore)
			}
			if c.By != recipe.ByEnd { // the end of an inclusive range starts at -1
				start = max(start, 0)
			}
			r.Counters[i].Start = start
		}
		for i, c := range r.Carried {
			if opening := cursorOpenings(c, first)[guess]; opening == recipe.Omit || opening == recipe.Null {
				r.Carried[i].First = opening
			} else {
				r.Request, _ = leaf.Set(r.Request, c.At, string(opening)) // cannot fail: the leaf came from this request
			}
		}
		if !slices.ContainsFunc(variants, func(other recipe.Recipe) bool { return reflect.DeepEqual(other, r) }) {
			variants = append(variants, r)
		}
	}
	return variants
}

// countsFrom reports whether a recipe's offset is just the number of records before it, counted from 0 or 1.
// Those need not be whole batches: a page may come with 25 records, and load 10 at a time.
func countsFrom(r recipe.Recipe, recordsBefore int) bool {
	return slices.ContainsFunc(r.Counters, func(c recipe.Counter) bool {
		return c.By == recipe.ByOffset && (c.Start == int64(recordsBefore) || c.Start == int64(recordsBefore)+1)
	})
}

// counterStarts guesses a counter's first value: by counting back, and then by where counters usually start.
func counterStarts(c recipe.Counter, batchesBefore, size int64) [rewindGuesses]int64 {
	if c.By == recipe.ByPage {
		return [...]int64{c.Start - batchesBefore*cmp.Or(c.Step, 1), 1, 0, 1}
	}
	return [...]int64{c.Start - batchesBefore*size, c.Start % size, 0, 1}
}

// cursorOpenings guesses what a carried leaf holds before there is a value to carry.
// If the page's own first request had the leaf empty or null, that is tried first.
func cursorOpenings(c recipe.Carry, first map[string]leaf.Leaf) [rewindGuesses]recipe.Opening {
	sent, wasSent := first[c.At]
	switch {
	case !wasSent || sent.Value != "":
		return [...]recipe.Opening{recipe.Omit, recipe.Null, "", "0"}
	case sent.Null:
		return [...]recipe.Opening{recipe.Null, recipe.Omit, "", "0"}
	}
	return [...]recipe.Opening{"", recipe.Null, recipe.Omit, "0"}
}

// asFirstSent handles a cursor inside a text, such as a GraphQL query or a filter, where it cannot just be left out.
// It returns a recipe whose first request has that text as the page first sent it.
func asFirstSent(from recipe.Recipe, first map[string]leaf.Leaf) (recipe.Recipe, bool) {
	r := from.Clone()
	r.First = map[string]string{}
	for _, l := range leaf.Flat(leaf.Of(from.Request)) {
		holdsCursor := slices.ContainsFunc(l.Inside, func(inner leaf.Leaf) bool {
			return inner.Piece && slices.ContainsFunc(r.Carried, func(c recipe.Carry) bool { return leaf.Within(c.At, inner.Address) })
		})
		// A text with a session's value in it must not be stored.
		hasSecret := slices.ContainsFunc(r.Session, func(at string) bool { return leaf.Within(at, l.Address) })
		if !holdsCursor || l.Piece || hasSecret {
			continue
		}
		if sent, ok := first[l.Address]; ok {
			r.First[l.Address] = sent.Value
		}
	}
	return r, len(r.First) > 0 && len(r.Counters) == 0
}
