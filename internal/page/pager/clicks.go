package pager

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// Effect is what a click is expected to do to the list.
type Effect int

// The effects.
const (
	AddsCards   Effect = iota // "Load more", or the control that the user selected
	TurnsPage                 // "Next" or a page number, which replaces the cards
	Unknown                   // the only button after the list, in words that are in no dictionary
	MovesSlides               // the arrow of a carousel, which may take several clicks to show a new card
	OpensTab                  // see [Tabs]
)

// Click is a control that may bring more of the list.
type Click struct {
	Index  int // among the controls that were given to [Clicks]
	Effect Effect
	Rating
	// Trial is set if the control is harmless, and worth one try when the list seems to have ended.
	Trial bool
	// Blind is set if only the control's place speaks for it, so that it may do anything.
	Blind bool
	// InSection is set if the control is for one of several sections of the list, other than the last.
	InSection bool
	// Key recognises the control after the page has been drawn anew.
	Key string

	followsMark bool // it is the number after the one that its pager marks as current
}

// Clicks returns the controls that may bring more of the list, likeliest first, and in the order given where they tie.
// The list was opened at address. page is the number of the page that is shown, counted from 1 by the pages turned.
func Clicks(controls []Shown, address string, page int) []Click {
	s := newScene(controls, address, page)
	var clicks []Click
	for i, c := range controls {
		if c.Disabled {
			continue
		}
		click, ok := s.judge(i)
		if !ok {
			continue
		}
		click.Index, click.Clues = i, append(s.signs[i].clues(), c.distanceClue())
		click.Key = fmt.Sprintf("%q %q %t %t", digits.ReplaceAllString(c.Caption(), ""), c.Section, c.After, s.signs[i].has(firstOfTwo))
		clicks = append(clicks, click)
	}
	slices.SortStableFunc(clicks, func(a, b Click) int { return a.compare(b.Rating) })
	return clicks
}

// A scene is the controls of a page, each with its signs, and what they show together.
type scene struct {
	controls []Shown
	signs    []signs
	// unknownButtons are those right after the cards whose words do not tell what they do.
	unknownButtons []int
	lone           int // see [loneButton]

	markedPage    int // see [MarkedPage]
	hasNextButton bool
	hasNextNumber bool
	hasLoadMore   bool // enabled or not
	// endDistance is the distance of the nearest "Next" that is disabled, or -1. An enabled "Next" that is further away
	// belongs to something else.
	endDistance int
}

func newScene(controls []Shown, address string, page int) *scene {
	s := &scene{controls: controls, signs: make([]signs, len(controls)), lone: loneButton(controls), endDistance: -1}
	for i, c := range controls {
		if c.isBareArrow() {
			c.Icon = nil // a page is full of arrows, so an icon counts only by its place; see [scene.judgeArrow]
		}
		found := c.signs() | c.placeSigns(address)
		if isEllipsis(c.Text) && i > 0 && s.signs[i-1].has(isNumber) {
			found &^= claims // the dots may be called "Next 5 pages", and jump over four of them
		}
		if number, ok := pageNumber(c.Caption()); ok {
			found |= isNumber
			if number == page+1 && !found.hasAll(inKnownWords|notNext) && (!c.Radio || followsNumber(controls, i, page)) {
				found |= countedNumber
			}
			if found.has(countedNumber) && c.After && c.Distance <= adjacentDistance {
				found &^= choosesOption // radio buttons that count on from the page, right after the cards, need no name
			}
		}
		s.signs[i] = found
		if i > 0 && c.Group != 0 && c.Group == controls[i-1].Group {
			s.noteNeighbours(i-1, i)
		}
		s.note(i)
	}
	for _, row := range s.markedRows(page) {
		s.markedPage = cmp.Or(s.markedPage, row.current)
		// A mark that disagrees with the pages turned may be on a year, or on the page of something else.
		if row.next >= 0 && row.current == page {
			s.signs[row.next] |= afterMarkedNumber
		}
	}
	return s
}

func (s *scene) noteNeighbours(left, right int) {
	if s.signs[left].has(isNumber) && isEllipsis(s.controls[right].Text) {
		s.signs[right] |= dotsAfterNumbers
	}
	if s.signs[left].meansMore() && s.signs[right].meansMore() && s.controls[right].After {
		s.signs[left] |= firstOfTwo
	}
}

func (s *scene) note(i int) {
	c, found := s.controls[i], s.signs[i]
	isButtonUnderCards := c.After && c.Distance <= adjacentDistance && c.Href == ""
	saysNothingSure := hasLetter(c.Text) && !found.has(anyMeaning) || c.Meaning() == labels.Elsewhere && labels.IsStockPhrase(c.Text)
	switch {
	case found.has(misplaced), c.Radio && saysNothingSure:
	case found.meansMore():
		s.hasLoadMore = s.hasLoadMore || c.After && c.Distance <= adjacentDistance
	case c.Disabled:
		if found.meansNext() && c.After && (s.endDistance < 0 || c.Distance < s.endDistance) {
			s.endDistance = c.Distance
		}
	case found.meansNext():
		s.hasNextButton = s.hasNextButton || c.Href == "" && c.Distance <= farDistance
	case found.has(countedNumber):
		s.hasNextNumber = s.hasNextNumber || c.After
	case isButtonUnderCards && saysNothingSure:
		s.unknownButtons = append(s.unknownButtons, i)
	}
}

// judge says what a click on an enabled control would do, and how far to trust that. It reports false if nothing.
func (s *scene) judge(i int) (Click, bool) {
	c, found := s.controls[i], s.signs[i]
	inPlace := !found.has(misplaced)
	credibleIf := func(effect Effect, credible bool) (Click, bool) {
		return Click{Effect: effect, Rating: Rating{Credible: credible && inPlace}}, true
	}
	switch {
	case c.Selected:
		s.signs[i] |= selected
		return Click{Effect: AddsCards, Rating: Rating{Credible: true}}, true
	case found.has(afterMarkedNumber):
		// The "next" beside it may lead to the next block of numbers. Above the cards, the number is only worth a trial.
		click, _ := credibleIf(TurnsPage, c.After || s.hasNextButton)
		click.Trial, click.followsMark = !click.Credible && c.InPager, true
		return click, true
	case c.Radio && !found.has(anyMeaning|isNumber) && !c.isBareArrow():
		return Click{}, false // an option in unknown words is a page size or a sort order, even in a pager
	case found.meansMore():
		// Before the cards, "more" counts only as a button right above them, as in a chat.
		isAbove := c.Distance <= adjacentDistance && c.Href == "" && !found.has(endsSection)
		click, _ := credibleIf(AddsCards, c.After || isAbove)
		click.InSection = found.has(endsSection)
		click.Trial = inPlace && c.Href == "" && !c.Toggles && (click.InSection || click.Credible && c.Distance <= nearDistance)
		return click, true
	case c.showsNextSlide() && !found.has(leavesList|isNumber):
		return Click{Effect: MovesSlides, Rating: Rating{Credible: true}}, true
	case found.meansNext():
		return credibleIf(TurnsPage, !c.After || s.endDistance < 0 || c.Distance <= s.endDistance)
	case found.has(countedNumber) && c.After:
		// The count is wrong if the list did not open at its first page, and a "next" button needs no count.
		return credibleIf(TurnsPage, !s.hasNextButton)
	case found.has(countedNumber):
		return Click{Effect: TurnsPage, Trial: inPlace && c.InPager}, true
	case found.has(dotsAfterNumbers):
		return credibleIf(TurnsPage, !s.hasNextButton && !s.hasNextNumber)
	case c.isBareArrow() && inPlace && (i != s.lone || s.isForwardOfPair(i)):
		return s.judgeArrow(i)
	case i == s.lone && !found.has(anyMeaning|isNumber):
		s.signs[i] |= standsAlone
		click, _ := credibleIf(Unknown, true)
		click.Blind = true
		return click, true
	}
	return Click{Effect: AddsCards, Trial: true, Blind: true}, s.mayBeLoadMore(i)
}

// meansMore and meansNext ignore the names of a page number, which may have a class such as "next-pagination-item".
func (s signs) meansMore() bool {
	return s.has(saysMore) && (s.has(inKnownWords) || !s.has(isNumber))
}

func (s signs) meansNext() bool {
	byMarkup := s.has(relNext) || s.has(looksNext) && !s.has(isNumber)
	return s.has(saysNext|forwardArrow) || byMarkup && !s.has(notNext|otherPurpose)
}

// arrowsBeside returns the controls without words in the group of one.
func (s *scene) arrowsBeside(i int) []int {
	return slices.DeleteFunc(groupOf(s.controls, i), func(j int) bool { return !s.controls[j].isBareArrow() })
}

// isForwardOfPair goes by place alone. A pager has two arrows or four, and the first of their second half leads on.
func (s *scene) isForwardOfPair(i int) bool {
	arrows := s.arrowsBeside(i)
	return (len(arrows) == 2 || len(arrows) == 4) && i == arrows[len(arrows)/2]
}

// judgeArrow judges a control without words.
func (s *scene) judgeArrow(i int) (Click, bool) {
	c, isForward := s.controls[i], s.isForwardOfPair(i)
	pointsOn := c.Meaning() == labels.Next && (c.After || isForward) || c.Meaning() == labels.Unknown && isForward
	if isForward {
		s.signs[i] |= forwardOfPair
	}
	hasNumbers := slices.ContainsFunc(groupOf(s.controls, i), func(j int) bool { return s.signs[j].has(isNumber) })
	// On the first page the arrow that leads back is disabled. Two enabled icons may as well switch the view or the day.
	isPager := c.InPager || hasNumbers || isForward && s.controls[s.arrowsBeside(i)[0]].Disabled
	isUnderList := c.After && c.Distance <= nearDistance
	return Click{Effect: TurnsPage, Trial: (isPager || isUnderList) && s.endDistance < 0, Blind: !isPager && c.Href == ""}, pointsOn
}

// maxUnknownButtons tells "load more" and one other button from a row of filters or sort orders.
const maxUnknownButtons = 2

func (s *scene) mayBeLoadMore(i int) bool {
	isOption := func(j int) bool { return s.controls[j].Current || s.controls[j].Toggles || s.controls[j].Tab }
	return !s.hasLoadMore && len(s.unknownButtons) <= maxUnknownButtons && slices.Contains(s.unknownButtons, i) &&
		!slices.ContainsFunc(groupOf(s.controls, i), isOption)
}

// loneButton returns the index of the first control right after the cards, if it is the only button there, or else -1.
func loneButton(controls []Shown) int {
	first := -1
	for i, c := range controls {
		switch isButton := c.Href == ""; {
		case !c.After || c.Aside || c.Beside || c.Disabled || c.Radio || c.Distance > adjacentDistance:
		case first < 0 && isButton:
			first = i
		case first < 0 || isButton:
			return -1
		}
	}
	return first
}
