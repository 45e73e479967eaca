package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// A trace lays a feed's requests and answers side by side, so that a value can be followed from call to call.
// Each slice has an element for each call.
type trace struct {
	feed    *Feed
	leaves  []map[string]leaf.Leaf     // of the request, by address
	sources [][]recipe.Source          // the places in the answer that have a value, in order
	values  []map[recipe.Source]string // the values in those places
}

func (f *Feed) trace() *trace {
	t := &trace{feed: f}
	for _, call := range f.Calls {
		leaves := leaf.Index(leaf.Of(call.Request))
		leaves[leaf.URL] = leaf.Leaf{Address: leaf.URL, Value: call.URL}
		sources, values := call.Answer.Values(f.Recipe.Reading)
		t.leaves = append(t.leaves, leaves)
		t.sources = append(t.sources, sources)
		t.values = append(t.values, values)
	}
	// The pieces of a text are addressed by their number. If the first request lacks a piece, such as the cursor
	// in a GraphQL query, the pieces after it move up, and must not be mistaken for it.
	latest := t.leaves[t.last()]
	maps.DeleteFunc(t.leaves[0], func(address string, l leaf.Leaf) bool { return l.Piece && l.Name != latest[address].Name })
	return t
}

// last returns the index of the last call.
func (t *trace) last() int { return len(t.leaves) - 1 }

// sent returns the value of a leaf in the request of a call, or "".
func (t *trace) sent(call int, address string) string { return t.leaves[call][address].Value }

// received returns the number of records in the answer of a call.
func (t *trace) received(call int) int64 { return int64(len(t.feed.Calls[call].Answer.Records)) }

// changes reports whether a leaf of the last request was different or absent in an earlier one.
func (t *trace) changes(address string) bool {
	latest, ok := t.leaves[t.last()][address]
	return ok && slices.ContainsFunc(t.leaves, func(leaves map[string]leaf.Leaf) bool {
		l, ok := leaves[address]
		return !ok || l.Value != latest.Value
	})
}

// history lists the values that a leaf had, for people.
func (t *trace) history(address string) string {
	var values []string
	for call := range t.leaves {
		values = append(values, cmp.Or(t.sent(call, address), "(none)"))
	}
	return strings.Join(values, ", ")
}
