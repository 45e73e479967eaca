package record

import (
	"cmp"
	"slices"
	"strings"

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

	// The reasons below only come before a hash.

	// The names of a card's fields are guessed from its markup, and an id such as trackId may be a request's.
	possibleID = clue.Clue{Name: "possible_id", Weight: 0.5, Text: "may be an id"}
	// A name is a key that people can read, but two records may share it.
	uniqueName = clue.Clue{Name: "unique_name", Weight: 0.25, Text: "is a name"}
)

// A Chooser picks keys. The zero value knows nothing but the samples.
type Chooser struct {
	Evidence Evidence
	// Version1 picks the key that the first release picked, and leaves a link's parameters in it.
	Version1 bool
	// SeveralLists rules out a name as the key. Two records of one name are told apart only within a list.
	SeveralLists bool
}

// Choose is [Chooser.Choose] with no evidence.
func Choose(samples []string, form Form, bindings []bind.Binding, onCards bool) Scheme {
	return Chooser{}.Choose(samples, form, bindings, onCards)
}

// Choose picks the key for records like the samples: an id, else a link, else a name, else a hash of the fields that are
// least likely to change. If onCards is set, it picks only a key that the bindings can also take from a card.
func (ch Chooser) Choose(samples []string, form Form, bindings []bind.Binding, onCards bool) Scheme {
	columns := ch.columnsOf(samples)
	scheme := Scheme{Form: form, Bindings: bindings}
	if !ch.Version1 {
		scheme.Session = sessionParameters(columns)
	}
	if len(ch.Evidence) > 0 {
		scheme.Evidence = ch.Evidence
	}
	candidates := ch.candidates(scheme, columns)
	if onCards {
		columns = slices.DeleteFunc(columns, func(c column) bool { return !scheme.onCard(c) })
	}
	for _, c := range candidates {
		if c.objection == nil && (!onCards || scheme.onCard(c.column)) {
			return ch.keyedBy(scheme, c, columns)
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
func (ch Chooser) candidates(s Scheme, columns []column) (found []candidate) {
	for _, c := range columns {
		reason, ok := s.firstReasonFor(c)
		isFurther := !ch.Version1 && (!ok || isDoubtfulID(c.name))
		if isFurther {
			reason, ok = s.furtherReasonFor(c, columns)
		}
		if !ok {
			continue
		}
		objection := ch.objectionTo(c, isFurther)
		if reason == uniqueName && ch.SeveralLists {
			objection = &clue.Clue{Name: "several_lists", Text: "another of the site's lists may have another record of that name"}
		}
		found = append(found, candidate{c, reason, objection})
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.reason.Weight, a.reason.Weight), cmp.Compare(b.distinct, a.distinct))
	})
	return found
}

// firstReasonFor returns one of the reasons that every version knows.
func (s Scheme) firstReasonFor(c column) (_ clue.Clue, ok bool) {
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

// furtherReasonFor returns a reason that [Chooser.Version1] does not know.
func (s Scheme) furtherReasonFor(c column, all []column) (_ clue.Clue, ok bool) {
	switch {
	case !isID(c.name):
		// Beside a title, a name is that of the author or the seller.
		isTitle := func(other column) bool {
			return strings.EqualFold(other.name, "title") && NearlyAll(other.distinct, other.samples)
		}
		return uniqueName, nameName.MatchString(c.name) && !slices.ContainsFunc(all, isTitle)
	case s.Form == Card:
		return possibleID, !c.isOrdinal()
	case isDoubtfulID(c.name) && !c.namesRecord(all):
		return possibleID, true
	}
	return endsInID, true
}

// objectionTo returns why a column cannot be the key, or nil. If mustBeUnique is set, no two records may share a value, and none may lack one.
func (ch Chooser) objectionTo(c column, mustBeUnique bool) *clue.Clue {
	switch {
	case !NearlyAll(c.distinct, c.samples), mustBeUnique && c.distinct < c.records:
		return &clue.Clue{Name: "not_unique", Text: "it " + c.spread()}
	case c.describesRequest && ch.Evidence.changes(c.name):
		return &clue.Clue{Name: "changes", Text: "the same record had another value when it was fetched again"}
	case c.name != "_id" && c.describesRequest:
		return &clue.Clue{Name: "describes_request", Text: "its name suggests the request or a position in the list, not the record"}
	}
	return nil
}

// onCard reports whether the bindings can take the column's exact value from a card.
func (s Scheme) onCard(c column) bool {
	return slices.ContainsFunc(s.Bindings, func(b bind.Binding) bool { return b.Path == c.path && b.Exact() })
}

// keyedBy returns the scheme with one column as its key.
func (ch Chooser) keyedBy(s Scheme, key candidate, columns []column) Scheme {
	s.Key = []jsonpath.Path{key.path}
	isLink := linkName.MatchString(key.name) || key.mostly(isLinkOrPath)
	if isLink && !ch.Version1 {
		s = s.withLinkRules(key.column)
	} else {
		s.NoQuery = key.queryOnlyTracks()
	}
	if key.reason.Weight < namedLink.Weight { // such a key may well repeat, so any other difference makes another record
		s.TieBreaker = s.otherStablePaths(columns)
		return s
	}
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
	if isLink && !ch.Version1 {
		s = s.withoutTags(key.column, columns)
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
	s.TieBreaker = s.otherStablePaths(columns)
	if len(s.Key) == 0 {
		s.Key, s.TieBreaker = s.TieBreaker, nil
	}
	if len(s.Key) == 0 {
		s.Key = []jsonpath.Path{jsonpath.Root}
	}
	return s
}

// otherStablePaths returns the paths of the columns that are neither in the key nor volatile.
func (s Scheme) otherStablePaths(columns []column) (paths []jsonpath.Path) {
	for _, c := range columns {
		if !slices.Contains(s.Key, c.path) && !c.isVolatile() {
			paths = append(paths, c.path)
		}
	}
	return paths
}

// proseColumns returns the columns of text that a person wrote, those with the most distinct values first.
func proseColumns(columns []column) []column {
	prose := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !c.isProse() })
	slices.SortStableFunc(prose, func(a, b column) int { return cmp.Compare(b.distinct, a.distinct) })
	return prose
}
