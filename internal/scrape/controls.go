package scrape

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/netcapture"
)

// maxControlsUsed bounds the loads of the page that are spent on learning its filters.
const maxControlsUsed = 4

// learnParameters uses the page's filters in Chrome, to see what they add to the list's request. That is done once
// for a list, whichever of its parts asks first.
func (p *Planner) learnParameters(ctx context.Context, plan source.Plan, answer *recipe.Answer) (learned []filter.Parameter, _ error) {
	p.site.discovering.Lock()
	defer p.site.discovering.Unlock()
	if known, ok := p.site.parameters[p.part.List]; ok {
		return known, nil
	}
	if part := p.part.Narrowed; part != nil { // the page sends the list's request, and not the part's
		plan = part.List
	}
	var controls []filter.Control
	// Each control is used on a fresh page, so that no other filter is set.
	for used := 0; used == 0 || used < min(len(controls), maxControlsUsed); used++ {
		screen, err := source.Open(ctx, p.finder.Visit.NewSession(), p.finder.Settings, plan, source.Feed{})
		if err != nil {
			return nil, err
		}
		if used == 0 {
			page := screen.AtRest[0].DOM()
			controls = filter.ControlsOn(*plan.Recipe, answer, page, page.Find(screen.Layout.Card).Nodes)
		}
		var calls []netcapture.Call
		if len(controls) > 0 {
			calls, err = screen.Tab.Perform(ctx, stepsFor(controls[used]))
		}
		screen.Close()
		if drain.InterruptsRun(ctx, err) {
			return nil, err
		}
		for _, call := range slices.Backward(calls) {
			if parameter, ok := filter.Learn(*plan.Recipe, answer, controls[used], infer.Request(call)); ok {
				learned = append(learned, parameter)
				break
			}
		}
	}
	p.site.parameters[p.part.List] = learned
	return learned, nil
}

func stepsFor(control filter.Control) (steps []browser.Step) {
	switch {
	case control.Select != "":
		steps = []browser.Step{{Action: browser.Select, Target: control.Select, Value: control.Values[0]}}
	case control.Click != "":
		steps = []browser.Step{{Action: browser.Click, Target: control.Click}}
	}
	for i, end := range control.Ends {
		steps = append(steps, browser.Step{Action: browser.Fill, Target: end, Value: control.Values[i]})
	}
	if control.Submit != "" {
		return append(steps, browser.Step{Action: browser.Click, Target: control.Submit})
	} else if control.Ends != nil { // an input reports its change when it is left
		return append(steps, browser.Step{Action: browser.Press, Target: "Enter"})
	}
	return steps
}
