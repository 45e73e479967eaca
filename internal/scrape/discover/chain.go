package discover

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Chain is the recipe for following next links from an address. link is a selector for them, or "".
func Chain(address, link string, reading recipe.Reading) recipe.Recipe {
	from := recipe.HTMLNext
	if link != "" {
		from = recipe.Source("href." + link)
	}
	reading.Base = "" // each page is its own base
	return recipe.Recipe{Request: message.Request{URL: address}, Reading: reading, Carried: []recipe.Carry{{At: leaf.URL, From: from}}}
}

// proveChain returns the plan for following the served page's next links, which is Whole if they lead to no other
// records. The plan is empty if this reading does not give the profile's fields.
func (f *Finder) proveChain(ctx context.Context, result *Result, reading recipe.Reading, samples *transform.Samples) (source.Plan, error) {
	plan, first, err := f.draftChain(result, reading, samples)
	if plan.Mode == "" {
		return plan, err
	}
	goesOn, err := f.leadsOn(ctx, result.Session, plan)
	switch {
	case cause.Of(err) == cause.Field:
		return source.Plan{}, nil
	case err != nil:
	case f.Link != "" && first.Next == nil:
		if found, isProved, err := f.proveFoundChain(ctx, result, reading, samples); isProved || err != nil {
			return found, err
		}
	case f.Link == "" && !goesOn:
		plan, goesOn, err = f.breakTie(ctx, result, plan)
	}
	if err == nil && plan.Recipe.CarriesFrom(recipe.HTMLNext) {
		plan, goesOn, err = f.lookAhead(ctx, result, reading, plan, first, goesOn)
	}
	if !goesOn {
		plan.Why, plan.Whole, plan.Provisional = "the list is one page of HTML", true, true
		plan.SideList = err == nil && f.isSideList(ctx, result, reading, first)
	}
	return plan, err
}

// draftChain returns the plan that is to be proved, and the served page's batch. It sends no request.
// The plan is empty if this reading gives no records, or not the profile's fields.
func (f *Finder) draftChain(result *Result, reading recipe.Reading, samples *transform.Samples) (source.Plan, recipe.Batch, error) {
	served := result.Snapshot.Served
	chain := Chain(f.Visit.Address, f.Link, reading)
	first, err := chain.Read(recipe.Position{}, served.Response)
	if err != nil || len(first.Records) == 0 || first.Form == record.JSON && f.Rules.CheckDerivable(samples) != nil {
		return source.Plan{}, first, nil
	}
	plan := source.Plan{
		Mode: source.HTTP, Why: "the records and the next link are in the HTML",
		Recipe: &chain, Frame: source.FrameOf(served.DOM(), first.Holder()), Samples: samples,
	}
	if plan.Scheme, err = f.scheme(first.Raws(), samples, nil, anyKey); err != nil {
		return source.Plan{}, first, err
	}
	request, _ := chain.Ask(recipe.Position{}, nil) // the first request changes no leaf, so this cannot fail
	result.Session.Keep(request, served.Response)
	return plan, first, nil
}

// lookAhead revises a plan that follows the likeliest next link. If the list has a second page, the key is chosen
// again from both pages. If the chain would end on the last page seen, a link that only its label speaks for is tried.
// That page may be the second, since the addresses of the second and third may have less in common than the first two.
func (f *Finder) lookAhead(ctx context.Context, result *Result, reading recipe.Reading, plan source.Plan, first recipe.Batch, hasSecondPage bool) (_ source.Plan, goesOn bool, err error) {
	lastSeen := result.Snapshot.Served
	if hasSecondPage {
		f.observeNextPage(ctx, result, reading)
		lastSeen = result.Snapshot.NextPage
		if plan.Scheme, err = f.schemeAcrossPages(plan, first, lastSeen); err != nil {
			return source.Plan{}, true, err
		}
	}
	byLabel, err := f.leadsOnByLabel(ctx, result, plan, lastSeen)
	if byLabel {
		plan = following(pager.AnySeries, plan)
	}
	return plan, hasSecondPage || byLabel, err
}

// isSideList reports whether a list of one page stands beside another, to which the page's next link or total belongs.
func (f *Finder) isSideList(ctx context.Context, result *Result, reading recipe.Reading, first recipe.Batch) bool {
	claimsMore := first.Next != nil || first.Extent.Records > len(first.Records)
	if !claimsMore || pager.HasSeveralWaysOn(result.Snapshot.Served.DOM()) { // a second way may be this list's
		return false
	}
	f.observeNextPage(ctx, result, reading)
	return result.Choice.IsSideList(result.Snapshot, first.Extent.Records)
}
