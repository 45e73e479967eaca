package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

// These match the end of a source that was made lower case and stripped of - and _.
var (
	moreName  = regexp.MustCompile(`\.x?((has|have|is|can|show)(load|fetch)?)?(more|next)(pages?|results|items|data|records|available|exists)?$|\.istruncated$|\.(haymas|temmais|devam|devamivar|weitere)$`)
	doneName  = regexp.MustCompile(`\.x?(is|has|reached|at)?(last|lastpage|end|ended|done|finished|final|eof|endoflist|endofresults|endreached|nomore|exhausted)$`)
	pagesName = regexp.MustCompile(`\.x?(wp|pagination)?((total|nb|num|max|maxnum|numberof)pages?|pages(count|total)?|page(count|total)|totalpagecount|lastpage)$`)
	totalName = regexp.MustCompile(`\.x?(wp|pagination)?((total|nb|num|numberof)(of)?(count|hits|items?|results?|records?|rows|entries|elements|products?|found|docs|size|matches)?(count)?` +
		`|(items?|results?|records?|rows?|hits?|products?)?(count|total|filtered)|found|foundposts|total\.value|contentrange|toplam|gesamt|totale|totaal)$|@odata\.count`)
	anyName  = regexp.MustCompile(``)
	squeezer = strings.NewReplacer("-", "", "_", "")
)

// findSignals finds what the answers say about the list as a whole. A name proposes a signal; it is kept only
// if it was right about every call that was seen.
func (f *Feed) findSignals(statedTotal int) {
	fl := f.flow()
	last := len(f.Calls) - 1
	seen := len(f.Head) + f.Covered
	wasAlways := func(want string) func(recipe.Source) bool {
		return func(source recipe.Source) bool {
			_, err := strconv.ParseBool(fl.values[last][source])
			return err == nil && !slices.ContainsFunc(fl.values[:last], func(values map[recipe.Source]string) bool {
				got, err := strconv.ParseBool(values[source])
				return err != nil || strconv.FormatBool(got) != want
			})
		}
	}
	steadyFrom := func(least int) func(recipe.Source) bool {
		return func(source recipe.Source) bool {
			first := recipe.Count(fl.values[0][source])
			// Some sites work a total out for the first batch only.
			return first >= least && !slices.ContainsFunc(fl.values, func(values map[recipe.Source]string) bool {
				n := recipe.Count(values[source])
				return n > 0 && 50*max(n-first, first-n) > first
			})
		}
	}
	isFlag := func(source recipe.Source) bool { return recipe.Count(fl.values[0][source]) == 0 } // not "lastPage": 1
	r := &f.Recipe
	r.More = fl.nearest(moreName, func(s recipe.Source) bool { return wasAlways("true")(s) && !r.CarriesFrom(s) })
	if r.More == "" {
		r.Done = fl.nearest(doneName, func(s recipe.Source) bool { return wasAlways("false")(s) && isFlag(s) })
	}
	r.Total = fl.nearest(totalName, steadyFrom(seen-len(f.Head)))
	stated := fl.nearest(anyName, func(s recipe.Source) bool {
		return statedTotal > seen && recipe.Count(fl.values[0][s]) == statedTotal && steadyFrom(seen)(s)
	})
	if stated != "" && recipe.Count(fl.values[0][r.Total]) != statedTotal {
		r.Total = stated
	}
	if r.Total == "" {
		r.Pages = fl.nearest(pagesName, steadyFrom(len(f.Calls)))
	}
	for _, signal := range []struct {
		source recipe.Source
		says   string
	}{{r.More, "whether there is more"}, {r.Done, "whether the list has ended"}, {r.Total, "how many records there are"}, {r.Pages, "how many pages there are"}} {
		if signal.source != "" {
			f.reason("%s says %s", signal.source, signal.says)
		}
	}
}

func squeeze(source recipe.Source) string { return squeezer.Replace(strings.ToLower(string(source))) }

// nearest returns the source of such a name that is nearest to the records: a farther one may be about another list.
// Of two that are equally near it takes the lower, as the higher may count what a filter has left out.
func (fl *flow) nearest(name *regexp.Regexp, fits func(recipe.Source) bool) (best recipe.Source) {
	records := strings.FieldsFunc(string(fl.feed.Recipe.Records), isStepMark)
	var bestRank []int
	for _, source := range fl.sources[0] {
		if source.InLastRecord() || strings.HasPrefix(string(source), "html.") || !name.MatchString(squeeze(source)) || !fits(source) {
			continue
		}
		steps, shared := strings.FieldsFunc(string(source), isStepMark), 0
		for shared < min(len(steps), len(records)) && steps[shared] == records[shared] {
			shared++
		}
		if len(steps)-shared > 3 || slices.ContainsFunc(steps[shared:], func(step string) bool { return strings.HasSuffix(step, "]") && step[0] != '"' }) {
			continue // deep in something else, such as a facet
		}
		if rank := []int{-shared, len(steps), recipe.Count(fl.values[0][source])}; best == "" || slices.Compare(rank, bestRank) < 0 {
			best, bestRank = source, rank
		}
	}
	return best
}

func isStepMark(r rune) bool { return r == '.' || r == '[' }
