package infer

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// findRewinds guesses how to ask for the first batch, if the recipe starts after it.
func (f *Feed) findRewinds() {
	if f.Anchor == 0 && len(f.Head) == 0 || !f.Recipe.Paged() {
		return
	}
	if !slices.ContainsFunc(f.Recipe.Carried, func(c recipe.Carry) bool { return c.At == leaf.URL }) {
		f.Rewinds = f.rewound(f.Recipe, f.Anchor)
		return
	}
	// The first address is nowhere to be read. Work it out from how the later ones differ.
	fl := f.flow()
	fl.backwards = true
	fl.explainAll()
	for _, inner := range f.rewound(fl.recipe()) {
		if request, err := inner.Ask(recipe.Position{}, nil); err == nil {
			r := f.Recipe.Clone()
			r.URL = request.URL
			f.Rewinds = append(f.Rewinds, r)
		}
	}
}

// rewound returns variants of a recipe that starts at a call, each with another idea of what comes first.
func (f *Feed) rewound(from recipe.Recipe, anchor int) (variants []recipe.Recipe) {
	before := len(f.Head)
	for _, call := range f.Calls[:anchor] {
		before += len(call.Answer.Records)
	}
	size := max(from.Size.Value, 1)
	batches := int64(max((before+size/2)/size, 1))
	first := leaf.Index(leaf.Of(f.Calls[0].Request))

	if r, ok := asFirstSent(from, first); ok && anchor == 1 && len(f.Head) == 0 {
		variants = append(variants, r)
	}
	for guess := range 4 {
		r := from.Clone()
		for i, c := range r.Counters {
			starts := []int64{c.Start - batches*cmp.Or(c.Step, 1), 1, 0, 1}
			if c.By != recipe.ByPage {
				starts = []int64{c.Start - batches*int64(size), c.Start % int64(size), 0, 1}
			}
			r.Counters[i].Start = starts[guess]
			if c.By != recipe.ByEnd {
				r.Counters[i].Start = max(starts[guess], 0)
			}
		}
		for i, c := range r.Carried {
			openings := []string{string(recipe.Omit), string(recipe.Null), "", "0"}
			if seen, ok := first[c.At]; ok && seen.Value == "" { // start with what the page itself sent
				at := slices.Index(openings, "")
				if seen.Null {
					at = slices.Index(openings, string(recipe.Null))
				}
				openings[0], openings[at] = openings[at], openings[0]
			}
			if opening := recipe.Opening(openings[guess]); opening == recipe.Omit || opening == recipe.Null {
				r.Carried[i].First = opening
			} else {
				r.Request, _ = leaf.Set(r.Request, c.At, openings[guess]) // the leaf came from this request
			}
		}
		if !slices.ContainsFunc(variants, func(other recipe.Recipe) bool { return reflect.DeepEqual(other, r) }) {
			variants = append(variants, r)
		}
	}
	return variants
}

// asFirstSent is for a position that stands inside a text, as in a GraphQL query or a filter, and so cannot be left out.
// It returns the recipe that begins with that text as the page first sent it.
func asFirstSent(from recipe.Recipe, first map[string]leaf.Leaf) (recipe.Recipe, bool) {
	r := from.Clone()
	r.First = map[string]string{}
	for _, l := range leaf.Flat(leaf.Of(from.Request)) {
		holdsPiece := slices.ContainsFunc(l.Inside, func(inner leaf.Leaf) bool {
			return inner.Piece && slices.ContainsFunc(r.Carried, func(c recipe.Carry) bool { return leaf.Within(c.At, inner.Address) })
		})
		// A text with a session's value in it must not be stored.
		hasSecret := slices.ContainsFunc(r.Session, func(at string) bool { return leaf.Within(at, l.Address) })
		if sent, ok := first[l.Address]; ok && holdsPiece && !l.Piece && !hasSecret {
			r.First[l.Address] = sent.Value
		}
	}
	return r, len(r.First) > 0 && len(r.Counters) == 0
}
