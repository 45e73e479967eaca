package browser

import (
	"context"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// A trial is a click on a control that is not known to move this list on. A filter, a sort order or a way to another
// list brings unseen cards too, so the cards count only if the page still shows the same list.
type trial struct {
	click  pager.Click
	before listDescription
}

// A listDescription is what describeList in js/controls.js reports.
type listDescription struct {
	Address string
	Columns string   // the headings, if the list is a table
	Cards   []string // the beginning of each one's text
}

func (l *List) clickOnTrial(ctx context.Context, list controlList, click pager.Click) (string, error) {
	before, err := run[listDescription](ctx, l.tab, l.frame, "describeList")
	if err != nil {
		return "", err
	}
	if len(before.Cards) == 0 && l.trial != nil {
		before = l.trial.before // the trial before this one has opened a tab without cards
	}
	description, err := l.click(ctx, list, click)
	l.trial = &trial{click: click, before: before}
	l.clicks.idle.trials++
	return description, err
}

// keptList reports whether the page shows the same list as before the trial.
func (t *trial) keptList(after listDescription) bool {
	// A button in unknown words that takes the cards away is a filter or a sort order rather than "load more".
	mustAdd := t.click.Blind && t.click.Effect == pager.AddsCards
	if mustAdd && len(t.before.Cards) > 0 && !slices.Contains(after.Cards, t.before.Cards[len(t.before.Cards)-1]) {
		return false
	}
	return after.Columns == t.before.Columns && pager.KeepsList(t.click.Effect, t.before.Address, after.Address)
}

// vet takes out of an update what a trial has brought from another list.
func (l *List) vet(ctx context.Context, update *Update) error {
	if l.trial == nil || len(update.Cards) == 0 {
		return nil
	}
	after, err := run[listDescription](ctx, l.tab, l.frame, "describeList")
	if err == nil && !l.trial.keptList(after) {
		update.Cards, update.Calls, l.hasLeft = nil, nil, true
	}
	return err
}

// noteGrowth ends a trial with success, if there is one.
func (l *List) noteGrowth() {
	if l.trial != nil {
		l.clicks.passed[l.trial.click.Key] = true
		l.inParts = l.inParts || l.trial.click.Effect == pager.OpensTab || l.trial.click.InSection
	}
	l.trial, l.clicks.idle = nil, idleClicks{}
}
