package browser

import (
	"context"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// clickState is what clicks have shown about a list, or about its open tab. Controls are known by [pager.Click.Key].
type clickState struct {
	latest      pager.Click
	cardsBefore int // how many cards showed before the latest click

	provenKey string // of the control that last brought cards
	hasTurned bool   // a control has turned a page
	// markedPage is the page that the pager marked before the latest click, or 0.
	markedPage   int
	skippedPages bool // one click has moved that mark by more than one
	// cardCounts has cardsBefore for each click that brought cards.
	cardCounts []int

	tried  map[string]bool // the controls that were clicked, and have not brought cards since
	passed map[string]bool // the controls that have brought cards on trial

	idle idleClicks // starts afresh when the list grows
}

// idleClicks is what has happened since the list last grew.
type idleClicks struct {
	answered bool // after a click, the page called its feed or drew cards
	// elements is [controlList.Elements] at each click. If it varies, the clicks do something else than bring cards.
	elements []int
	trials   int
	slides   int
	slide    string // where the cards were before the latest of the slides
}

func (c idleClicks) clicked() bool { return len(c.elements) > 0 }

func newClickState() clickState {
	return clickState{tried: map[string]bool{}, passed: map[string]bool{}}
}

func (s *clickState) noteSuccess() {
	s.provenKey = s.latest.Key
	s.hasTurned = s.hasTurned || s.latest.Effect == pager.TurnsPage
	s.cardCounts = append(s.cardCounts, s.cardsBefore)
	delete(s.tried, s.provenKey)
}

// noteMarkedPage compares the page that the pager marks now with the one before the latest click.
func (l *List) noteMarkedPage(list controlList) {
	state, marked := &l.clicks, pager.MarkedPage(list.shown(), l.address, l.pageNumber)
	broughtCards := !state.idle.clicked() && l.lastWay != nil && l.lastWay.replacesCards
	state.skippedPages = state.skippedPages || broughtCards && state.markedPage > 0 && marked > state.markedPage+1
	state.markedPage = marked
}

const (
	// maxTrials is how many controls are tried in vain on a list that seems to have ended.
	// Each costs the wait for its cards.
	maxTrials = 3
	// maxIdleSlides is how far a carousel is moved without a new card. One that loops would go on for ever.
	maxIdleSlides = 20
)

// findClicks returns the page's controls, and those with the effect that may be clicked, likeliest first.
func (l *List) findClicks(ctx context.Context, effect pager.Effect) (controlList, []pager.Click, error) {
	if l.options.Click != "" && effect != pager.AddsCards {
		return controlList{}, nil, nil // the user's control is the only one to click, and one way is enough for that
	}
	if l.options.Link != "" && effect == pager.TurnsPage {
		if list, clicks, err := l.findNamedLink(ctx); len(clicks) > 0 || err != nil {
			return list, clicks, err
		}
	}
	list, err := l.tab.listControls(ctx, l.frame, l.options.Click)
	clicks := pager.Clicks(list.shown(), l.address, l.pageNumber)
	return list, slices.DeleteFunc(clicks, func(click pager.Click) bool { return click.Effect != effect }), err
}

// findNamedLink is [List.findClicks] for the link that the user has named, wherever it leads and whatever it says.
func (l *List) findNamedLink(ctx context.Context) (controlList, []pager.Click, error) {
	list, err := l.tab.listControls(ctx, l.frame, l.options.Link)
	clicks := pager.Clicks(list.shown(), l.address, l.pageNumber)
	for i := range clicks {
		clicks[i].Effect = pager.TurnsPage
	}
	return list, clicks, err
}

// byClick makes a move that clicks the likeliest credible control with the effect.
func byClick(effect pager.Effect) move {
	return func(l *List, ctx context.Context) (string, error) {
		list, clicks, err := l.findClicks(ctx, effect)
		if err != nil || len(clicks) == 0 || !clicks[0].Credible {
			return "", err
		}
		return l.click(ctx, list, clicks[0])
	}
}

// byTrial makes a move that clicks a doubtful control: the one that has passed a trial before, or else the next one
// that is worth a trial. What the page then shows decides whether the control moves the list on.
func byTrial(effect pager.Effect) move {
	return func(l *List, ctx context.Context) (string, error) {
		list, clicks, err := l.findClicks(ctx, effect)
		if err != nil {
			return "", err
		}
		state := &l.clicks
		clicks = slices.DeleteFunc(clicks, func(click pager.Click) bool { return state.tried[click.Key] })
		if at := slices.IndexFunc(clicks, state.hasPassedTrial); at >= 0 {
			return l.click(ctx, list, clicks[at])
		}
		at := slices.IndexFunc(clicks, l.isWorthTrying)
		if at < 0 {
			return "", nil
		}
		return l.clickOnTrial(ctx, list, clicks[at])
	}
}

func (s *clickState) hasPassedTrial(click pager.Click) bool { return s.passed[click.Key] }

func (l *List) isWorthTrying(click pager.Click) bool {
	s := l.clicks
	switch {
	case !click.Trial:
		return false
	case click.InSection && l.inParts:
		return true // a short section says nothing about the next
	case s.provenKey != "" && click.Blind, s.hasTurned && click.Effect == pager.TurnsPage:
		return false // another control moves the list on, so this one is of something else
	}
	return s.idle.trials < maxTrials
}

// showNextSlide clicks the arrow of a carousel of the cards, for as long as that moves them.
func (l *List) showNextSlide(ctx context.Context) (string, error) {
	list, clicks, err := l.findClicks(ctx, pager.MovesSlides)
	idle := &l.clicks.idle
	if err != nil || len(clicks) == 0 || idle.slides >= maxIdleSlides {
		return "", err
	}
	if list.Slide == idle.slide {
		idle.slide = "" // the carousel may have been busy, so the next round clicks again
		return "", nil
	}
	idle.slides, idle.slide = idle.slides+1, list.Slide
	return l.click(ctx, list, clicks[0])
}

func (l *List) click(ctx context.Context, list controlList, click pager.Click) (string, error) {
	l.noteMarkedPage(list)
	c, state := list.Controls[click.Index], &l.clicks
	state.latest, state.cardsBefore = click, list.Cards
	state.tried[click.Key] = true
	state.idle.elements = append(state.idle.elements, list.Elements)
	l.trial = nil
	l.tab.pinned.Store(click.Blind) // a control that we do not understand may lead anywhere
	mayDoAnything := c.Meaning() == labels.Unknown || c.Meaning() == labels.Elsewhere
	l.tab.guard.onTrial.Store(click.Trial && !state.hasPassedTrial(click) && mayDoAnything)
	return byScript(describeClick(c), "click", click.Index)(l, ctx)
}

func describeClick(c control) string {
	if c.Caption() == "" {
		return "clicking a button without a label"
	}
	return "clicking " + strconv.Quote(c.Caption())
}
