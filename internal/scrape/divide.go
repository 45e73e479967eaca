package scrape

import (
	"context"
	"fmt"
	"maps"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/narrow"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Narrowed is a part of a list that was divided by the site's own filters.
type Narrowed struct {
	List source.Plan // by which the whole list is read
	filter.Part
	filter.Lessons // from the division that made the part
}

// planWith returns a list's plan with the request of one of its parts.
func planWith(plan source.Plan, request message.Request) source.Plan {
	plan.Recipe = new(plan.Recipe.Clone())
	plan.Recipe.Request = request
	plan.PageTotal, plan.Whole, plan.Slots = 0, false, nil
	return plan
}

// tokensOf returns a copy of the tokens with which a list was last read, or nil.
func (s *Site) tokensOf(list int) recipe.Session {
	stored, _ := s.tokens.Load(list)
	tokens, _ := stored.(recipe.Session)
	return maps.Clone(tokens)
}

// Divide is [drain.Options.Divide]. It leaves alone a list whose recipe is the profile's: that is not stored, and
// the parts' requests would be.
func (p *Planner) Divide(ctx context.Context, cutoff drain.Cutoff) (*filter.Division, error) {
	if p.replay == nil || cutoff.Plan.Recipe == nil {
		return nil, nil
	}
	answer, err := p.replay.FirstAnswer(ctx)
	if err != nil {
		return nil, drain.Interruption(ctx, err)
	}
	list := narrow.List{
		Cutoff: cutoff, Records: answer.Records, Lessons: cutoff.Plan.Split,
		Try: func(ctx context.Context, request message.Request) (source.Batch, error) {
			return p.firstBatch(ctx, planWith(cutoff.Plan, request))
		},
	}
	if part := p.part.Narrowed; part != nil {
		list.Part, list.Lessons = &part.Part, part.Lessons
	}
	parameters := list.Lessons.Parameters
	list.Filters = p.filterSources(cutoff, answer, &parameters)
	division, trials, err := narrow.Divide(ctx, list)
	if division != nil {
		division.Parameters = parameters
	}
	switch {
	case p.part.Narrowed != nil || err != nil:
	case division != nil:
		p.finder.Note(fmt.Sprintf("the site gives only %d records of a list; reading it in parts, by %s", cutoff.Cap, division.Name))
	case trials > 0 && !cutoff.LooksWhole && !cutoff.HasOtherWay:
		p.finder.Note(fmt.Sprintf("the list stops at %d records, and no filter that was tried divides it (%d requests)", cutoff.Cap, trials))
	}
	return division, err
}

// firstBatch tries a plan. Many servers answer a filter that they do not know with 500, so only a failure on the way
// to the server is worth another try.
func (p *Planner) firstBatch(ctx context.Context, plan source.Plan) (source.Batch, error) {
	replay := p.finder.Replay(p.opened, plan, 1)
	defer replay.Close()
	for patience := (source.Patience{Pause: source.DefaultPause}); ; {
		batch, err := replay.Next(ctx, source.Start)
		if kind := cause.Of(err); kind != cause.Network && kind != cause.RateLimit || !patience.Again(ctx, err) {
			return batch, err
		}
	}
}

// filterSources returns the places to look for a list's filters, from the cheapest. The last one replaces the
// parameters that are known with those that the page's controls show.
func (p *Planner) filterSources(cutoff drain.Cutoff, answer *recipe.Answer, parameters *[]filter.Parameter) []narrow.FilterSource {
	r := *cutoff.Plan.Recipe
	inAnswer := func(context.Context) (filter.Filters, error) {
		found := filter.ByParameters(r, answer, *parameters).With(filter.Find(r, answer))
		if page := answer.Source(); page != nil {
			found = found.With(filter.OnPage(r, page, answer.Elements()))
		}
		return found, nil
	}
	// The page is worth a look only if some count shows that records are missing.
	lacksRecords := max(cutoff.Total, cutoff.FacetSum) > cutoff.Cap || p.part.Narrowed != nil
	if cutoff.Plan.Mode == source.HTTP || cutoff.Plan.Direct || !lacksRecords {
		return []narrow.FilterSource{inAnswer}
	}
	onServedPage := func(ctx context.Context) (filter.Filters, error) {
		response, err := p.opened.Send(ctx, message.Request{URL: p.finder.Visit.Address})
		if err != nil {
			return filter.Filters{}, err
		}
		page, err := dom.Parse(response.Text(), response.URL)
		if err != nil {
			return filter.Filters{}, err
		}
		return filter.OnPage(r, page, page.Find(cutoff.Plan.Card()).Nodes), nil
	}
	byControls := func(ctx context.Context) (filter.Filters, error) {
		learned, err := p.learnParameters(ctx, cutoff.Plan, answer)
		if err == nil {
			*parameters = learned
		}
		return filter.ByParameters(r, answer, learned), err
	}
	return []narrow.FilterSource{inAnswer, onServedPage, byControls}
}
