package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Listing is a place in an answer that lists codes with their names.
type Listing struct {
	At jsonpath.Path `json:"at,omitempty"` // the array or object that has an entry for each code; "" if the answer is one entry
	// Code and Name are paths within an entry. If Code is empty, an entry's code is its key or its index.
	Code jsonpath.Path `json:"code,omitempty"`
	Name jsonpath.Path `json:"name"`
}

// A seededListing is a listing with the code of the entry that led to it.
type seededListing struct {
	Listing
	seedCode string
}

// listingsOf returns the listings that have an entry with the name, and with one of the codes.
func listingsOf(answer gjson.Result, name string, codes map[string][]jsonpath.Path) (found []seededListing) {
	// An entry is a name, or a small object. Larger values are not searched as entries, but are as listings.
	const maxEntryBytes = 4 << 10
	const maxListings = 20 // a name that occurs more often is a value of the records themselves
	search := func(at jsonpath.Path, key string, entry gjson.Result) {
		if len(entry.Raw) > maxEntryBytes || !mayHold(entry, name) {
			return
		}
		values := pathsByValue(entry)
		for _, namePath := range values[name] {
			if codes[key] != nil {
				found = append(found, seededListing{Listing{At: at, Name: namePath}, key})
			}
			for _, code := range slices.Sorted(maps.Keys(values)) {
				if code != name && codes[code] != nil {
					found = append(found, seededListing{Listing{at, values[code][0], namePath}, code})
				}
			}
		}
	}
	jsonpath.Walk(answer, func(at jsonpath.Path, container gjson.Result) bool {
		if container.Type != gjson.JSON || len(found) >= maxListings || !mayHold(container, name) {
			return false
		}
		for key, entry := range container.ForEach {
			search(at, key.String(), entry)
		}
		return true
	})
	if answer.IsObject() {
		search("", "", answer)
	}
	// A field that holds the code is better evidence than a position, which may equal the code by chance.
	slices.SortStableFunc(found, func(a, b seededListing) int { return min(len(b.Code), 1) - min(len(a.Code), 1) })
	return found[:min(len(found), maxListings)]
}

// mayHold is a quick test of whether a text is somewhere in a JSON value. A text with an escape may be any text.
func mayHold(value gjson.Result, text string) bool {
	return strings.Contains(value.Raw, text) || strings.Contains(value.Raw, `\`)
}

// namesFrom is [Listing.Names] for all answers of an endpoint.
func (l Listing) namesFrom(endpoint string, answers []Answer) map[string]string {
	var documents []gjson.Result
	for _, answer := range answers {
		if answer.Endpoint == endpoint {
			documents = append(documents, answer.Data)
		}
	}
	return l.Names(documents...)
}

// Names returns the listing's names in some answers, by code. It leaves out a code with two names.
func (l Listing) Names(documents ...gjson.Result) map[string]string {
	names, ambiguous := map[string]string{}, map[string]bool{}
	codePath, _ := l.Code.Compile() // an empty path finds nothing
	namePath, _ := l.Name.Compile()
	for _, document := range documents {
		for key, entry := range l.entries(document).ForEach {
			code, name := jsonpath.Text(codePath.Get(entry)), cleaned(namePath.Get(entry))
			if l.Code == "" {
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

// IsEmptyIn reports whether an answer without names still has the listing's shape: it has no entries, or entries
// whose codes have no name.
func (l Listing) IsEmptyIn(document gjson.Result) bool {
	entries := l.entries(document)
	for _, entry := range entries.ForEach {
		if entry.Type != gjson.Null && !l.Name.Get(entry).Exists() {
			return false
		}
	}
	return entries.Exists()
}

func (l Listing) entries(document gjson.Result) gjson.Result {
	if l.At == "" {
		return gjson.Parse("[" + document.Raw + "]")
	}
	return l.At.Get(document)
}
