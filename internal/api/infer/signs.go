package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// This file finds the signs of more records that a [Direct] feed gives by its values, whatever those are called.

// countersInLastLink returns the parameters that the Link header's rel=last adds to the address, as counters.
func (d *Direct) countersInLastLink() (counters []recipe.Counter) {
	for _, l := range leaf.Flat(leaf.Of(message.Request{URL: d.answer().Link("last")})) {
		last, err := strconv.Atoi(l.Value)
		isAdded := isQueryParameter(l) && d.parameter(l.Address) == "" && !pageSizeName.MatchString(l.Name)
		if err != nil || last <= 1 || !isAdded {
			continue
		}
		if last >= d.Covered {
			counters = append(counters, recipe.Counter{At: l.Address, By: recipe.ByOffset})
		}
		counters = append(counters, recipe.Counter{At: l.Address, By: recipe.ByPage, Start: 1})
	}
	return counters
}

const (
	maxPossibleTotal    = 10_000_000 // a larger number is likelier a time or an id
	firstYear, lastYear = 1900, 2100
)

// findPossibleTotals returns the numbers beside the records that are larger than the batch and have no other
// explanation: they are not the status, a year, an id, a page size, or a value of the address or of a record.
func (d *Direct) findPossibleTotals() (totals []recipe.Source) {
	if d.Covered == 0 {
		return nil
	}
	explained := []string{strconv.Itoa(d.answer().Status)}
	for _, l := range leaf.Flat(leaf.Of(d.Calls[0].Request)) {
		explained = append(explained, l.Value)
	}
	own := pathSteps(string(d.Recipe.Records))
	for _, source := range d.first.sources[0] {
		count, steps := d.first.firstCount(source), pathSteps(string(source))
		isBeside := sharedSteps(own, steps) == len(steps)-1 || slices.ContainsFunc(steps[:len(steps)-1], sideListName.MatchString)
		if !strings.HasPrefix(string(source), "$") || !isBeside || !isNumber(d.value(source)) {
			continue
		}
		key := keyOf(source)
		inRecord := jsonpath.Text(jsonpath.Root.Key(key).Get(gjson.Parse(d.answer().Records[0])))
		isEchoed := slices.Contains(explained, d.value(source)) || inRecord == d.value(source)
		isYear := firstYear <= count && count <= lastYear
		isOtherNumber := isEchoed || isYear || idName.MatchString(key) || pageSizeName.MatchString(key)
		if d.Covered < count && count <= maxPossibleTotal && !isOtherNumber {
			totals = append(totals, source)
		}
	}
	return totals
}

// NoteRepeat takes another answer with the first batch. A number that differs in it, such as a duration, is no total.
func (d *Direct) NoteRepeat(response message.Response) {
	if len(d.possibleTotals) == 0 {
		return
	}
	if again, err := d.Recipe.Open(response); err == nil {
		d.possibleTotals = slices.DeleteFunc(d.possibleTotals, func(s recipe.Source) bool { return again.Value(s) != d.value(s) })
	}
}

// OtherSection returns the path of a list that is a sibling of the feed's and has records that the feed lacks, or "".
// Siblings differ in one step of their paths before the last, as $.north.items and $.south.items do.
func (d *Direct) OtherSection() jsonpath.Path {
	own := pathSteps(string(d.Recipe.Records))
	for _, list := range Lists(d.answer().Response) {
		steps := pathSteps(string(list.Reading.Records))
		at := sharedSteps(own, steps)
		if len(steps) != len(own) || at >= len(own)-1 || !slices.Equal(own[at+1:], steps[at+1:]) || len(list.Records) == 0 {
			continue
		}
		isNamedAsList := mainListName.MatchString(own[at]) || isAskedFor(jsonpath.Root.Key(own[at]), d.answer().URL)
		isAlike := gjson.Get(list.Records[0], "@keys").Raw == gjson.Get(d.answer().Records[0], "@keys").Raw
		isMissing := func(r string) bool { return !slices.Contains(d.answer().Records, r) }
		if !isNamedAsList && isAlike && slices.ContainsFunc(list.Records, isMissing) {
			return list.Reading.Records
		}
	}
	return ""
}
