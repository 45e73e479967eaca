package record

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/clue"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// The reasons to take a column for the key. Only a column's strongest reason counts, so the weights are ranks.
var (
	// An API that has a plain id means it to identify the record.
	namedID = clue.Clue{Name: "named_id", Weight: 5, Text: "is named as an id"}
	// A SKU or a slug is unique too, but a shop may edit it.
	namedCode = clue.Clue{Name: "named_code", Weight: 4, Text: "is named as a code"}
	// A name such as sellerId may be the id of something else.
	endsInID = clue.Clue{Name: "ends_in_id", Weight: 3, Text: "has a name that ends in id"}
	// A value that the card embeds in a longer text is usually the id in the record's link.
	insideCardValue = clue.Clue{Name: "inside_card_value", Weight: 2, Text: "is part of a value on the card, such as its link"}
	// A link may change with the title, or be shared by several records.
	namedLink = clue.Clue{Name: "named_link", Weight: 1, Text: "is a link"}
)

var (
	idName   = regexp.MustCompile(`(?i)^_?(id|uuid|guid|pk|object_?id)$`)
	codeName = regexp.MustCompile(`(?i)^(sku|uid|key|slug|asin|isbn|code|handle)$`)
	idEnding = regexp.MustCompile(`[a-z](Id|ID|_id|-id)$`)
	linkName = regexp.MustCompile(`(?i)^(url|link|href|permalink|path)$`)
)

// Choose picks the key for records like the samples: an id, else a link, else a hash of the fields that are
// least likely to change. If onCards is set, it picks only a key that the bindings can also take from a card.
func Choose(samples []string, form Form, bindings []bind.Binding, onCards bool) Scheme {
	scheme := Scheme{Form: form, Bindings: bindings}
	columns := columnsOf(samples)
	if onCards {
		columns = slices.DeleteFunc(columns, func(c column) bool { return !scheme.onCard(c) })
	}
	for _, c := range scheme.candidates(columns) {
		if c.objection == nil {
			return scheme.keyedBy(c.column, columns)
		}
	}
	return scheme.hashedFrom(columns, len(samples))
}

// A candidate is a column that looks like a key.
type candidate struct {
	column
	reason    clue.Clue
	objection *clue.Clue // why the column cannot be the key after all, or nil
}

// candidates returns the columns that look like a key, best first. Of two with the same reason, such as a
// product's id and its variant's, the better one tells more records apart.
func (s Scheme) candidates(columns []column) (found []candidate) {
	for _, c := range columns {
		if reason, ok := s.reasonFor(c); ok {
			found = append(found, candidate{c, reason, objectionTo(c)})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.reason.Weight, a.reason.Weight), cmp.Compare(b.distinct, a.distinct))
	})
	return found
}

func (s Scheme) reasonFor(c column) (_ clue.Clue, ok bool) {
	// The names of a card's fields are guessed from its markup, so "id" there proves nothing.
	trustNames := s.Form != Card
	embeds := func(b bind.Binding) bool { return b.Path == c.path && b.Exact() && b.Prefix != "" }
	switch {
	case trustNames && idName.MatchString(c.name):
		return namedID, true
	case trustNames && codeName.MatchString(c.name):
		return namedCode, true
	case trustNames && idEnding.MatchString(c.name):
		return endsInID, true
	case slices.ContainsFunc(s.Bindings, embeds):
		return insideCardValue, true
	}
	return namedLink, linkName.MatchString(c.name)
}

func objectionTo(c column) *clue.Clue {
	switch {
	case !NearlyAll(c.distinct, c.samples):
		return &clue.Clue{Name: "not_unique", Text: "it " + c.spread()}
	case c.name != "_id" && requestName.MatchString(c.name):
		return &clue.Clue{Name: "describes_request", Text: "its name suggests the request or a position in the list, not the record"}
	}
	return nil
}

// onCard reports whether the bindings can take the column's exact value from a card.
func (s Scheme) onCard(c column) bool {
	return slices.ContainsFunc(s.Bindings, func(b bind.Binding) bool { return b.Path == c.path && b.Exact() })
}

// keyedBy returns the scheme with one column as its key.
func (s Scheme) keyedBy(key column, columns []column) Scheme {
	s.Key, s.NoQuery = []jsonpath.Path{key.path}, key.queryOnlyTracks()
	prose := proseColumns(columns)
	if at := slices.IndexFunc(prose, func(c column) bool { return c.path != key.path }); at >= 0 {
		s.TieBreaker = []jsonpath.Path{prose[at].path}
	}
	if linkName.MatchString(key.name) { // several records may link to one page, such as their vendor's
		for _, c := range columns {
			if c.isSteady() {
				s.Steady = append(s.Steady, c.path)
			}
		}
	}
	return s
}

// hashedFrom returns the scheme whose key is a hash: of the prose columns that help to tell the samples apart,
// else of all columns that are not volatile, else of the whole record.
func (s Scheme) hashedFrom(columns []column, samples int) Scheme {
	s.Hashed = true
	keys := make([]string, samples)
	for _, c := range proseColumns(columns) {
		longer := slices.Clone(keys)
		for i, value := range c.values {
			longer[c.rows[i]] += value
		}
		if distinct(longer) > distinct(keys) {
			keys = longer
			s.Key = append(s.Key, c.path)
		}
	}
	for _, c := range columns {
		if !slices.Contains(s.Key, c.path) && !c.isVolatile() {
			s.TieBreaker = append(s.TieBreaker, c.path)
		}
	}
	if len(s.Key) == 0 {
		s.Key, s.TieBreaker = s.TieBreaker, nil
	}
	if len(s.Key) == 0 {
		s.Key = []jsonpath.Path{jsonpath.Root}
	}
	return s
}

// proseColumns returns the columns of text that a person wrote, those with the most distinct values first.
func proseColumns(columns []column) []column {
	prose := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !c.isProse() })
	slices.SortStableFunc(prose, func(a, b column) int { return cmp.Compare(b.distinct, a.distinct) })
	return prose
}
