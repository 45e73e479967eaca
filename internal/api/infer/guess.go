package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// This file guesses how a [Direct] feed goes on. Names give the guesses and their order; only a trial can prove one.

// These match the names of parameters, and of the keys that repeat them in an answer.
var (
	pageName     = regexp.MustCompile(`(?i)^(_?page|p|pg|paged|pagina|seite|page_?(no|num|number|index)|(page|pagination)\[(number|page)\])$`)
	offsetName   = regexp.MustCompile(`(?i)^([_$]?(offset|skip|start)|from|start_?(at|index|row)|resultOffset|(page|pagination)\[(offset|start)\])$`)
	pageSizeName = regexp.MustCompile(`(?i)^([_$]?(limit|top|size|rows|count|take|first)|(page|pagination)\[(size|limit|pageSize)\]|` +
		`(hits|items|results|_)?_?per_?page|page_?size|max_?results|\w\wlimit)$`)
	idParameterName = regexp.MustCompile(`^(starting_after|after|after_id|since|since_id|max_id)$`)
)

// The parameters to try where neither the address nor the answer names one, commonest first. Each costs a request or two.
var (
	usualCursors  = []string{"cursor", "after", "page_token", "pageToken", "pagination_token", "start_cursor", "from"}
	usualCounters = []string{"page", "offset", "skip", "start", "from", "$offset", "$skip", "startIndex", "page[number]", "page[offset]",
		"_page", "p", "pageNumber", "pagination[page]", "resultOffset"}
	usualIDParameters = []string{"starting_after", "after"}
)

const (
	// Where nothing hints at more records, only the first few of the usual counters are tried.
	countersTriedBlindly = 4
	maxCursorsTried      = 2
	// A larger page size is looked for by its usual names only if the list has at least this many batches.
	minBatchesToGuessSize = 6
)

// Guesses returns the recipes that may lead to the next batch, likeliest first. A counter starts at the value that
// the address has for it. If the address has none, pages count from 1 and offsets from 0.
func (d *Direct) Guesses() (guesses []recipe.Recipe) {
	carrying := func(carry recipe.Carry) {
		r := d.paged()
		r.Carried = []recipe.Carry{carry}
		if strings.HasPrefix(string(carry.From), "$.continue.") {
			r.Unended = "$.continue" // MediaWiki may go on under another key of this object
		}
		guesses = append(guesses, r)
	}
	if d.StatesEnd() {
		return d.guessesPastStatedEnd()
	}
	for _, source := range d.nextLinks() {
		carrying(recipe.Carry{At: leaf.URL, From: source})
	}
	cursors := d.cursors()
	for _, source := range cursors[:min(len(cursors), maxCursorsTried)] {
		for _, at := range d.leavesForCursor(source) {
			carrying(recipe.Carry{At: at, From: source})
		}
	}
	guesses = append(guesses, d.countingGuesses()...)
	if d.answer().Value("last.id") != "" && d.statedMore() != "" {
		for _, at := range distinct(d.parametersNamed(idParameterName), inQuery(usualIDParameters...)) {
			carrying(recipe.Carry{At: at, From: "last.id"})
		}
	}
	return guesses
}

// guessesPastStatedEnd returns the guesses that check an answer's word that nothing follows a full batch. Its total
// may count only the batch, and its flag may be about something else, so these recipes heed neither.
func (d *Direct) guessesPastStatedEnd() []recipe.Recipe {
	if !d.mayBeFull() || d.HasPrevious() {
		return nil
	}
	guesses := d.countingGuesses()
	for i := range guesses {
		r := &guesses[i]
		r.More, r.Done, r.Total, r.Pages = "", "", "", ""
	}
	return guesses
}

func (d *Direct) countingGuesses() (guesses []recipe.Recipe) {
	for _, counter := range d.counters() {
		r := d.paged()
		r.Counters = []recipe.Counter{counter}
		guesses = append(guesses, r)
	}
	return guesses
}

func (d *Direct) paged() recipe.Recipe {
	r := d.Recipe.Clone()
	r.Size.Value = d.Covered
	return r
}

// counters returns the counters to try: those of the address, those that the answer names, and the usual ones.
func (d *Direct) counters() (counters []recipe.Counter) {
	var named []string
	for _, source := range d.first.sources[0] {
		if name := nextPrefix.ReplaceAllString(keyOf(source), ""); isNumber(d.value(source)) && unitOf(name) != "" {
			named = append(named, strings.ToLower(name[:1])+name[1:])
		}
	}
	usual := usualCounters
	if d.StatesEnd() || d.SignOfMore() == "" && !d.mayBeFull() {
		usual = usual[:countersTriedBlindly]
	}
	own := slices.Concat(d.parametersNamed(pageName), d.parametersNamed(offsetName))
	for _, at := range distinct(own, inQuery(named...), inQuery(usual...)) {
		counter := recipe.Counter{At: at, By: unitOf(strings.TrimPrefix(at, "query."))}
		given, err := strconv.ParseInt(d.parameter(at), 10, 64)
		switch {
		case err == nil:
			counter.Start = given
		case d.parameter(at) != "": // such as from=2024-01-01, which is the user's filter
			continue
		case counter.By == recipe.ByPage:
			counter.Start = 1
		}
		counters = append(counters, counter)
	}
	return distinct(d.countersInPath(), d.countersInLinks(), d.countersInLastLink(), counters)
}

// countersInLinks returns the counters that the answer shows in links to its own endpoint, whatever those are called:
// a parameter that the address lacks, and that has the value which it would have for the second batch.
func (d *Direct) countersInLinks() (counters []recipe.Counter) {
	for _, source := range d.first.sources[0] {
		link := message.Request{URL: recipe.Carry{At: leaf.URL, From: source}.Take(d.answer())}
		if !isAddress(d.value(source)) || message.Public(link.URL) != message.Public(d.answer().URL) {
			continue
		}
		for _, l := range leaf.Flat(leaf.Of(link)) {
			switch {
			case !isQueryParameter(l), d.parameter(l.Address) != "", pageSizeName.MatchString(l.Name):
			case l.Value == strconv.Itoa(d.Covered):
				counters = append(counters, recipe.Counter{At: l.Address, By: recipe.ByOffset})
			case l.Value == "2":
				counters = append(counters, recipe.Counter{At: l.Address, By: recipe.ByPage, Start: 1})
			}
		}
	}
	return counters
}

// countersInPath returns the counter in a path such as /teas/page/1, if the address has one.
func (d *Direct) countersInPath() []recipe.Counter {
	before := ""
	for _, segment := range d.first.leaves[0]["path"].Inside {
		if number, err := strconv.ParseInt(segment.Value, 10, 64); err == nil && before == "page" {
			return []recipe.Counter{{At: segment.Address, By: recipe.ByPage, Start: number}}
		}
		before = segment.Value
	}
	return nil
}

func unitOf(name string) recipe.Unit {
	switch {
	case pageName.MatchString(name):
		return recipe.ByPage
	case offsetName.MatchString(name):
		return recipe.ByOffset
	}
	return ""
}

// sizeLeaves returns the parameters of a request that ask for as many records as the first batch has.
func (d *Direct) sizeLeaves(request message.Request) (leaves []string) {
	for _, l := range leaf.Flat(leaf.Of(request)) {
		if isQueryParameter(l) && pageSizeName.MatchString(l.Name) && l.Value == strconv.Itoa(d.Covered) {
			leaves = append(leaves, l.Address)
		}
	}
	return leaves
}

// sizeKeys returns the keys under which the answer has a page size of as many records as the first batch has.
func (d *Direct) sizeKeys() (keys []string) {
	for _, source := range d.first.sources[0] {
		if key := keyOf(source); key != "count" && pageSizeName.MatchString(key) && d.first.firstCount(source) == d.Covered {
			keys = append(keys, key)
		}
	}
	return keys
}

// sizesToTry returns the parameters that may set the page size, given the request for the second batch.
func (d *Direct) sizesToTry(second message.Request) []string {
	names := d.sizeKeys()
	if d.first.firstCount(d.Recipe.Total) >= minBatchesToGuessSize*d.Covered {
		names = append(names, "limit", "per_page")
	}
	if own := d.sizeLeaves(second); len(own) > 0 {
		return own
	}
	return distinct(inQuery(names...))
}

// limitsToTry descend, because an API may refuse a limit above its own, or send its default batch for one.
var limitsToTry = []int{10_000, 1000, 100}

// LargerRequests returns the requests that may bring more records at once, for an API that has no second batch.
func (d *Direct) LargerRequests() (recipes []recipe.Recipe) {
	leaves := d.sizeLeaves(d.Calls[0].Request)
	if len(leaves) == 0 {
		leaves = distinct(inQuery(d.sizeKeys()...), inQuery("limit"))
	}
	for _, at := range leaves {
		for _, limit := range limitsToTry {
			if r := d.Recipe.Clone(); limit > d.Covered {
				r.Size.At, r.Size.Value = at, limit
				recipes = append(recipes, r)
			}
		}
	}
	return recipes
}

// capStep is what nearly every API's highest limit is a multiple of.
const capStep = 5

// MayBeCapped reports whether an answer to a large limit has a length at which the API may have cut it off.
func (d *Direct) MayBeCapped() bool {
	return !d.StatesEnd() && (d.Covered%capStep == 0 || d.mayBeFull())
}

// parametersNamed returns the addresses of the query's parameters that have such a name.
func (d *Direct) parametersNamed(name *regexp.Regexp) (addresses []string) {
	for _, l := range d.first.leaves[0]["query"].Inside {
		// An access token has a name like a cursor's, and must not be replaced by one.
		if name.MatchString(l.Name) && !hasSecretName(l.Name) {
			addresses = append(addresses, l.Address)
		}
	}
	return addresses
}

func isQueryParameter(l leaf.Leaf) bool { return l.Address == "query."+l.Name && !l.Piece }

func inQuery(names ...string) (addresses []string) {
	for _, name := range names {
		addresses = append(addresses, "query."+name)
	}
	return addresses
}

// keyOf returns the name of a source's key or header.
func keyOf(source recipe.Source) string {
	if name, isHeader := strings.CutPrefix(string(source), "header."); isHeader {
		return name
	}
	return jsonpath.Path(source).Name()
}

func isNumber(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
}

// distinct joins lists, and keeps only the first of equal elements.
func distinct[T comparable](lists ...[]T) (all []T) {
	for _, element := range slices.Concat(lists...) {
		if !slices.Contains(all, element) {
			all = append(all, element)
		}
	}
	return all
}
