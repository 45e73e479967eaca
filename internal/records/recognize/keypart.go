package recognize

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// When a site changes its links or ids, a part of each key usually stays. keyParts are the parts that are tried. Each is
// given the words of a key that tell it from the other keys.
var keyParts = [...]func(words []string) string{
	func(words []string) string { return strings.Join(words, " ") },            // /product/amber-kettle and /shop/amber-kettle.html
	func(words []string) string { return firstNumber(slices.All(words)) },      // /product/17 and /p/17-kettle-2
	func(words []string) string { return firstNumber(slices.Backward(words)) }, // /product/17 and /aisle-4/17
}

func firstNumber(words iter.Seq2[int, string]) string {
	for _, word := range words {
		if '0' <= word[0] && word[0] <= '9' {
			return strings.TrimLeft(word, "0") + "#" // without the mark, the number 0 would pass for no number
		}
	}
	return ""
}

// partsOfKeys returns, for each of the keyParts, its fingerprint in each of the keys.
func partsOfKeys(keys []string) (parts [len(keyParts)][]fingerprint) {
	common := commonWords(keys)
	for _, key := range keys {
		var own []string
		for _, w := range wordsOf(key) {
			if !common[w] {
				own = append(own, w.text)
			}
		}
		for i, part := range keyParts {
			parts[i] = append(parts[i], fingerprintOf(part(own)))
		}
	}
	return parts
}

// A word is a run of digits or of letters in a key.
type word struct {
	text string
	// repeat counts the equal words before it. In /v2/item/2, all keys share the first 2, and the second is the id.
	repeat int
}

var wordPattern = regexp.MustCompile(`[0-9]+|\pL+`)

func wordsOf(key string) (words []word) {
	for _, text := range wordPattern.FindAllString(strings.ToLower(record.KeyWithoutSession(key)), -1) {
		next := word{text: text}
		for slices.Contains(words, next) {
			next.repeat++
		}
		words = append(words, next)
	}
	return words
}

// commonWords returns the words that nearly all keys have, such as those of a domain, a folder or a prefix.
func commonWords(keys []string) map[word]bool {
	counts, sampled := map[word]int{}, 0
	for row := 0; row < len(keys); row += 1 + len(keys)/SampleSize {
		sampled++
		for _, w := range wordsOf(keys[row]) {
			counts[w]++
		}
	}
	common := map[word]bool{}
	for w, count := range counts {
		common[w] = record.NearlyAll(count, sampled)
	}
	return common
}
