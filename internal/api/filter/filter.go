// Package filter finds the ways in which a list's request might be narrowed: by the values of a facet, or by a range.
// Start with [Find]. All that it returns is a guess, which package narrow puts to the test.
//
// A filter only adds to the request. It fills in a leaf that is empty, adds one that is missing, adds a condition to
// those that are there, or moves an end of a range inward. So what the user has asked for stays in every part.
package filter

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A Facet is a property of the records, its values, and one way of asking for the records that have one of them.
type Facet struct {
	Name   string
	Way    string // tells this way from all others, and is the same in each part and each run
	Values []recipe.FacetValue
	// IsGuess is set if nothing in the request or on the page shows that the site takes the filter in this way.
	IsGuess bool
	// IsConjunct is set if the filter is written in a language whose conditions all hold, so that it can only narrow.
	IsConjunct bool
	Only       func(value string) (message.Request, error)
	// Except asks for the records that have none of the values. It is nil if the site's API has no way to say that.
	Except func(values []string) (message.Request, error)
}

// Filters are those that may narrow one list.
type Filters struct {
	Facets []Facet
	Ranges []Range
}

// With returns the filters of both.
func (f Filters) With(other Filters) Filters {
	return Filters{slices.Concat(f.Facets, other.Facets), slices.Concat(f.Ranges, other.Ranges)}
}

// Limits on what is taken from one answer or page.
const (
	maxFacets = 40
	maxValues = 1000 // of one facet
)

// Find returns the filters that a list's recipe and its first answer show.
func Find(r recipe.Recipe, answer *recipe.Answer) Filters {
	request := newRequest(r)
	found := Filters{Ranges: request.ranges()}
	if r.Records != "" {
		engine := engineOf(request, answer)
		found.Facets = request.answerFacets(answer, engine)
		found.Ranges = append(found.Ranges, engineRanges(answer, engine)...)
	}
	return found
}

// A request is a recipe's request, taken apart.
type request struct {
	recipe recipe.Recipe
	leaves []leaf.Leaf // those that may be filters, outermost first
	index  map[string]leaf.Leaf
	// holders are the addresses at which a parameter may be added: that of the paging leaves, and then those around it.
	holders []string
}

func newRequest(r recipe.Recipe) *request {
	roots := leaf.Of(r.Request)
	q := &request{recipe: r, index: leaf.Index(roots)}
	for _, l := range leaf.Flat(roots) {
		isParameter := !l.IsWholePart() && !l.Piece && (leaf.Within(l.Address, "query") || leaf.Within(l.Address, "body"))
		if isParameter && !q.isReserved(l.Address) {
			q.leaves = append(q.leaves, l)
		}
	}
	for holder := parentOf(pagingLeaf(r)); holder != ""; holder = parentOf(holder) {
		if isRoot := parentOf(holder) == ""; isRoot || !strings.HasPrefix(q.index[holder].Value, "[") {
			q.holders = append(q.holders, holder)
		}
	}
	return q
}

// isReserved reports whether the recipe writes a leaf itself. A next address replaces the whole URL, but not in the first request.
func (q *request) isReserved(address string) bool {
	return slices.ContainsFunc(slices.Concat(pagingLeaves(q.recipe), q.recipe.Session), func(at string) bool { return leaf.Overlap(address, at) })
}

// pagingLeaves returns the parameters of the query or the body by which a recipe pages.
func pagingLeaves(r recipe.Recipe) []string {
	addresses := []string{r.Size.At}
	for _, counter := range r.Counters {
		addresses = append(addresses, counter.At)
	}
	for _, carry := range r.Carried {
		addresses = append(addresses, carry.At)
	}
	return slices.DeleteFunc(addresses, func(at string) bool { return !strings.HasPrefix(at, "query.") && !strings.HasPrefix(at, "body.") })
}

// pagingLeaf returns the address of a paging parameter, or of where one would be.
func pagingLeaf(r recipe.Recipe) string {
	switch addresses := pagingLeaves(r); {
	case len(addresses) > 0:
		return addresses[len(addresses)-1]
	case r.Body != "":
		return "body.page"
	}
	return "query.page"
}

// parentOf returns the address of the leaf around another, or "" for a root.
func parentOf(address string) string {
	for at := len(address) - 1; at > 0; at-- {
		if address[at] == '.' && address[at-1] != '\\' {
			return address[:at]
		}
	}
	return ""
}

// set writes a leaf. Where the request lacks the JSON object that the leaf is in, that is added too.
func (q *request) set(address, value string) (message.Request, error) {
	if parent := parentOf(address); parentOf(parent) != "" && isOpenValue(q.index[parent].Value) {
		object, err := leaf.Set(message.Request{Body: "{}"}, "body"+address[len(parent):], value)
		if err != nil {
			return object, err
		}
		return q.set(parent, object.Body)
	}
	return leaf.Set(q.recipe.Request, address, value)
}

// isOpen reports whether a leaf is missing or filters nothing, so that writing it takes nothing from the user's filter.
func (q *request) isOpen(address string) bool {
	return !q.isReserved(address) && isOpenValue(q.index[address].Value)
}

func isOpenValue(value string) bool {
	return slices.Contains([]string{"", "[]", "all", "any", "*"}, strings.ToLower(value))
}

// stem reduces a name to what it shares with the names of the same property: Categories, category_id and
// categorySlug are all "categor".
func stem(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	for _, suffix := range []string{"s", "id", "slug", "name", "ie", "y"} {
		if len(name) > len(suffix)+2 {
			name = strings.TrimSuffix(name, suffix)
		}
	}
	return name
}

// AreAkin reports whether two names may be those of one property, as brand and filter[brands] are.
func AreAkin(a, b string) bool {
	const minStem = 3
	a, b = stem(a), stem(b)
	return min(len(a), len(b)) >= minStem && (strings.Contains(a, b) || strings.Contains(b, a))
}
