package browser

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// maxIdleTabs is how many tabs are opened in vain before the others are taken to be about something else too.
// It is more than one, because a part of a list may be empty.
const maxIdleTabs = 2

// tabState is how far the tabs above a list have been gone through. They are known by their [pager.TabName].
type tabState struct {
	first    string   // the tab that was open at first
	unopened []string // nil until the tabs have been looked for
	opened   int
}

// InParts reports whether the list goes on in other tabs, or in sections that each have their own "load more".
// No single series of calls brings all of such a list.
//
// If [List.Next] has not come across such parts, InParts tries the page's tabs and sections, and gives take what
// they show. That leaves the list at another place, so it must not be moved on afterwards.
func (l *List) InParts(ctx context.Context, take func(Update) (grew bool)) (bool, error) {
	list, err := l.tab.listControls(ctx, l.frame, "")
	strip, _ := pager.Tabs(list.shown())
	hasSections := slices.ContainsFunc(pager.Clicks(list.shown(), l.address, l.pageNumber), func(click pager.Click) bool {
		return click.Trial && list.Controls[click.Index].Section != ""
	})
	if err != nil || l.inParts || l.options.ScrollOnly || l.options.Click != "" {
		return l.inParts, err
	}
	l.take = take
	if hasSections {
		err = l.tryPart(ctx, &way{move: (*List).clickInSection, clicks: true, repeats: true})
	}
	if err == nil && !l.inParts && len(strip) > 1 {
		err = l.tryPart(ctx, byTab)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return l.inParts, err
}

// tryPart tries a way to another part. Cards that earlier moves have asked for may come first, and prove nothing.
func (l *List) tryPart(ctx context.Context, w *way) error {
	for range maxRepeats {
		if grew, err := l.try(ctx, w); !grew || l.inParts || err != nil {
			return err
		}
	}
	return nil
}

// clickInSection clicks the "load more" of a section that has not been tried.
func (l *List) clickInSection(ctx context.Context) (string, error) {
	list, clicks, err := l.findClicks(ctx, pager.AddsCards)
	for _, click := range clicks {
		if click.Trial && list.Controls[click.Index].Section != "" && !l.clicks.tried[click.Key] {
			return l.clickOnTrial(ctx, list, click)
		}
	}
	return "", err
}

// openNextTab opens a tab that has not been open yet. If none has shown more of the list, it opens the first again.
func (l *List) openNextTab(ctx context.Context) (string, error) {
	// Calls do not show which list they belong to, and a tab must not be left while one of its calls fails.
	if _, failing := l.feed.failure(); failing || l.options.CallsOnly || l.options.Click != "" {
		return "", nil
	}
	list, err := l.tab.listControls(ctx, l.frame, "")
	if err != nil {
		return "", err
	}
	tabs, shown := &l.tabs, list.shown()
	if tabs.unopened == nil {
		tabs.look(shown)
	}
	indexOf := func(name string) int {
		return slices.IndexFunc(shown, func(c pager.Shown) bool { return c.Tab && pager.TabName(c) == name })
	}
	for len(tabs.unopened) > 0 && (l.inParts || tabs.opened < maxIdleTabs) {
		index := indexOf(tabs.unopened[0])
		tabs.unopened = tabs.unopened[1:]
		if index < 0 {
			continue
		}
		if tabs.opened == 0 || l.trial == nil { // else the open tab has no part of the list
			l.noteOffer(list)
		}
		tabs.opened++
		if _, err := run[any](ctx, l.tab, l.frame, "scrollToTop"); err != nil {
			return "", err
		}
		return l.clickOnTrial(ctx, list, pager.Click{Index: index, Effect: pager.OpensTab, Blind: true})
	}
	if index := indexOf(tabs.first); index >= 0 && tabs.opened > 0 && !l.inParts {
		tabs.first, l.hasLeft = "", true // the tab shows the list from its beginning again
		_, err = run[bool](ctx, l.tab, l.frame, "click", index)
	}
	return "", err
}

func (t *tabState) look(controls []pager.Shown) {
	t.unopened = []string{}
	strip, open := pager.Tabs(controls)
	for place, index := range strip {
		if name := pager.TabName(controls[index]); place == open {
			t.first = name
		} else {
			t.unopened = append(t.unopened, name)
		}
	}
}
