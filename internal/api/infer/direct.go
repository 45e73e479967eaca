package infer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Direct is a feed whose address the user has given. No page shows how it is paginated, so there is only its first
// answer to go by. This file reads what that answer says about the list; guess.go proposes ways to the next batch.
type Direct struct {
	*Feed // its recipe asks for the first batch only

	first          *trace          // without the values that are about something else than the list
	possibleTotals []recipe.Source // see [Direct.findPossibleTotals]
}

// NewDirect returns the feed of one list in an answer. all is every list of that answer.
func NewDirect(request message.Request, response message.Response, reading recipe.Reading, all []jsonpath.Path) (*Direct, error) {
	answer, err := reading.Open(response)
	if err != nil {
		return nil, err
	}
	feed := &Feed{
		Recipe: recipe.Recipe{Request: request, Reading: reading}, Form: reading.Form(),
		Calls: []Observed{{Request: request, Answer: answer}}, Covered: len(answer.Records), matcher: newMatcher(nil),
	}
	d := &Direct{Feed: feed, first: feed.trace()}
	d.first.sources[0] = slices.DeleteFunc(d.first.sources[0], func(s recipe.Source) bool { return !describes(s, reading.Records, all) })
	d.findSignals()
	d.possibleTotals = d.findPossibleTotals()
	return d, nil
}

// describes reports whether a source may be about the list at a path: it is in no record, in no element of an array
// other than the root, and in no object that holds only other lists.
func describes(source recipe.Source, records jsonpath.Path, all []jsonpath.Path) bool {
	if !strings.HasPrefix(string(source), "$") {
		return !source.InLastRecord()
	}
	own, steps := pathSteps(string(records)), pathSteps(string(source))
	shared := sharedSteps(own, steps)
	if slices.ContainsFunc(steps[min(max(shared, 2), len(steps)):], isArrayIndex) {
		return false
	}
	return !slices.ContainsFunc(all, func(other jsonpath.Path) bool {
		isPaginationBlock := shared < len(steps) && sideListName.MatchString(steps[shared])
		return !isPaginationBlock && sharedSteps(pathSteps(string(other)), steps) > shared
	})
}

// truncatedName matches the flags by which an API says that it has cut its answer off.
var truncatedName = regexp.MustCompile(`\.(truncated|exceededtransferlimit|limitexceeded)$`)

func (d *Direct) findSignals() {
	t, r := d.first, &d.Recipe
	isFlag := func(s recipe.Source) bool {
		return slices.Contains([]string{"true", "false"}, strings.ToLower(d.value(s)))
	}
	countsAbove := func(n int) func(recipe.Source) bool {
		return func(s recipe.Source) bool { return t.firstCount(s) > n }
	}
	if r.More = cmp.Or(d.nearest(moreName, isFlag), d.nearest(truncatedName, isFlag)); r.More == "" {
		r.Done = d.nearest(doneName, isFlag)
	}
	// A count that equals the batch may count only the batch, so a larger one comes first.
	if r.Total = d.nearest(totalName, countsAbove(d.Covered)); r.Total == "" {
		r.Pages = d.nearest(pagesName, countsAbove(0))
	}
	if r.Total == "" && t.firstCount(r.Pages) <= 1 {
		r.Total = d.nearest(totalName, countsAbove(d.Covered-1))
	}
}

// nearest is [trace.nearestSource], but also looks into the elements of a root array that stand around the records.
func (d *Direct) nearest(name *regexp.Regexp, fits func(recipe.Source) bool) recipe.Source {
	inEnvelope := slices.DeleteFunc(d.named(name), func(s recipe.Source) bool { return !strings.HasPrefix(string(s), "$[") || !fits(s) })
	return cmp.Or(d.first.nearestSource(name, fits), cmp.Or(inEnvelope...))
}

// named returns the sources that have a value and such a name.
func (d *Direct) named(name *regexp.Regexp) []recipe.Source {
	return slices.DeleteFunc(slices.Clone(d.first.sources[0]), func(s recipe.Source) bool { return !name.MatchString(normalizedName(s)) })
}

func (d *Direct) answer() *recipe.Answer { return d.Calls[0].Answer }

func (d *Direct) value(source recipe.Source) string { return d.first.values[0][source] }

// parameter returns the value of a leaf in the address, or "".
func (d *Direct) parameter(address string) string { return d.first.sent(0, address) }

// flag returns what the answer's flag says about a next batch.
func (d *Direct) flag() (more, isStated bool) {
	isTrue := func(s recipe.Source) bool { return strings.EqualFold(d.value(s), "true") }
	if d.Recipe.Done != "" {
		return !isTrue(d.Recipe.Done), true
	}
	return isTrue(d.Recipe.More), d.Recipe.More != ""
}

// statedMore returns the way in which the answer says outright that more records follow, or "".
func (d *Direct) statedMore() string {
	more, _ := d.flag()
	switch total, pages := d.first.firstCount(d.Recipe.Total), d.first.firstCount(d.Recipe.Pages); {
	case more:
		return fmt.Sprintf("%s says that there is more", cmp.Or(d.Recipe.More, d.Recipe.Done))
	case total > d.Covered:
		return fmt.Sprintf("%s counts %d records", d.Recipe.Total, total)
	case pages > 1:
		return fmt.Sprintf("%s counts %d pages", d.Recipe.Pages, pages)
	}
	return ""
}

// StatesEnd reports whether the answer says that no batch follows it.
func (d *Direct) StatesEnd() bool {
	if more, isStated := d.flag(); isStated && !more && (d.statedMore() == "" || d.HasPrevious()) {
		return true
	}
	if len(d.nextLinks())+len(d.cursors()) > 0 {
		return false
	}
	if d.answer().Link("prev") != "" {
		return true // a Link header that leads back would also lead on
	}
	isTotal := !strings.HasSuffix(normalizedName(d.Recipe.Total), ".count") // a bare count may be that of the batch
	countsAll := d.first.firstCount(d.Recipe.Pages) == 1 || isTotal && d.first.firstCount(d.Recipe.Total) == d.Covered
	return d.statedMore() == "" && (countsAll || d.hasEmptyNext()) || d.HasPrevious() && d.hasEmptyNext()
}

// hasEmptyNext reports whether the answer has a place for the next address or cursor, with nothing in it.
func (d *Direct) hasEmptyNext() (found bool) {
	jsonpath.Walk(d.answer().Document(), func(at jsonpath.Path, value gjson.Result) bool {
		found = found || jsonpath.Text(value) == "" && nextValueName.MatchString(normalizedName(recipe.Source(at)))
		return value.IsObject() && at != d.Recipe.Records
	})
	return found
}

// usualPageSizes are the sizes at which APIs cut a list off by default.
var usualPageSizes = []int{10, 15, 20, 25, 30, 40, 50, 60, 100, 200, 250, 500, 1000, 2000, 5000, 10_000}

// gridPageSizes fill the rows of a grid. As many months or hours are as likely a whole list, so they raise no alarm.
var gridPageSizes = []int{12, 16, 18, 24, 32, 36, 48, 64, 72, 96}

// ownLengthName matches the names for a page size that may as well be the length of a whole list.
var ownLengthName = regexp.MustCompile(`(?i)^(size|rows)$`)

// looksFull reports whether the first batch has a usual size, or the page size that the address or the answer names.
func (d *Direct) looksFull() bool {
	isLimit := func(key string) bool { return !ownLengthName.MatchString(key) }
	return slices.Contains(usualPageSizes, d.Covered) || len(d.sizeLeaves(d.Calls[0].Request)) > 0 || slices.ContainsFunc(d.sizeKeys(), isLimit)
}

// mayBeFull is [Direct.looksFull] with a lower bar: a further request is worth its cost.
func (d *Direct) mayBeFull() bool { return d.looksFull() || slices.Contains(gridPageSizes, d.Covered) }

// looseTotalName matches counts that may be of the list, and are too uncertain to check a result by.
var looseTotalName = regexp.MustCompile(`\.\w*(total|estimated|remaining|matched)\w*$`)

// SignOfMore returns the reason to think that records follow the first batch, or "".
func (d *Direct) SignOfMore() string {
	if d.StatesEnd() {
		return ""
	}
	estimate := d.nearest(looseTotalName, func(s recipe.Source) bool { return d.first.firstCount(s) > d.Covered })
	switch handedOn := slices.Concat(d.nextLinks(), d.cursors()); {
	case d.statedMore() != "":
		return d.statedMore()
	case len(handedOn) > 0:
		return fmt.Sprintf("%s seems to lead to more records", handedOn[0])
	case estimate != "":
		return fmt.Sprintf("%s is %s", estimate, d.value(estimate))
	case len(d.countersInLastLink()) > 0:
		return "its Link header leads to a last page"
	case len(d.possibleTotals) > 0:
		return fmt.Sprintf("%s is %s", d.possibleTotals[0], d.value(d.possibleTotals[0]))
	case d.looksFull():
		return fmt.Sprintf("its %d records look like one full batch", d.Covered)
	}
	return ""
}

var previousName = regexp.MustCompile(`[.:]x?prev(ious)?(page)?(url|link)?(\.href)?["\]]*$|\.hasprev(ious)?(page)?$`)

// plainCounterName leaves out such names as from and start, which a filter by time may have too.
var plainCounterName = regexp.MustCompile(`(?i)^[_$]?(page|offset|skip|page\[(number|offset)\])$`)

// HasPrevious reports whether the address or its answer shows that there is a batch before it.
func (d *Direct) HasPrevious() bool {
	isPastStart := func(address string) bool { return recipe.ParseCount(d.parameter(address)) > 1 }
	if slices.ContainsFunc(d.parametersNamed(plainCounterName), isPastStart) {
		return true
	}
	leadsBack := func(s recipe.Source) bool { return isAddress(d.value(s)) || d.value(s) == "true" }
	return d.answer().Link("prev") != "" || slices.ContainsFunc(d.named(previousName), leadsBack)
}

// StartsAtCursor reports whether the address has a cursor or a position, which the next request replaces.
func (d *Direct) StartsAtCursor(next message.Request) bool {
	return slices.ContainsFunc(leaf.Flat(leaf.Of(next)), func(l leaf.Leaf) bool {
		was := d.parameter(l.Address)
		isBeginning := slices.Contains([]string{"", "0", "1", "*"}, was) // Solr's first cursor is *
		isPosition := nextName.MatchString(l.Name) || idName.MatchString(l.Name) || pageName.MatchString(l.Name) || offsetName.MatchString(l.Name)
		return isQueryParameter(l) && isPosition && !isBeginning && was != l.Value
	})
}

// Confirm takes the recipe that has brought a second batch, and checks its signals against that batch.
func (d *Direct) Confirm(r recipe.Recipe, request message.Request, response message.Response) {
	d.Recipe = r
	if answer, err := r.Open(response); err == nil {
		d.Calls = append(d.Calls, Observed{Request: request, Answer: answer})
	}
	if !d.trace().isSteadyCount(r.Total, d.Covered+1) { // it counts the batch, or what is left
		d.Recipe.Total = ""
	}
	d.findFacet()
	d.findSpill()
	d.Sizes = d.sizesToTry(request)
}
