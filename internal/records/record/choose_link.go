package record

import (
	"regexp"
	"slices"
	"strconv"
)

// alwaysIgnored are left out of a key even if no sample has them, as the links on a list's first page often lack
// a page number, and a site adds a session only while it has no cookie.
var alwaysIgnored = []string{"page", "utm_*", "gclid", "fbclid", "jsessionid", "phpsessid"}

// The names of a link's parameters, by what they tell.
var (
	// positionParameter is about the place in the list, or about the click. It may differ from link to link.
	positionParameter = regexp.MustCompile(`^(pos|position|rank|idx|index|slot|sr|ref_?|ved|usg|spm|trk|_(pos|sid|ss))$|` +
		`tracking|impression|click_?id|(result|list|search)_?(index|pos|position|rank)`)
	// pageParameter is the list's page, if it is a number. With a word it is a route, as in ?page=product&id=5.
	pageParameter = regexp.MustCompile(`^(p|pg|paged?|page_?(no|num|number)|(from|list)_?page|offset|start)$`)
	// visitParameter is about the search, or the way that the visitor came.
	visitParameter = regexp.MustCompile(`^(q|s|k|kw|query|search|search_?(term|query|text)s?|keywords?|terms?|highlight|hilit|hl|` +
		`from|src|source|referr?er|back|return|return_?(to|url)|sort|order|qid)$|(search|query|request)_?id`)
	// targetParameter holds the address that a click-through link redirects to.
	targetParameter = regexp.MustCompile(`^(url|u|q|r|to|goto|link|target|dest|destination|redirect)(_?ur[il])?$`)
)

// minLinks is the fewest links that show which parameters they can do without.
const minLinks = 3

// withLinkRules returns the scheme with the rules that reduce links like these to what identifies a record.
func (s Scheme) withLinkRules(links column) Scheme {
	s.NoQuery = links.queryOnlyTracks()
	if !s.NoQuery {
		s.Target = targetOf(links)
	}
	parameters := parameterColumns(s.linkKeys(links.values))
	for _, name := range alwaysIgnored {
		isInSamples := slices.ContainsFunc(parameters, func(c column) bool { return c.name == name })
		if !isInSamples {
			s = s.ignoring(name, links, false)
		}
	}
	if len(links.values) < minLinks {
		return s
	}
	hasID := slices.ContainsFunc(parameters, isPlainID)
	for _, c := range parameters {
		// Beside an id, a running number is a position and a token is a signature, whatever their names.
		isRedundant := hasID && !idName.MatchString(c.name) && (c.countsUp() || c.distinct > 1 && c.mostly(isToken))
		if isRedundant || isNamedAsNoise(c) || s.Evidence.changes(parameterField(c.name)) {
			s = s.ignoring(c.name, links, c.countsUp())
		}
	}
	return s
}

// isNamedAsNoise reports whether a parameter's name says that it is not about the record, and its values agree.
func isNamedAsNoise(c column) bool {
	const minSessionBytes = 6 // a shorter sid is a shop's or a section's number
	switch first := c.values[0]; {
	case pageParameter.MatchString(c.name):
		return c.isSameWithinBatches() && isCount(first)
	case c.name == "i", c.name == "n":
		return c.countsUp()
	case possibleSession.MatchString(c.name):
		return c.isSameWithinBatches() && len(first) >= minSessionBytes
	case visitParameter.MatchString(c.name):
		return c.isSameWithinBatches()
	}
	return positionParameter.MatchString(c.name) || slices.Contains(alwaysIgnored, c.name)
}

// ignoring returns the scheme with one more parameter left out of the key, unless the links need it to differ.
// A position also tells apart two sightings of one record, so without a position a few links may be alike.
func (s Scheme) ignoring(name string, links column, isPosition bool) Scheme {
	shorter := s
	shorter.Ignored = append(slices.Clip(s.Ignored), name)
	before, after := distinct(s.linkKeys(links.values)), distinct(shorter.linkKeys(links.values))
	if after == before || isPosition && NearlyAll(after, links.samples) {
		return shorter
	}
	return s
}

func (s Scheme) linkKeys(links []string) []string {
	keys := make([]string, len(links))
	for i, link := range links {
		keys[i] = s.linkKey(link)
	}
	return keys
}

// targetOf returns the parameter that holds the records' own addresses, if the links are click-through links, or "".
func targetOf(links column) string {
	parameters := parameterColumns(links.values)
	if len(links.values) < minLinks || slices.ContainsFunc(parameters, isPlainID) {
		return ""
	}
	for _, c := range parameters {
		throughTarget := Scheme{Target: c.name}
		if targetParameter.MatchString(c.name) && c.mostly(isLinkOrPath) && distinct(throughTarget.linkKeys(links.values)) == links.distinct {
			return c.name
		}
	}
	return ""
}

func isPlainID(parameter column) bool {
	return idName.MatchString(parameter.name) && NearlyAll(parameter.distinct, parameter.samples)
}

// queryOnlyTracks reports whether the column holds addresses that are just as distinct without their queries.
func (c column) queryOnlyTracks() bool {
	const minSamples = 5 // fewer links may differ in their paths by chance
	paths := Scheme{NoQuery: true}.linkKeys(c.values)
	return c.mostly(hasQuery.MatchString) && c.samples >= minSamples && distinct(paths) == c.distinct
}

var hasQuery = regexp.MustCompile(`(?s)/.*\?|\?.*/`)

// countsUp reports whether the values are consecutive numbers, from any start.
func (c column) countsUp() bool {
	steps := 0
	for i := 1; i < len(c.values); i++ {
		before, beforeErr := strconv.Atoi(c.values[i-1])
		n, err := strconv.Atoi(c.values[i])
		if beforeErr == nil && err == nil && n == before+1 {
			steps++
		}
	}
	return NearlyAll(steps, len(c.values)-1)
}

// isSameWithinBatches reports whether the values come in long runs, as they do if each batch has its own.
func (c column) isSameWithinBatches() bool {
	runs := len(slices.Compact(slices.Clone(c.values)))
	return runs*minLinks <= len(c.values)
}
