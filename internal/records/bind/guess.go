package bind

import (
	"cmp"
	"slices"
	"strings"
)

// This file guesses templates from single samples. [search.byTemplate] then tries them on all.

// A piece is a place in a card's text that a slot could have filled.
type piece struct {
	from, to int
	slot
}

// These bound the number of combinations that are tried. The longest pieces are kept.
const (
	maxPieces = 24
	maxSlots  = 4
)

// guesses returns the templates that explain one of the seeds.
func (s *search) guesses() (all []template) {
	known := map[string]bool{}
	add := func(t template) {
		if text := t.String(); !known[text] {
			known[text] = true
			all = append(all, t)
		}
	}
	for _, seed := range s.seeds() {
		sample := s.samples[seed]
		shown, value := sample.Shown[0], s.field.Value(sample.Shown[:1])
		var pieces []piece
		for path, leaf := range firstLeaves(sample.Object) {
			for _, f := range formatsFor(path, leaf, shown, s.field.CleanMarkup) {
				text := f.write(leaf)
				if text == "" || s.field.Number && !f.plain {
					continue
				}
				if f.plain && value != "" && s.field.Value([]string{text}) == value { // the card may word it otherwise
					s.withArrays(template{literals: []string{"", ""}, slots: []slot{newSlot(path, f)}}, add)
				}
				for _, at := range occurrences(shown, text) {
					pieces = append(pieces, piece{at, at + len(text), newSlot(path, f)})
				}
			}
		}
		for _, p := range pieces {
			s.withArrays(templateAround(shown, []piece{p}), add)
		}
		slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
		pieces = pieces[:min(len(pieces), maxPieces)]
		slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.from, b.from) })
		combine(nil, pieces, func(chosen []piece) { add(templateAround(shown, chosen)) })
	}
	return all
}

// withArrays offers a template with one slot, and the same for every element if the slot is the first of an array.
func (s *search) withArrays(t template, offer func(template)) {
	offer(t)
	only := t.slots[0]
	if every, isFirst := everyElement(only.path); isFirst && !s.field.Single {
		t.slots = []slot{newSlot(every, only.format)}
		offer(t)
	}
}

// combine offers every choice of pieces that do not overlap. They are in the order of their starts.
func combine(chosen, pieces []piece, offer func([]piece)) {
	for i, p := range pieces {
		if len(chosen) == maxSlots || len(chosen) > 0 && p.from < chosen[len(chosen)-1].to {
			continue
		}
		longer := append(slices.Clip(chosen), p)
		offer(longer)
		combine(longer, pieces[i+1:], offer)
	}
}

// templateAround returns the template that has the pieces as its slots, and the rest of the text as its literals.
func templateAround(shown string, pieces []piece) (t template) {
	from := 0
	for _, p := range pieces {
		t.literals = append(t.literals, shown[from:p.from])
		t.slots = append(t.slots, p.slot)
		from = p.to
	}
	t.literals = append(t.literals, shown[from:])
	return t
}

// occurrences returns where a text stands in another as words and numbers of its own: 12 is not in 3125.
// A longer word may have an ending, as product has in /products/.
func occurrences(shown, text string) (places []int) {
	// A value that occurs more often is too short to mean anything. A stem is long enough not to start a word by chance.
	const maxOccurrences, minStem = 3, 4
	isStem := len(text) >= minStem && !strings.ContainsAny(text, "0123456789")
	joined := func(at int) bool {
		return at > 0 && at < len(shown) && charClass(shown[at-1]) != 0 && charClass(shown[at-1]) == charClass(shown[at])
	}
	for from := 0; len(places) < maxOccurrences; from++ {
		at := strings.Index(shown[from:], text)
		if at < 0 {
			break
		}
		from += at
		if !joined(from) && (!joined(from+len(text)) || isStem) {
			places = append(places, from)
		}
	}
	return places
}

// charClass returns 1 for an ASCII digit, 2 for an ASCII letter, and 0 for anything else.
func charClass(b byte) int {
	switch {
	case b >= '0' && b <= '9':
		return 1
	case b|0x20 >= 'a' && b|0x20 <= 'z':
		return 2
	}
	return 0
}
