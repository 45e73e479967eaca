package source

import (
	"slices"
	"time"
)

// filling learns how a list's cards are filled in, to tell whether new ones are finished and how long to wait if not.
// Waiting costs time on every batch, so a sign is heeded only as long as it is not known to mislead.
type filling struct {
	cards    int             // how many cards have been released
	cardsAt  map[string]int  // how many of them have a value at each place
	late     map[string]bool // the places that a card has got only after it was first drawn
	skeleton experience      // of waiting for skeletons
	gap      experience      // of waiting for a value at a late place

	// needsNoWatching is set once cards that came after a move have been watched, and did not change. Until then every batch
	// is watched, because a value that is yet to be replaced, such as a count of 0, leaves no gap.
	needsNoWatching bool
}

// An experience is whether a wait for one kind of thing has ever brought that thing, and whether one has ever failed to.
type experience struct{ hasHelped, hasFailed bool }

// timerPatience is how long a page gets to fill its cards in with no call to wait for, as after a timer.
const timerPatience = 1500 * time.Millisecond

func newFilling() *filling { return &filling{cardsAt: map[string]int{}, late: map[string]bool{}} }

// A wait is the reasons to think that the page has not finished its new cards.
type wait struct {
	forSkeletons   bool
	forLateValues  bool // a card lacks a value that earlier ones got late
	forWholeColumn bool // all new cards lack such a value
	forUsualValues bool // a card lacks what every earlier one had, or they all lack what most had
	toWatch        bool // see [filling.needsNoWatching]
}

func (w wait) isNeeded() bool { return w != wait{} }

// waitFor returns the reasons to wait, given the new cards and the number of new skeletons.
func (f *filling) waitFor(cards []drawing, skeletons int) (w wait) {
	w.forSkeletons = skeletons > 0 && (f.skeleton.hasHelped || !f.skeleton.hasFailed)
	if len(cards) == 0 {
		return w
	}
	w.toWatch = !f.needsNoWatching
	having := map[string]int{}
	for _, card := range cards {
		for _, place := range card.places {
			having[place]++
		}
	}
	for place, earlier := range f.cardsAt {
		someLack, allLack := having[place] < len(cards), having[place] == 0 && len(cards) > 1
		w.forLateValues = w.forLateValues || someLack && f.late[place]
		w.forWholeColumn = w.forWholeColumn || allLack && f.late[place]
		w.forUsualValues = w.forUsualValues || someLack && earlier == f.cards || allLack && 2*earlier > f.cards
	}
	return w
}

// patience is how long to wait even if the page makes no call.
func (f *filling) patience(w wait) time.Duration {
	if w.forSkeletons && !f.skeleton.hasFailed || w.forLateValues && !f.gap.hasFailed {
		return timerPatience
	}
	return 0
}

// A waitResult is what has come of a wait.
type waitResult struct {
	before, after []drawing // the new cards
	left          wait      // the reasons that still hold
	changed       bool      // a card was replaced by a later state
	afterMove     bool
}

// noteWait learns from a wait.
func (f *filling) noteWait(w wait, result waitResult) {
	f.skeleton.note(w.forSkeletons, result.left.forSkeletons)
	f.gap.note(w.forLateValues, result.left.forLateValues)
	hasGrown := false
	for i, before := range result.before[:min(len(result.before), len(result.after))] {
		after := result.after[i]
		if !after.texts.fillsIn(before.texts) {
			continue
		}
		hasGrown = true
		for _, place := range after.places {
			f.late[place] = f.late[place] || !slices.Contains(before.places, place)
		}
	}
	// Cards that grow show by their gaps when to wait, and need no watching.
	f.needsNoWatching = f.needsNoWatching || result.afterMove && (hasGrown || !result.changed)
}

func (e *experience) note(waited, inVain bool) {
	e.hasHelped = e.hasHelped || waited && !inVain
	e.hasFailed = e.hasFailed || waited && inVain
}

// noteFinished learns where cards have their values.
func (f *filling) noteFinished(cards []drawing) {
	f.cards += len(cards)
	for _, card := range cards {
		for _, place := range card.places {
			if len(f.cardsAt) < maxPlaces || f.cardsAt[place] > 0 {
				f.cardsAt[place]++
			}
		}
	}
}

// maxPlaces bounds the memory for a site whose classes differ from card to card.
const maxPlaces = 300
