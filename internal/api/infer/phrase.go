package infer

import (
	"index/suffixarray"
	"slices"
	"strings"
)

// A phrase is the start of a record's text. A card may add to that text or cut it short, and still have the phrase.
type phrase struct {
	text      string
	truncated bool
}

func phraseOf(text string) phrase {
	return phrase{text: text[:min(len(text), maxPhraseLength)], truncated: len(text) > maxPhraseLength}
}

// occursIn reports whether the text has the phrase. It does not find "item 1" in "item 12".
func (p phrase) occursIn(text string) bool {
	_, after, found := strings.Cut(text, p.text)
	digitFollows := after != "" && '0' <= after[0] && after[0] <= '9'
	return found && (p.truncated || !digitFollows)
}

// A phraseIndex finds the cards that have a phrase, without reading every card for every record.
type phraseIndex struct {
	texts    []string           // the whole text of each card
	suffixes *suffixarray.Index // of the texts, joined end to end
	ends     []int              // where each text ends in suffixes
	cache    map[phrase][]int
}

func newPhraseIndex(texts []string) *phraseIndex {
	index := &phraseIndex{texts: texts, cache: map[phrase][]int{}}
	var joined []byte
	for _, text := range texts {
		joined = append(joined, text...)
		index.ends = append(index.ends, len(joined))
	}
	index.suffixes = suffixarray.New(joined)
	return index
}

func (x *phraseIndex) cardsWith(p phrase) []int {
	if cards, cached := x.cache[p]; cached {
		return cards
	}
	var cards []int
	for _, offset := range x.suffixes.Lookup([]byte(p.text), -1) {
		card, _ := slices.BinarySearch(x.ends, offset+1)
		cards = append(cards, card)
	}
	if cards == nil {
		return nil // most phrases are on no card, and would only swell the cache
	}
	slices.Sort(cards)
	x.cache[p] = slices.DeleteFunc(slices.Compact(cards), func(card int) bool { return !p.occursIn(x.texts[card]) })
	return x.cache[p]
}
