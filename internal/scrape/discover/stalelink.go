package discover

import (
	"context"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// proveFoundChain is for a first page on which the profile's selector finds no next link. Either the list has one page,
// or the selector no longer fits the site. So the page's links are tried as they would be without the selector.
func (f *Finder) proveFoundChain(ctx context.Context, result *Result, reading recipe.Reading, samples *transform.Samples) (_ source.Plan, goesOn bool, _ error) {
	withoutSelector := *f
	withoutSelector.Link = ""
	plan, err := withoutSelector.proveChain(ctx, result, reading, samples)
	if err != nil || plan.Mode == "" || plan.Whole {
		return plan, false, err
	}
	plan.Provisional = true // the next run tries the selector again
	result.Choice.Doubts = append(result.Choice.Doubts, doubt.Doubt{Cause: doubt.More, Text: fmt.Sprintf(
		"the profile's next link (%s) is not on the page, and another link was followed; if the site was redesigned, %s", f.Link, hint.HealSelectors)})
	return plan, true, nil
}
