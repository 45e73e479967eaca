package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/prefer"
)

// The names of signals. Each matches the end of a source, as [normalizedName] spells it.
var (
	moreName  = regexp.MustCompile(`\.x?((has|have|is|can|show)(load|fetch)?)?(more|next)(pages?|results|items|data|records|available|exists)?$|\.istruncated$|\.(haymas|temmais|devam|devamivar|weitere)$`)
	doneName  = regexp.MustCompile(`\.x?(is|has|reached|at)?(last|lastpage|end|ended|done|finished|final|eof|endoflist|endofresults|endreached|nomore|exhausted)$`)
	pagesName = regexp.MustCompile(`\.x?(wp|pagination)?((total|nb|num|max|maxnum|numberof)pages?|pages(count|total)?|page(count|total)|totalpagecount|lastpage)$`)
	totalName = regexp.MustCompile(`\.x?(wp|pagination)?((total|nb|num|numberof)(of)?(count|hits|items?|results?|records?|rows|entries|elements|products?|found|docs|size|matches)?(count)?` +
		`|(items?|results?|records?|rows?|hits?|products?)?(count|total|filtered)|found|foundposts|total\.value|contentrange|toplam|gesamt|totale|totaal)$|@odata\.count`)
	anyName = regexp.MustCompile(``)
)

// Which value is the total, or another signal.
const (
	// A live list gains and loses records between calls, so its total may drift by this share.
	maxDriftPercent = 2
	// A value that lies more steps off the path to the records is about something else, such as a facet.
	maxStepsFromRecords = 3
)

// findSignals finds the values in the answers that describe the list as a whole: whether there is more, and how many
// records or pages there are. A value is proposed by its name, and kept only if it was right in every call that was seen.
func (f *Feed) findSignals(statedTotal int) {
	t, r := f.trace(), &f.Recipe
	r.More = t.nearestSource(moreName, func(s recipe.Source) bool { return t.isFlagUntilLastCall(s, true) && !r.CarriesFrom(s) })
	if r.More == "" {
		// In "lastPage": 1, the 1 is a number of pages and does not mean true.
		r.Done = t.nearestSource(doneName, func(s recipe.Source) bool { return t.isFlagUntilLastCall(s, false) && t.firstCount(s) == 0 })
	}
	r.Total = t.nearestSource(totalName, func(s recipe.Source) bool { return t.isSteadyCount(s, f.Covered) })

	// A value of any name is the total if the page displays it as such. That proves nothing where the page's total is
	// just the number of cards so far, which a page size or an offset would equal too.
	cardsSeen := len(f.Head) + f.Covered
	if statedTotal > cardsSeen && t.firstCount(r.Total) != statedTotal {
		isStated := func(s recipe.Source) bool { return t.firstCount(s) == statedTotal && t.isSteadyCount(s, cardsSeen) }
		r.Total = cmp.Or(t.nearestSource(anyName, isStated), r.Total)
	}
	if r.Total == "" {
		r.Pages = t.nearestSource(pagesName, func(s recipe.Source) bool { return t.isSteadyCount(s, len(f.Calls)) })
	}

	explain := func(source recipe.Source, meaning string) {
		if source != "" {
			f.addReason("%s says %s", source, meaning)
		}
	}
	explain(r.More, "whether there is more")
	explain(r.Done, "whether the list has ended")
	explain(r.Total, "how many records there are")
	explain(r.Pages, "how many pages there are")
}

// isFlagUntilLastCall reports whether a source is a boolean that had the wanted value in every answer before the last.
// The last answer may have either value, since the list may have ended there.
func (t *trace) isFlagUntilLastCall(source recipe.Source, want bool) bool {
	for call, values := range t.values {
		got, err := strconv.ParseBool(values[source])
		if err != nil || got != want && call < t.last() {
			return false
		}
	}
	return true
}

// firstCount returns the number at a source in the first answer, or 0.
func (t *trace) firstCount(source recipe.Source) int { return recipe.ParseCount(t.values[0][source]) }

// isSteadyCount reports whether a source starts at atLeast or above, and stays about the same.
// Later answers may lack it, because some sites work out a total for the first batch only.
func (t *trace) isSteadyCount(source recipe.Source, atLeast int) bool {
	first := t.firstCount(source)
	hasDrifted := func(values map[recipe.Source]string) bool {
		n := recipe.ParseCount(values[source])
		return n > 0 && max(n-first, first-n) > first/(100/maxDriftPercent)
	}
	return first >= atLeast && !slices.ContainsFunc(t.values, hasDrifted)
}

// nearestSource returns, of the sources that have such a name and fit, the one nearest to the records in the answer.
// A farther one may be about another list.
func (t *trace) nearestSource(name *regexp.Regexp, fits func(recipe.Source) bool) recipe.Source {
	type candidate struct {
		source      recipe.Source
		sharedSteps int // with the path to the records
		steps       int
	}
	var candidates []candidate
	toRecords := pathSteps(string(t.feed.Recipe.Records))
	for _, source := range t.sources[0] {
		if source.InLastRecord() || strings.HasPrefix(string(source), "html.") {
			continue
		}
		if !name.MatchString(normalizedName(source)) || !fits(source) {
			continue
		}
		steps := pathSteps(string(source))
		shared := sharedSteps(steps, toRecords)
		// A value inside another array describes an element of that array.
		if branch := steps[shared:]; len(branch) <= maxStepsFromRecords && !slices.ContainsFunc(branch, isArrayIndex) {
			candidates = append(candidates, candidate{source, shared, len(steps)})
		}
	}
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			prefer.More(a.sharedSteps, b.sharedSteps),
			prefer.Fewer(a.steps, b.steps),
			prefer.Fewer(t.firstCount(a.source), t.firstCount(b.source)), // the higher total may be from before a filter
		)
	}).source
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// normalizedName spells has_more, hasMore and Has-More alike.
func normalizedName(source recipe.Source) string {
	return withoutSeparators.Replace(strings.ToLower(string(source)))
}

// pathSteps splits $.hits[0]["a b"] into $, hits, 0] and "a b"].
func pathSteps(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' })
}

// sharedSteps counts the steps with which two paths begin alike.
func sharedSteps(a, b []string) (shared int) {
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

func isArrayIndex(step string) bool {
	return strings.HasSuffix(step, "]") && !strings.HasSuffix(step, `"]`)
}
