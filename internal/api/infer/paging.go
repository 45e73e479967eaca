package infer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// A flow follows each leaf of a feed's requests from call to call, beside the values of the answers between them.
type flow struct {
	feed    *Feed
	leaves  []map[string]leaf.Leaf
	sources [][]recipe.Source
	values  []map[recipe.Source]string

	backwards bool // it looks for the first batch, which a counter leads to and a carried value does not

	counters    []recipe.Counter // each starts at the first call, whether or not that has the leaf
	carried     []recipe.Carry
	refreshed   []recipe.Carry
	unexplained []string
}

func (f *Feed) flow() *flow {
	fl := &flow{feed: f}
	for _, call := range f.Calls {
		leaves := leaf.Index(leaf.Of(call.Request))
		leaves[leaf.URL] = leaf.Leaf{Address: leaf.URL, Value: call.URL}
		sources, values := call.Answer.Values(f.Recipe.Reading)
		fl.leaves, fl.sources, fl.values = append(fl.leaves, leaves), append(fl.sources, sources), append(fl.values, values)
	}
	// The pieces of a text are known by their number. Where the first call lacks one, others take its place.
	latest := fl.leaves[len(fl.leaves)-1]
	maps.DeleteFunc(fl.leaves[0], func(address string, l leaf.Leaf) bool { return l.Piece && l.Name != latest[address].Name })
	return fl
}

// explainPaging accounts for each leaf that changes, and makes the recipe start at the anchor.
func (f *Feed) explainPaging() {
	fl := f.flow()
	fl.explainAll()
	f.Recipe, f.Anchor = fl.recipe()
	f.Unexplained = fl.unexplained
	for _, c := range f.Recipe.Counters {
		f.reason("%s went %s", c.At, fl.history(c.At))
	}
	for _, c := range f.Recipe.Carried {
		f.reason("%s was each time the value at %s in the answer before", c.At, c.From)
	}
	f.Sizes = fl.sizes()
}

// The browser fills these in, and they never page: a form's random boundary may count by chance.
var browsersOwn = []string{"header.Cookie", "header.Referer", "header.Content-Type"}

func (fl *flow) explainAll() {
	roots := leaf.Of(fl.feed.Calls[len(fl.leaves)-1].Request)
	if !fl.backwards && fl.changes(leaf.URL) {
		if carry, ok := fl.carryFor(leaf.URL); ok {
			fl.carried = append(fl.carried, carry)
			roots = slices.DeleteFunc(roots, func(root leaf.Leaf) bool { return leaf.Within(root.Address, leaf.URL) })
		}
	}
	for _, root := range roots {
		if !slices.Contains(browsersOwn, root.Address) {
			fl.explain(root)
		}
	}
}

// explain accounts for a leaf as a whole if it can, else for those inside it. It reports whether any pages.
func (fl *flow) explain(l leaf.Leaf) bool {
	if !fl.changes(l.Address) {
		return false
	}
	carry, isCarried := fl.carryFor(l.Address)
	counter, isCounter := fl.counterFor(l.Address)
	switch {
	case isCarried && !isCounter && secret.Named(l.Name) && !secret.Pages(l.Name+string(carry.From)) && fl.pagesBesides(l):
		fl.refreshed = append(fl.refreshed, carry)
		return true
	case isCarried && (!isCounter || counter.By == recipe.ByPage && counter.Step != 0 || !fl.backwards && meantToBeCarried(carry, l)):
		fl.carried = append(fl.carried, carry)
		return true
	case isCounter:
		fl.counters = append(fl.counters, counter)
		return true
	}
	pages, before := false, len(fl.unexplained)
	if !isToken(l) {
		for _, inner := range l.Inside {
			pages = fl.explain(inner) || pages
		}
	}
	if !pages && !l.Piece && len(fl.unexplained) == before && strings.Contains(l.Address, ".") {
		fl.unexplained = append(fl.unexplained, l.Address)
	}
	return pages
}

// pagesBesides reports whether a leaf other than this one says where in the list a call is. If none does,
// a token that each answer hands on is the position.
func (fl *flow) pagesBesides(token leaf.Leaf) bool {
	for address, l := range fl.leaves[len(fl.leaves)-1] {
		if leaf.Within(address, token.Address) || leaf.Within(token.Address, address) || !fl.changes(address) || secret.Named(l.Name) && !secret.Pages(l.Name) {
			continue
		}
		if _, counts := fl.counterFor(address); counts && !l.Piece {
			return true
		}
		if _, carried := fl.carryFor(address); carried {
			return true
		}
	}
	return false
}

var hexadecimal = regexp.MustCompile(`^[0-9a-f-]{6,}$`)

// isToken reports whether the digits in a leaf are random, so that any pattern in them is chance.
func isToken(l leaf.Leaf) bool {
	return hexadecimal.MatchString(l.Value) && strings.ContainsAny(l.Value, "abcdef") ||
		len(l.Inside) > 2 && !strings.ContainsAny(l.Value, " ,;:|~/&={[") && strings.Count(l.Value, "-")+strings.Count(l.Value, "_") < len(l.Inside)-1
}

var (
	nextName = regexp.MustCompile(`(?i)next|cursor|continu|after|token`)
	idName   = regexp.MustCompile(`(?i)after|before|since|last|max|min|id$|cursor|until`)
)

// meantToBeCarried breaks the tie for a number that both counts evenly and stands in the answer before.
// A step that is neither a page nor a batch is no tie: only ids that happen to be evenly spaced take it.
// Counting would go wrong at the first gap; carrying, at the first change in what that other number means.
func meantToBeCarried(carry recipe.Carry, l leaf.Leaf) bool {
	if carry.From.InLastRecord() {
		return idName.MatchString(l.Name)
	}
	return nextName.MatchString(string(carry.From))
}

func (fl *flow) changes(address string) bool {
	last, ok := fl.leaves[len(fl.leaves)-1][address]
	return ok && slices.ContainsFunc(fl.leaves, func(leaves map[string]leaf.Leaf) bool {
		l, ok := leaves[address]
		return !ok || l.Value != last.Value
	})
}

func (fl *flow) history(address string) string {
	var values []string
	for _, leaves := range fl.leaves {
		values = append(values, cmp.Or(leaves[address].Value, "(none)"))
	}
	return strings.Join(values, ", ")
}

// carryFor finds the value in each answer that the leaf had in the request after it.
func (fl *flow) carryFor(address string) (recipe.Carry, bool) {
	last := len(fl.leaves) - 1
	want := fl.leaves[last][address].Value
	// A short value that does not change is in the answer by chance.
	if want == "" || last == 0 || last > 1 && want == fl.leaves[last-1][address].Value && len(want) < 8 {
		return recipe.Carry{}, false
	}
	var found []recipe.Carry
	for _, source := range fl.sources[last-1] {
		value := fl.values[last-1][source]
		var guesses []recipe.Carry
		for _, conversion := range recipe.Conversions {
			// Small numbers are one more or less than each other by chance.
			if conversion.Apply(value) == want && (conversion == "" || source.InLastRecord() && len(want) > 3) ||
				address == leaf.URL && conversion == "" && strings.ContainsAny(value, "/?") && len(value) < 4096 {
				guesses = append(guesses, recipe.Carry{At: address, From: source, As: conversion})
			}
		}
		if address != leaf.URL && value != want && strings.ContainsAny(value, "/?=") {
			for _, part := range leaf.Flat(leaf.In(value)) {
				if part.Value == want {
					guesses = append(guesses, recipe.Carry{At: address, From: source, Part: part.Address})
				}
			}
		}
		found = append(found, slices.DeleteFunc(guesses, func(c recipe.Carry) bool { return !fl.holds(c) })...)
	}
	if len(found) == 0 {
		return recipe.Carry{}, false
	}
	// A value beside the records also tells where the list ends. The fewer steps to it, the less is chance.
	rank := func(c recipe.Carry) []int {
		return []int{oneIf(c.From.InLastRecord()), oneIf(c.As != ""), oneIf(c.Part != ""), oneIf(!nextName.MatchString(string(c.From)))}
	}
	return slices.MinFunc(found, func(a, b recipe.Carry) int { return slices.Compare(rank(a), rank(b)) }), true
}

func (fl *flow) holds(carry recipe.Carry) bool {
	for i := 1; i < len(fl.leaves); i++ {
		if carry.Take(fl.feed.Calls[i-1].Answer) != fl.leaves[i][carry.At].Value {
			return false
		}
	}
	return true
}

// Numbers this large are times and random numbers, never places in a list.
const largestCount = 100_000_000

// counterFor tells whether the leaf goes up by the records that came, or by a fixed step.
func (fl *flow) counterFor(address string) (recipe.Counter, bool) {
	counter := recipe.Counter{At: address, By: recipe.ByPage}
	var values []int64
	first := 0
	for i, leaves := range fl.leaves {
		text := leaves[address].Value
		if i == 0 && text == "" {
			first = 1 // the first request may leave its position out
			continue
		}
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || max(n, -n) > largestCount {
			return counter, false
		}
		values = append(values, n)
		if len(text) > 1 && text[0] == '0' {
			counter.Width = len(text)
		}
	}
	came := func(call int) int64 { return int64(len(fl.feed.Calls[call].Answer.Records)) }
	if len(values) == 1 {
		// With one value there is no step to see, unless it is the usual second position.
		switch {
		case values[0] == came(0) && came(0) > 2:
			values = []int64{0, values[0]}
		case values[0] == 1 || values[0] == 2:
			values = []int64{values[0] - 1, values[0]}
		default:
			return counter, false
		}
		first = 0
	}
	step := values[1] - values[0]
	even, byRecords := step != 0, true
	for i := 1; i < len(values); i++ {
		even = even && values[i]-values[i-1] == step
		byRecords = byRecords && values[i]-values[i-1] == came(first+i-1) && values[i] != values[i-1]
	}
	counter.Start = values[0] - int64(first)*step
	switch {
	case step > 1 && (byRecords || even && 2*step > came(first) && step < 4*max(came(first), came(first+1))):
		counter.By, counter.Step = recipe.ByOffset, step
	case even && step != 1 && (len(values) > 2 || step == -1): // any two numbers are a step apart
		counter.Step = step
	case !even || step != 1:
		return counter, false
	}
	return counter, true
}

// recipe returns the feed's recipe with the paging that was found, and the call at which it starts.
func (fl *flow) recipe() (recipe.Recipe, int) {
	r, anchor := fl.feed.Recipe.Clone(), 0
	r.Counters, r.Carried, r.Refreshed, r.Session = slices.Clone(fl.counters), slices.Clone(fl.carried), fl.refreshed, nil
	for _, token := range r.Refreshed {
		r.Session = append(r.Session, token.At)
	}
	for _, carry := range r.Carried {
		if fl.leaves[0][carry.At].Value == "" {
			anchor = 1
		}
	}
	for _, carry := range r.Carried {
		r.Request, _ = leaf.Set(r.Request, carry.At, fl.leaves[anchor][carry.At].Value) // the leaf came from this request
	}
	r.Size = recipe.Size{}
	for _, call := range fl.feed.Calls {
		r.Size.Value = max(r.Size.Value, len(call.Answer.Records))
	}
	offset := slices.IndexFunc(r.Counters, func(c recipe.Counter) bool { return c.By == recipe.ByOffset })
	for i, c := range r.Counters {
		r.Counters[i].Start += int64(anchor) * cmp.Or(c.Step, 1)
		if c.By == recipe.ByOffset {
			r.Size.Value = int(c.Step)
			r.Counters[i].Step = 0
			if c.Start < fl.counters[offset].Start {
				offset = i
			}
		}
	}
	// Of two values that move together, the higher one is the end of a range.
	for i, c := range r.Counters {
		if c.By == recipe.ByOffset && c.Start-r.Counters[offset].Start >= int64(r.Size.Value)-1 {
			r.Counters[i].By, r.Counters[i].Start = recipe.ByEnd, c.Start-int64(r.Size.Value)
		}
	}
	if !r.Paged() {
		r.Size = recipe.Size{}
	}
	return r, anchor
}

var sizeName = regexp.MustCompile(`(?i)size|limit|per_?-?page|count|first|take|rows|length|num|max|top|hits|^[ln]$`)

// sizes returns the leaves that stay at the number of records in a batch, or have a size's name and are above it.
func (fl *flow) sizes() []string {
	size := fl.feed.Recipe.Size.Value
	var named, others []string
	for _, l := range leaf.Flat(leaf.Of(fl.feed.Calls[len(fl.leaves)-1].Request)) {
		n, err := strconv.Atoi(l.Value)
		steady := len(fl.leaves) < 2 || fl.leaves[len(fl.leaves)-2][l.Address].Value == l.Value
		switch {
		case err != nil || !steady || size == 0:
		case sizeName.MatchString(l.Name) && n == size:
			named = slices.Insert(named, 0, l.Address)
		case sizeName.MatchString(l.Name) && n >= size-2 && n <= 2*size:
			named = append(named, l.Address)
		case n == size && !leaf.Within(l.Address, "header"):
			others = append(others, l.Address)
		}
	}
	return append(named, others...)
}
