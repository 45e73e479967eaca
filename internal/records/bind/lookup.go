package bind

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Lookup has the names for the codes at one path of the API's objects, such as "Garden" for a room_id of 2.
// The names come from an answer that the page fetched. A lookup is stored with a plan.
type Lookup struct {
	Path  jsonpath.Path     `json:"path"`
	Names map[string]string `json:"names"` // by code
	// Field is the card's field that shows the names. Lookups that the first release stored lack it.
	Field string `json:"field,omitempty"`

	// Where discovery found the names.
	Endpoint string  `json:"-"`
	Listing  Listing `json:"-"`
}

// ErrUnknownCode is for an object with a code that has no known name.
var ErrUnknownCode = errors.New("no name is known for its code")

// IsCode reports whether a value stands for something. null, 0 and "" do not, unless a lookup has a name for them.
func IsCode(value gjson.Result) bool { return truthy(value) }

func (l *Lookup) source() Source { return Source{Path: l.Path, IsCode: true} }

// A lookupRule is a [Lookup] with its path compiled.
type lookupRule struct {
	*Lookup
	codes jsonpath.Compiled
}

func newLookupRule(l *Lookup) lookupRule {
	codes, _ := l.Path.Compile() // it comes from a walk
	return lookupRule{l, codes}
}

func (l lookupRule) show(object gjson.Result) (names []string, _ error) {
	for _, code := range l.codes.All(object) {
		name, known := l.Names[jsonpath.Text(code)]
		if known {
			names = append(names, name)
		} else if IsCode(code) {
			return nil, ErrUnknownCode
		}
	}
	return names, nil
}

// Explains reports whether the lookup gives every sample its texts. The last cards may have been seen before the call
// for their names was answered. They do not count if they show no name, and the lookup still lacks one of theirs.
func (l *Lookup) Explains(samples []Sample) bool {
	rule := newLookupRule(l)
	settled := len(samples)
	for settled > 0 && len(samples[settled-1].Shown) == 0 {
		settled--
	}
	lacksName := func(s Sample) bool {
		_, err := rule.show(s.Object)
		return err != nil
	}
	if slices.ContainsFunc(samples[settled:], lacksName) {
		samples = samples[:settled]
	}
	return settled > 0 && !slices.ContainsFunc(samples, func(s Sample) bool {
		names, err := rule.show(s.Object)
		return err != nil || !slices.Equal(names, s.Shown)
	})
}

// Lookup returns the lookup that the formula takes its texts from, or nil.
func (f *Formula) Lookup() *Lookup {
	rule, _ := f.rules[0].(lookupRule)
	return rule.Lookup
}

func (s *search) byLookup() *Formula {
	if s.field.Lookup == nil {
		return nil
	}
	return &Formula{field: s.field, rules: []rule{newLookupRule(s.field.Lookup)}}
}

// Answer is the data that one of the page's calls has brought.
type Answer struct {
	Endpoint string // the answers of one endpoint may each hold a part of a lookup
	Data     gjson.Result
}

// FindLookup returns the lookup that gives every sample the texts that its card shows in a field, or nil.
func FindLookup(field string, samples []Sample, answers []Answer) *Lookup {
	seed := slices.IndexFunc(samples, func(s Sample) bool { return len(s.Shown) > 0 })
	if seed < 0 {
		return nil
	}
	name, codePaths := samples[seed].Shown[0], pathsByValue(samples[seed].Object)
	for _, answer := range answers {
		for _, found := range listingsOf(answer.Data, name, codePaths) {
			names := found.namesFrom(answer.Endpoint, answers)
			for _, path := range codePaths[found.seedCode] {
				lookup := &Lookup{Path: path, Names: names, Field: field, Endpoint: answer.Endpoint, Listing: found.Listing}
				if lookup.Explains(samples) {
					return lookup
				}
			}
		}
	}
	return nil
}

// ShowsSharedNames reports whether the samples show several names, and some of them twice. A text that each record
// has for itself is no name for a code, and would be out of date by the next run.
func ShowsSharedNames(samples []Sample) bool {
	var names []string
	for _, s := range samples {
		names = append(names, s.Shown...)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	return len(distinct) > 1 && len(distinct) < len(names) && slices.ContainsFunc(distinct, hasLetter)
}

// pathsByValue returns the paths at which an object has each of its values.
func pathsByValue(object gjson.Result) map[string][]jsonpath.Path {
	paths := map[string][]jsonpath.Path{}
	for path, leaf := range firstLeaves(object) {
		if code := jsonpath.Text(leaf); code != "" {
			if every, isFirst := everyElement(path); isFirst {
				paths[code] = append(paths[code], every)
			}
			paths[code] = append(paths[code], path)
		}
	}
	return paths
}
