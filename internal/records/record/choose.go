package record

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	// In order of trust.
	idNames = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^_?(id|uuid|guid|pk|object_?id)$`),
		regexp.MustCompile(`(?i)^(sku|uid|key|slug|asin|isbn|code|handle)$`),
		regexp.MustCompile(`[a-z](Id|ID|_id|-id)$`),
	}
	// What describes a request or a place in the list, and not the record.
	passingName = regexp.MustCompile(`(?i)track|impression|request|session|query|trace|rank|score|position|index|cursor|^_|^n$`)
	linkName    = regexp.MustCompile(`(?i)^(url|link|href|permalink|path)$`)
	imageName   = regexp.MustCompile(`(?i)image|img|thumb|photo|avatar|icon`)
	changing    = regexp.MustCompile(`(?i)\p{Sc}|^\d{4}-\d\d-\d\d|\bago$|^[\d\s.,:/-]+\pL{0,12}$`)
	count       = regexp.MustCompile(`^[\pL: ]{0,12}\d+([ ,.]\d{3})*[\pL ]{0,12}$`)
	relative    = regexp.MustCompile(`(?i)\bago$|^\d\d?:\d\d(:\d\d)?$`)
)

// Choose picks the key for records like the samples: an id, else a link, else a hash of the fields that are
// least likely to change. With onCards it picks only what the bindings can take from a card too.
func Choose(samples []string, form Form, bindings []Binding, onCards bool) Scheme {
	scheme := Scheme{Form: form, Bindings: bindings}
	columns := columnsOf(samples)
	bound := func(c column, inside bool) bool {
		return slices.ContainsFunc(bindings, func(b Binding) bool { return b.Path == c.path && b.exact() && (!inside || b.Prefix != "") })
	}
	usable := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return onCards && !bound(c, false) })
	wordy := slices.DeleteFunc(slices.Clone(usable), func(c column) bool { return !c.wordy() })
	moreDistinct := func(a, b column) int { return cmp.Compare(b.distinct, a.distinct) }
	slices.SortStableFunc(wordy, moreDistinct)

	var tests []func(column) bool
	for _, shape := range idNames {
		tests = append(tests, func(c column) bool { return form != Card && shape.MatchString(c.name) })
	}
	tests = append(tests, func(c column) bool { return bound(c, true) }, func(c column) bool { return linkName.MatchString(c.name) })
	// Of two ids, such as a product's and its variant's, the key is the one that tells more records apart.
	byDistinct := slices.Clone(usable)
	slices.SortStableFunc(byDistinct, moreDistinct)
	for _, test := range tests {
		for _, c := range byDistinct {
			if !test(c) || !mostOf(c.distinct, c.samples) || c.name != "_id" && passingName.MatchString(c.name) {
				continue
			}
			scheme.Key, scheme.NoQuery = []jsonpath.Path{c.path}, c.tracksInQuery()
			if at := slices.IndexFunc(wordy, func(w column) bool { return w.path != c.path }); at >= 0 {
				scheme.Witness = []jsonpath.Path{wordy[at].path}
			}
			if linkName.MatchString(c.name) { // it may lead to what several records are about, such as a vendor
				scheme.Details = details(usable)
			}
			return scheme
		}
	}

	scheme.Hashed = true
	keys := make([]string, len(samples))
	for _, c := range wordy {
		longer := slices.Clone(keys)
		for i, value := range c.values {
			longer[c.rows[i]] += value
		}
		if distinct(longer) > distinct(keys) {
			keys = longer
			scheme.Key = append(scheme.Key, c.path)
		}
	}
	for _, c := range usable {
		if !slices.Contains(scheme.Key, c.path) && !c.passing() {
			scheme.Witness = append(scheme.Witness, c.path)
		}
	}
	if len(scheme.Key) == 0 {
		scheme.Key, scheme.Witness = scheme.Witness, nil
	}
	if len(scheme.Key) == 0 {
		scheme.Key = []jsonpath.Path{jsonpath.Root}
	}
	return scheme
}

// details returns the columns that seldom change while a list is read: not counts, such as views, nor addresses.
func details(columns []column) (paths []jsonpath.Path) {
	for _, c := range columns {
		if !c.passing() && !c.mostly(count.MatchString) && !c.mostly(func(value string) bool { return strings.HasPrefix(value, "http") }) {
			paths = append(paths, c.path)
		}
	}
	return paths
}

// Named is the scheme for a key that a profile names: fields of the samples, or of the cards that are bound to them.
func Named(names []string, samples []string, form Form, bindings []Binding) (Scheme, error) {
	scheme := Scheme{Key: pathsOf(names), Bindings: bindings}
	// Without one of its fields, as after a slip of the pen, a key would merge records.
	absent := func(path jsonpath.Path) bool {
		_, keyed := Scheme{Form: scheme.Form, Key: []jsonpath.Path{path}, Bindings: bindings}.Identify(samples, form)
		return keyed == 0
	}
	for _, scheme.Form = range []Form{form, Card, JSON} {
		if scheme.Fits(samples, form) && !slices.ContainsFunc(scheme.Key, absent) {
			return scheme, nil
		}
	}
	var fields []string
	for _, c := range columnsOf(samples) {
		fields = append(fields, c.name)
	}
	return scheme, hint.Wrap(fmt.Errorf("the records have no field %s to take the key from", strings.Join(names, " and ")),
		"set key to one of "+strings.Join(fields, ", ")+", or leave it out")
}

// ByRow is the scheme for a key of the profile's own fields.
func ByRow(names []string) Scheme { return Scheme{Form: Row, Key: pathsOf(names)} }

// Rename returns the scheme with a key of other fields, which are of the same form.
func (s Scheme) Rename(names []string) Scheme {
	return Scheme{Form: s.Form, Key: pathsOf(names), Bindings: s.Bindings}
}

// IsNamed reports whether the scheme's key is the one that these names give.
func (s Scheme) IsNamed(names []string) bool { return s.SameKeys(s.Rename(names)) }

func pathsOf(names []string) (paths []jsonpath.Path) {
	for _, name := range names {
		path := jsonpath.Root.Key(name)
		if strings.HasPrefix(name, "$.") {
			path = jsonpath.Path(name)
		}
		paths = append(paths, path)
	}
	return paths
}
