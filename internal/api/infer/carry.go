package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/prefer"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// Whether a leaf is carried over from the previous answer. Lengths are in bytes.
const (
	minRepeatedCursorLength = 8    // a shorter value that was sent twice running is in the answer by chance
	minConvertedLength      = 4    // shorter numbers are one more or less than each other by chance
	maxEscapedGrowth        = 6    // a quotation mark is six bytes as &quot;
	maxNextURLLength        = 4095 // a longer text with a slash in it is content, not a link
)

// asCarry finds the place in each answer that had the leaf's value for the following request.
func (t *trace) asCarry(address string) (recipe.Carry, bool) {
	last := t.last()
	want := t.sent(last, address)
	if want == "" || last == 0 {
		return recipe.Carry{}, false
	}
	repeated := last > 1 && want == t.sent(last-1, address)
	if repeated && len(want) < minRepeatedCursorLength {
		return recipe.Carry{}, false
	}
	var found []recipe.Carry
	for _, source := range t.sources[last-1] {
		for _, carry := range guessCarries(address, want, source, t.values[last-1][source]) {
			fitsPlace := !carry.As.WritesRaw() || t.leaves[last][address].Raw != ""
			if fitsPlace && t.explainsEveryCall(carry) {
				found = append(found, carry)
			}
		}
	}
	if len(found) == 0 {
		return recipe.Carry{}, false
	}
	return slices.MinFunc(found, compareCarries), true
}

// guessCarries returns the ways in which the value at a source may have become the wanted value of a leaf.
func guessCarries(address, want string, source recipe.Source, value string) (guesses []recipe.Carry) {
	// A link to the next batch may be relative, and so differ from the URL that was sent.
	mayBeNextURL := address == leaf.URL && strings.ContainsAny(value, "/?") && len(value) <= maxNextURLLength
	if value == want || mayBeNextURL {
		guesses = append(guesses, recipe.Carry{At: address, From: source})
	}
	mayBeConverted := source.InLastRecord() && len(want) >= minConvertedLength
	mayBeEscaped := address != leaf.URL && len(value) <= maxEscapedGrowth*len(want)
	for _, conversion := range recipe.Conversions[1:] {
		carry := recipe.Carry{At: address, From: source, As: conversion}
		isPlausible := conversion.IsEscaping() && mayBeEscaped || !conversion.IsEscaping() && mayBeConverted
		if isPlausible && carry.AsSent(conversion.Apply(value)) == want {
			guesses = append(guesses, carry)
		}
	}
	// The page may have picked the value out of a link or a query string.
	if address != leaf.URL && value != want && strings.ContainsAny(value, "/?=") {
		for _, part := range leaf.Flat(leaf.In(value)) {
			if part.Value == want {
				guesses = append(guesses, recipe.Carry{At: address, From: source, Part: part.Address})
			}
		}
	}
	return guesses
}

func (t *trace) explainsEveryCall(carry recipe.Carry) bool {
	for call := 1; call <= t.last(); call++ {
		taken, sent := carry.AsSent(carry.Take(t.feed.Calls[call-1].Answer)), t.sent(call, carry.At)
		if carry.At == leaf.URL { // a browser escapes the spaces, quotes and non-ASCII letters of a link
			taken, sent = leaf.Unescape(taken, false), leaf.Unescape(sent, false)
		}
		if taken != sent {
			return false
		}
	}
	return true
}

// compareCarries sorts the better carry first. A value beside the records beats one in the last record, because its
// absence also tells where the list ends. A value that is taken as it stands is the least likely to agree by chance.
func compareCarries(a, b recipe.Carry) int {
	return cmp.Or(
		prefer.False(a.From.InLastRecord(), b.From.InLastRecord()),
		prefer.True(a.As == "", b.As == ""),
		prefer.True(a.Part == "", b.Part == ""),
		prefer.True(nextName.MatchString(string(a.From)), nextName.MatchString(string(b.From))),
	)
}
