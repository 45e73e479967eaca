// Package bind works out how the text on a card comes from the API's object for the same record. It is given
// samples of both, and guesses nothing that they do not show.
//
// [Find] returns a [Formula], which gives a field's text without the card, however the page formats it.
// [Reversible] returns a [Binding], which allows much less but also leads back from the card to the API's value,
// as a key needs. The two have separate searches: a binding is stored with a site's keys, so a format that is added
// for formulas must not change which binding is found.
//
// [FindLookup] finds the names for an object's codes in the other answers that a page fetched.
package bind

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Sample is an API's object, with the texts that its card shows for one field.
type Sample struct {
	Object gjson.Result
	Shown  []string
}

// leaves yields the plain values of an object, nulls too.
func leaves(object gjson.Result) iter.Seq2[jsonpath.Path, gjson.Result] {
	return func(yield func(jsonpath.Path, gjson.Result) bool) {
		goOn := true
		jsonpath.Walk(object, func(path jsonpath.Path, value gjson.Result) bool {
			if goOn && value.Type != gjson.JSON {
				goOn = yield(path, value)
			}
			return goOn
		})
	}
}

// everyElement turns a path through the first element of an array into the path through all its elements.
func everyElement(path jsonpath.Path) (_ jsonpath.Path, isFirst bool) {
	at := strings.LastIndex(string(path), "[0]")
	if at < 0 {
		return path, false
	}
	return path[:at].Every() + path[at+len("[0]"):], true
}
