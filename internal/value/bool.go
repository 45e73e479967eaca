package value

import (
	"errors"
	"sync"
)

var errNoBool = errors.New("it says neither yes nor no")

var answers = sync.OnceValue(func() phrasebook[bool] {
	book := phrasebook[bool]{}
	for e := range entries() {
		if e.role == "yes" || e.role == "no" {
			for _, text := range e.phrases {
				*book.add(phrase(text)) = e.role == "yes"
			}
		}
	}
	return book
})

// Bool reads a text that says yes or no and nothing else: "true", "0", "ja", "✓", "out of stock".
func Bool(text string) (bool, error) {
	const maxBytes = 200
	ts, _ := scan(text, maxBytes) // a longer text has no tokens, and so no answer
	for ts.at(len(ts) - 1).isSign(".!。") {
		ts = ts[:len(ts)-1]
	}
	end, answer := answers().longest(ts, 0)
	if answer == nil || end != len(ts) || ts[0].hasDigits(2, 2) {
		return false, errNoBool
	}
	return *answer, nil
}
