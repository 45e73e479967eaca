package discover

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/pager"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

// maxTiedLinks is how many links are worth a request each. A page with more has a "More" on each of its teasers.
const maxTiedLinks = 3

// breakTie tries the served page's links that offer more equally well, and reports whether any brings other records
// of the list. If just one does, the plan that is returned follows that link. If several do, the plan follows none,
// and its runs end as stuck.
func (f *Finder) breakTie(ctx context.Context, result *Result, plan source.Plan) (_ source.Plan, goesOn bool, _ error) {
	tied := pager.Tie(result.Snapshot.Served.DOM())
	if len(tied) > maxTiedLinks {
		return plan, false, nil
	}
	var leading []source.Plan
	for _, link := range tied {
		trial := following(link.Series(), plan)
		brings, err := f.bringsOtherRecords(ctx, result, trial)
		if err != nil {
			return plan, false, err
		}
		if brings {
			leading = append(leading, trial)
		}
	}
	if len(leading) == 1 {
		return leading[0], true, nil
	}
	plan.Provisional = len(leading) > 1
	return plan, len(leading) > 1, nil
}

// following returns a plan that follows the links of one series in place of the likeliest next link.
func following(series string, plan source.Plan) source.Plan {
	plan.Recipe = new(plan.Recipe.Clone())
	plan.Recipe.Carried[0].From = recipe.Source("series." + series)
	return plan
}

// bringsOtherRecords asks more than [Finder.leadsOn] does, because the link was only a guess. Only an outage gets
// the benefit of the doubt: the drain loop will meet it too, and report it.
func (f *Finder) bringsOtherRecords(ctx context.Context, result *Result, plan source.Plan) (bool, error) {
	replay := f.probe(result.Session, plan)
	defer replay.Close()
	first, err := peekFirst(ctx, replay)
	if err != nil || first.IsLast() {
		return false, err
	}
	second, err := source.Retry(ctx, func() (source.Batch, error) { return replay.Peek(ctx, first.Next) })
	if err != nil {
		return survey.IsOutage(err), ctx.Err()
	}
	return len(second.Records) > 0 && likeness(second.Records, first.Records) == record.Different, nil
}
