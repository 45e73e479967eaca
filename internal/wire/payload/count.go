package payload

import "fmt"

// maxValues bounds the memory for an answer that has to be decoded. A value may take one or two bytes there, and a
// hundred once it is decoded. Plain JSON is read in place, and needs no such limit.
const maxValues = 5_000_000

var errTooManyValues = fmt.Errorf("it has more than %d million values", maxValues/1_000_000)

// countValues returns about how many values JSON or a script has, by the commas outside its double quotes.
func countValues(text string) int {
	count, isQuoted := 1, false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			isQuoted = !isQuoted
		case text[i] == ',' && !isQuoted:
			count++
		}
	}
	return count
}
