package visit

import (
	"context"
	"errors"
	"time"

	"github.com/pagedrain/pagedrain/browser"
)

// List is a [browser.List] that is moved at the site's pace.
type List struct {
	tab    *Tab
	chrome *browser.List
}

// List returns the list in one of the tab's frames.
func (t *Tab) List(frame browser.Page, options browser.ListOptions) *List {
	t.frame = frame.URL
	options.Pace = func(ctx context.Context) error { return t.visit.client.Wait(ctx, frame.URL) }
	return &List{t, t.chrome.List(frame, options)}
}

// Next is [browser.List.Next]. Its first update also has the calls that the page made before the list showed.
func (l *List) Next(ctx context.Context, take func(browser.Update) (grew bool)) error {
	l.tab.visit.begin(Moving)
	return l.watch(ctx, take, func(take taker) error { return l.chrome.Next(ctx, take) })
}

// Settle is [browser.List.Settle].
func (l *List) Settle(ctx context.Context, atLeast time.Duration, take func(browser.Update) (done bool)) error {
	return l.watch(ctx, take, func(take taker) error { return l.chrome.Settle(ctx, atLeast, take) })
}

type taker = func(browser.Update) bool

// watch runs a method of [browser.List], and notes the calls of each update before take gets it.
func (l *List) watch(ctx context.Context, take taker, method func(taker) error) error {
	var paceErr error
	err := method(func(update browser.Update) bool {
		paceErr = errors.Join(paceErr, l.tab.visit.noteCalls(ctx, update.Calls))
		update.Calls, l.tab.Calls = append(l.tab.Calls, update.Calls...), nil
		return take(update)
	})
	return errors.Join(paceErr, l.tab.Explain(err))
}

// Idle is [browser.List.Idle].
func (l *List) Idle() bool { return l.chrome.Idle() }

// Unfollowed is [browser.List.Unfollowed].
func (l *List) Unfollowed() string { return l.chrome.Unfollowed() }

// SkippedPages is [browser.List.SkippedPages].
func (l *List) SkippedPages() bool { return l.chrome.SkippedPages() }

// PagesRead is [browser.List.PagesRead].
func (l *List) PagesRead() int { return l.chrome.PagesRead() }

// InParts is [browser.List.InParts].
func (l *List) InParts(ctx context.Context, take func(browser.Update) (grew bool)) (bool, error) {
	inParts, err := l.chrome.InParts(ctx, take)
	return inParts, l.tab.Explain(err)
}
