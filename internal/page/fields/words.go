package fields

import (
	"slices"
	"strings"
	"unicode"
)

// wordsOf returns the words of a text or of a name such as postDate or post-date, in lower case.
func wordsOf(text string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range text {
		isPart := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
		if !isPart || unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		if isPart {
			spaced.WriteRune(unicode.ToLower(r))
		}
		before = r
	}
	return strings.Fields(spaced.String())
}

// maxNameWords is where a long label or heading is cut, to keep the name usable.
const maxNameWords = 5

// Name turns "Ships from:" and shipsFrom into ships_from.
func Name(text string) string {
	words := wordsOf(text)
	return strings.Join(words[:min(len(words), maxNameWords)], "_")
}

// lengthOf returns how much a text says, in letters. An ideograph or a syllable counts as two.
func lengthOf(text string) (length int) {
	const firstCJK = 0x2E80
	for _, r := range text {
		if length++; r >= firstCJK {
			length++
		}
	}
	return length
}

func hasAny(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

func (n *node) hasClassWord(set map[string]bool) bool {
	return !n.isText() && hasAny(wordsOf(n.attr("class")), set)
}

func count[T any](items []T, test func(T) bool) (passed int) {
	for _, item := range items {
		if test(item) {
			passed++
		}
	}
	return passed
}

// most reports whether more than half of the items pass a test.
func most[T any](items []T, test func(T) bool) bool { return 2*count(items, test) > len(items) }

// nearlyAll reports whether there are items, and at least four in five pass a test.
func nearlyAll[T any](items []T, test func(T) bool) bool {
	return len(items) > 0 && 5*count(items, test) >= 4*len(items)
}

func every[T any](items []T, test func(T) bool) bool { return count(items, test) == len(items) }

func filter[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// commonest returns the first of the items that occur most often, and how often that is.
func commonest[T comparable](items []T) (found T, times int) {
	counts := map[T]int{}
	for _, item := range items {
		counts[item]++
	}
	for _, item := range items {
		if counts[item] > times {
			found, times = item, counts[item]
		}
	}
	return found, times
}

func distinct[T comparable](items []T) int {
	set := map[T]bool{}
	for _, item := range items {
		set[item] = true
	}
	return len(set)
}
