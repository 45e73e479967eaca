package narrow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/prefer"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// maxValuesTried is how many of a facet's values are asked for in one test.
const maxValuesTried = 4

func (d *divider) usedFacets() []string {
	if d.Part == nil {
		return nil
	}
	return d.Part.Facets
}

// mayDivideBy reports whether a facet may lead to records that the list has not given.
func (d *divider) mayDivideBy(facet filter.Facet) bool {
	sum := recipe.SumOf(facet.Values)
	// If one value has exactly the records of a list that looks whole, that is the user's filter, and the others are beside it.
	isUsersOwn := d.LooksWhole && slices.ContainsFunc(facet.Values, func(v recipe.FacetValue) bool { return v.Count == d.Cap })
	showsMore := d.isCounted() || sum > d.Cap
	return showsMore && !isUsersOwn && !slices.Contains(d.usedFacets(), facet.Name)
}

// overCap is how many records are in the parts of a facet that must be divided again.
func (d *divider) overCap(facet filter.Facet) int {
	return recipe.SumOf(slices.DeleteFunc(slices.Clone(facet.Values), func(value recipe.FacetValue) bool { return value.Count <= d.Cap }))
}

func (d *divider) rankOf(facet filter.Facet) rank {
	// Each part costs a few requests however small it is, so a facet with more values than this for each part that
	// the cap calls for is dearer than a range.
	const maxValuesPerPart = 20
	switch sum, length := recipe.SumOf(facet.Values), d.length(); {
	case sum == length && sum > 0 && len(facet.Values) <= maxValuesPerPart*(1+length/d.Cap):
		return rankExact
	case sum > 0 && sum < length && facet.Except == nil:
		return rankShort
	}
	return rankUnclear
}

// compareFacets orders facets of one rank: those that the site has shown to work, those that leave the least to divide again,
// and then those with the fewest parts. With no length to go by, a facet that counts more may cover more.
func (d *divider) compareFacets(a, b filter.Facet) int {
	byCoverage := 0
	if d.length() == 0 {
		byCoverage = cmp.Compare(recipe.SumOf(b.Values), recipe.SumOf(a.Values))
	}
	return cmp.Or(prefer.True(!a.IsGuess, !b.IsGuess), byCoverage, cmp.Compare(d.overCap(a), d.overCap(b)), cmp.Compare(len(a.Values), len(b.Values)))
}

// proveFacet tries some of a facet's values, until two have given different lists that are subsets of this one.
func (d *divider) proveFacet(ctx context.Context, facet filter.Facet) (*proof, error) {
	var samples []sample
	countsHold, values := true, d.likeliestFirst(facet.Values)
	for _, value := range values[:min(len(values), maxValuesTried)] {
		s, err := d.try(ctx, func() (message.Request, error) { return facet.Only(value.Text) })
		if err != nil {
			return nil, err
		}
		countsHold = countsHold && d.agrees(s, value)
		isIgnored := slices.ContainsFunc(samples, s.sameAs) || d.trueTotal() > 0 && s.total >= d.Total && !d.agrees(s, value)
		// Counts may be of the site's whole stock, whatever the user's filter. Then they are no evidence of anything.
		needsCounts := facet.IsGuess || !d.isCounted()
		if isIgnored || needsCounts && !countsHold {
			return nil, errNoFilter
		}
		if len(s.keys) > 0 {
			samples = append(samples, s)
		}
		addsUp := countsHold && d.isTruthful(s) && d.trueTotal() == recipe.SumOf(facet.Values) && d.trueTotal() > 0
		if evidence := evidenceOf(facet.IsConjunct, addsUp, samples); len(samples) > 1 && evidence != "" {
			proved, err := d.partsBy(ctx, facet, countsHold)
			if proved.evidence = evidence; evidence == filter.ByOrder && countsHold && err == nil {
				proved.mayWiden, err = d.hasValueApart(ctx, facet)
			}
			return proved, err
		}
	}
	return nil, errNoFilter
}

// hasValueApart reports whether one of a facet's commonest values gives a list that lies apart from this one.
// Counts that stay within the list's true total leave no room for such a value.
func (d *divider) hasValueApart(ctx context.Context, facet filter.Facet) (bool, error) {
	sum := recipe.SumOf(facet.Values)
	if sum <= d.trueTotal() {
		return false, nil
	}
	values := slices.SortedStableFunc(slices.Values(facet.Values), func(a, b recipe.FacetValue) int { return cmp.Compare(b.Count, a.Count) })
	for _, value := range values[:min(len(values), maxValuesTried)] {
		s, err := d.try(ctx, func() (message.Request, error) { return facet.Only(value.Text) })
		if err != nil || filter.LiesApart(s.known, float64(value.Count)/float64(sum), d.Shown) {
			return true, err
		}
	}
	return false, nil
}

// agrees reports whether a sample may be as long as its facet says.
func (d *divider) agrees(s sample, value recipe.FacetValue) bool {
	switch {
	case value.Count == 0:
		return true
	case s.total >= d.Cap && !d.isTruthful(s):
		return value.Count >= s.total
	case s.total == 0 && !s.isLast:
		return value.Count >= len(s.keys)
	}
	return isAbout(value.Count, cmp.Or(s.total, len(s.keys))) || s.isLast && len(s.keys) == d.Cap && value.Count > d.Cap
}

// likeliestFirst orders values by how likely their first batches are to have records that the list has brought.
func (d *divider) likeliestFirst(values []recipe.FacetValue) []recipe.FacetValue {
	text := strings.ToLower(strings.Join(d.Records, "\n"))
	mentions := map[string]int{}
	for _, value := range values {
		mentions[value.Text] = strings.Count(text, strings.ToLower(value.Text))
	}
	return slices.SortedStableFunc(slices.Values(values), func(a, b recipe.FacetValue) int {
		return cmp.Or(prefer.True(mentions[a.Text] > 0, mentions[b.Text] > 0), cmp.Compare(b.Count, a.Count))
	})
}

// partsBy returns a part for each value of a facet that has been proved, and one for the records with none of them.
func (d *divider) partsBy(ctx context.Context, facet filter.Facet, countsHold bool) (*proof, error) {
	proved, texts := &proof{}, []string{}
	for _, value := range facet.Values {
		request, err := facet.Only(value.Text)
		if err != nil {
			return proved, errNoFilter
		}
		part := filter.Part{Label: d.label(facet.Name + " " + value.Text), Request: request, Facets: append(slices.Clip(d.usedFacets()), facet.Name)}
		if countsHold {
			part.Count = value.Count
		}
		proved.parts, texts = append(proved.parts, part), append(texts, value.Text)
	}
	proved.isShort = countsHold && d.rankOf(facet) == rankShort
	if facet.Except == nil {
		return proved, nil
	}
	// The facet may list only its commonest values, and some records may have none. Their part shows the next values.
	rest, err := d.try(ctx, func() (message.Request, error) { return facet.Except(texts) })
	switch isIgnored := d.trueTotal() > 0 && rest.total >= d.Total; {
	case errors.Is(err, errNoFilter) || isIgnored || err == nil && d.repeatsList(rest):
		proved.isShort = sumOfCounts(proved.parts) < d.length()
		return proved, nil
	case len(rest.keys) > 0:
		proved.parts = append(proved.parts, filter.Part{Label: d.label("another " + facet.Name), Request: rest.request, Count: d.countOf(rest), Facets: d.usedFacets()})
	}
	return proved, err
}

// repeatsList reports whether a sample looks like the start of the list itself, as when its filter is ignored.
func (d *divider) repeatsList(s sample) bool {
	return s.total == d.Total && len(s.keys) == len(d.Records) && !slices.Contains(s.known, false)
}

// label names a part of the list for people.
func (d *divider) label(condition string) string {
	if d.Part == nil {
		return condition
	}
	return d.Part.Label + ", " + condition
}
