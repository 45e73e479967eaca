package payload

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// The library devalue flattens the data of SvelteKit and Nuxt into a [table]. Nuxt's _payload.json is a bare table.

// devalueStart matches a first entry that holds nothing but indexes, and is followed by another entry.
var devalueStart = regexp.MustCompile(`^\[(\{("[^"]*":-?\d+,?)+\}|\[("\w+",)?[-\d,]+\]),`)

func isDevalue(b body) bool { return devalueStart.MatchString(b.text) && isJSON(b) }

func decodeDevalue(b body) (string, error) {
	entries := gjson.Parse(b.text)
	// Rows of small numbers, such as [[1,2],[0,1],[2,2]], could pass for a table. A real one has entries of several kinds.
	if !hasSeveralKinds(entries) {
		return "", errOtherFormat
	}
	if countValues(b.text) > maxValues {
		return "", errTooManyValues
	}
	root := readDevalue(entries, nil)
	if root == nil {
		return "", errOtherFormat
	}
	return root.toJSON(len(b.text))
}

func hasSeveralKinds(entries gjson.Result) bool {
	for _, entry := range entries.ForEach {
		if entry.Raw[0] != entries.Raw[1] {
			return true
		}
	}
	return false
}

// readDevalue returns the value of a table, or nil if it is none. promise gives the datum for a promise's id; it may be nil.
func readDevalue(entries gjson.Result, promise func(id string) *datum) *datum {
	if countValues(entries.Raw) > maxValues {
		return nil
	}
	// The index -7 opens a sparse array, which is not read.
	t := &table{dialect: dialect{lowestIndex: -6, negativeZero: -6, key: func(_ *table, key string) *datum { return newText(key) }}}
	t.tagged = func(t *table, tag string, arguments []gjson.Result) *datum {
		if tag != "Promise" || promise == nil || len(arguments) != 1 {
			return devalueTagged(t, tag, arguments)
		}
		return newAlias(promise(t.entryAt(arguments[0]).Raw))
	}
	if root := t.add(entries); t.isSound() {
		return root
	}
	return nil
}

func devalueTagged(t *table, tag string, arguments []gjson.Result) *datum {
	switch {
	case tag == "Set":
		return newArray(t.allAt(arguments)...)
	case tag == "Map":
		return t.mapAt(arguments)
	case tag == "null": // an object with no prototype, whose keys are given as they are
		result := newObject()
		for pair := range slices.Chunk(arguments, 2) {
			result.add(pair[0].Str, t.at(pair[len(pair)-1]))
		}
		return result
	case len(arguments) == 0:
		return t.misfit()
	case arguments[0].Type == gjson.String: // a Date, BigInt, URL, RegExp or the like, given by its text
		return newText(arguments[0].Str)
	case tag == "EmptyRef", tag == "EmptyShallowRef":
		return emptyRef(t.entryAt(arguments[0]).Str)
	}
	// Nuxt's Reactive, ShallowReactive and Ref, a typed array, or a class that the site has registered.
	return newAlias(t.at(arguments[0]))
}

// emptyRef returns the falsy value of a Vue ref, which Nuxt sends as a string of JSON, or as "_" for undefined.
func emptyRef(text string) *datum {
	const maxLength = 16 // no falsy value is longer, and any number of refs may share one text
	if len(text) <= maxLength && jsonpath.Valid(text) {
		return newScalar(text)
	}
	return newNull()
}
