package browser

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// maxIdleParts is how many tabs or sections are tried in vain before the others are taken to be about something else
// too. It is more than one, because a part of a list may be empty.
const maxIdleParts = 2

// InParts reports whether the list goes on in other tabs, or in sections that each have their own "load more".
// No single series of calls brings all of such a list; it is read with [ListOptions.Tabs].
//
// InParts clicks a few of the page's tabs and sections, whatever the options say, and gives take what they show.
// That leaves the list at another place, so it must not be moved on afterwards.
func (l *List) InParts(ctx context.Context, take func(Update) (grew bool)) (bool, error) {
	list, err := l.tab.listControls(ctx, l.frame, "")
	if err != nil || l.inParts {
		return l.inParts, err
	}
	l.take = take
	if _, found := l.nextSection(list); found {
		err = l.tryPart(ctx, &way{move: (*List).clickInSection, clicks: true, repeats: true})
	}
	if strip, _ := pager.Tabs(list.shown()); err == nil && !l.inParts && len(strip) > 1 {
		err = l.tryPart(ctx, byTab)
	}
	if errors.Is(err, io.EOF) { // a click has led to another list
		err = nil
	}
	return l.inParts, err
}

// tryPart tries a way to another part. Cards that earlier moves have asked for may come first, and prove nothing.
func (l *List) tryPart(ctx context.Context, w *way) error {
	for range maxRepeats {
		if grew, err := l.tryOnWholeList(ctx, w); !grew || l.inParts || err != nil {
			return err
		}
	}
	return nil
}

// nextSection returns the "load more" of a section that has not been tried.
func (l *List) nextSection(list controlList) (pager.Click, bool) {
	for _, click := range pager.Clicks(list.shown(), l.address, l.pageNumber) {
		if click.Trial && click.InSection && !l.clicks.tried[click.Key] && l.clicks.idle.trials < maxIdleParts {
			return click, true
		}
	}
	return pager.Click{}, false
}

func (l *List) clickInSection(ctx context.Context) (string, error) {
	list, err := l.tab.listControls(ctx, l.frame, "")
	click, found := l.nextSection(list)
	if !found {
		return "", err
	}
	return l.clickOnTrial(ctx, list, click)
}

// tabState is how far the tabs above a list have been gone through.
type tabState struct {
	// unopened has each [pager.TabName], or is nil until the tabs have been looked for. They are looked for only once,
	// because in an empty tab there are no cards to tell the list's tabs from others.
	unopened []string
	opened   int
}

// openNextTab opens a tab that has not been open yet.
func (l *List) openNextTab(ctx context.Context) (string, error) {
	if _, failing := l.feed.failure(); failing {
		return "", nil // the open tab is not done, and a call of the next one might seem to make up for the failure
	}
	list, err := l.tab.listControls(ctx, l.frame, "")
	if err != nil {
		return "", err
	}
	tabs, shown := &l.tabs, list.shown()
	if tabs.unopened == nil {
		tabs.unopened = closedTabs(shown)
	}
	for len(tabs.unopened) > 0 && (l.inParts || tabs.opened < maxIdleParts) {
		name := tabs.unopened[0]
		tabs.unopened = tabs.unopened[1:]
		index := slices.IndexFunc(shown, func(c pager.Shown) bool { return c.Tab && pager.TabName(c) == name })
		if index < 0 {
			continue
		}
		if l.options.Tabs {
			l.noteOffer(list)
		}
		tabs.opened++
		if _, err := run[any](ctx, l.tab, l.frame, "scrollToTop"); err != nil {
			return "", err
		}
		return l.clickOnTrial(ctx, list, pager.Click{Index: index, Effect: pager.OpensTab, Blind: true})
	}
	return "", nil
}

func closedTabs(controls []pager.Shown) []string {
	names := []string{}
	strip, open := pager.Tabs(controls)
	for place, index := range strip {
		if place != open {
			names = append(names, pager.TabName(controls[index]))
		}
	}
	return names
}
