package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Lookup has the names for the codes at one path of the API's objects, such as "Garden" for a room_id of 2.
// The names come from an answer that the page fetched. A lookup is stored with a plan.
type Lookup struct {
	Path  jsonpath.Path     `json:"path"`
	Names map[string]string `json:"names"` // by code
}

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
		} else if truthy(code) { // null, 0 and "" stand for no code
			return nil, errUnlikeSamples
		}
	}
	return names, nil
}

// explains reports whether the lookup gives every sample its texts.
func (l lookupRule) explains(samples []Sample) bool {
	return !slices.ContainsFunc(samples, func(s Sample) bool {
		names, err := l.show(s.Object)
		return err != nil || !slices.Equal(names, s.Shown)
	})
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

// FindLookup returns the lookup that gives every sample its texts, or nil.
func FindLookup(samples []Sample, answers []Answer) *Lookup {
	seed := slices.IndexFunc(samples, func(s Sample) bool { return len(s.Shown) > 0 })
	if seed < 0 || !showsSharedNames(samples) {
		return nil
	}
	name, codePaths := samples[seed].Shown[0], pathsByValue(samples[seed].Object)
	for _, answer := range answers {
		for _, found := range listingsOf(answer.Data, name, codePaths) {
			names := found.names(answer.Endpoint, answers)
			for _, path := range codePaths[found.seedCode] {
				if lookup := (&Lookup{path, names}); newLookupRule(lookup).explains(samples) {
					return lookup
				}
			}
		}
	}
	return nil
}

// showsSharedNames reports whether the samples show several names, and some of them twice. A text that each record
// has for itself is no name for a code, and would be out of date by the next run.
func showsSharedNames(samples []Sample) bool {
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

// A listing is a place in an answer that may list codes with their names.
type listing struct {
	at jsonpath.Path // the array or object that has an entry for each code
	// code and name are paths within an entry. If code is empty, an entry's code is its key or its index.
	code, name jsonpath.Path
	seedCode   string // the code of the entry that led to the listing
}

// listingsOf returns the listings that have an entry with the name, and with one of the codes.
func listingsOf(answer gjson.Result, name string, codes map[string][]jsonpath.Path) (found []listing) {
	// An entry is a name, or a small object. Larger values are not searched as entries, but are as listings.
	const maxEntryBytes = 4 << 10
	const maxListings = 20 // a name that occurs more often is a value of the records themselves
	jsonpath.Walk(answer, func(at jsonpath.Path, container gjson.Result) bool {
		if container.Type != gjson.JSON || len(found) >= maxListings || !mayHold(container, name) {
			return false
		}
		for key, entry := range container.ForEach {
			if len(entry.Raw) > maxEntryBytes || !mayHold(entry, name) {
				continue
			}
			values := pathsByValue(entry)
			for _, namePath := range values[name] {
				if codes[key.String()] != nil {
					found = append(found, listing{at: at, name: namePath, seedCode: key.String()})
				}
				for _, code := range slices.Sorted(maps.Keys(values)) {
					if code != name && codes[code] != nil {
						found = append(found, listing{at, values[code][0], namePath, code})
					}
				}
			}
		}
		return true
	})
	// A field that holds the code is better evidence than a position, which may equal the code by chance.
	slices.SortStableFunc(found, func(a, b listing) int { return min(len(b.code), 1) - min(len(a.code), 1) })
	return found[:min(len(found), maxListings)]
}

// mayHold is a quick test of whether a text is somewhere in a JSON value. A text with an escape may be any text.
func mayHold(value gjson.Result, text string) bool {
	return strings.Contains(value.Raw, text) || strings.Contains(value.Raw, `\`)
}

// names returns the listing's names by code, from all answers of an endpoint. It leaves out a code with two names.
func (l listing) names(endpoint string, answers []Answer) map[string]string {
	names, ambiguous := map[string]string{}, map[string]bool{}
	codePath, _ := l.code.Compile() // an empty path finds nothing
	namePath, _ := l.name.Compile()
	for _, answer := range answers {
		if answer.Endpoint != endpoint {
			continue
		}
		for key, entry := range l.at.Get(answer.Data).ForEach {
			code, name := jsonpath.Text(codePath.Get(entry)), cleaned(namePath.Get(entry))
			if l.code == "" {
				code = key.String()
			}
			if earlier, known := names[code]; known && earlier != name {
				ambiguous[code] = true
			}
			names[code] = name
		}
	}
	maps.DeleteFunc(names, func(code, name string) bool { return ambiguous[code] || code == "" || name == "" })
	return names
}
