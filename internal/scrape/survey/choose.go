package survey

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Wanted is what is known beforehand of the list that the user wants. The zero value knows nothing.
type Wanted struct {
	Card   string   // the profile's selector
	Alike  bool     // Card was once found, and is read as a found selector is; see [cards.Layout.Alike]
	Number int      // the user's pick from the survey, from 1
	Names  []string // the found columns that the profile refers to
	Above  []string // the selectors that the profile's fields give as above
	// Version1 has the cards' fields found by the first release's rules, because the records' keys are made of them.
	Version1 bool
	// Settled is the choice that an earlier load of the same page has led to. This load is to take the same list.
	Settled *Choice

	// Stored is the layout that earlier runs have read the list by. Its columns keep their names. Without a card,
	// it stands for records that were read from a script's JSON.
	Stored *cards.Layout
	// StoredReading is where earlier runs have found the records in an answer, or nil.
	StoredReading *recipe.Reading
	// StayWithStored takes the stored list even if another seems likelier today, so that the site keeps its records.
	StayWithStored bool

	CardsOnly bool // a list in a script's JSON will not do
}

// selector names the only list that may be proposed, or is "".
func (w Wanted) selector() string {
	if w.Settled != nil {
		return w.Settled.Card
	}
	return w.Card
}

// Choice is the list that is taken.
type Choice struct {
	Candidate
	Doubts []doubt.Doubt

	// takesLookalikes makes cards of the siblings that look like them. A profile's selector means only what it says.
	takesLookalikes bool
	wanted          Wanted
	others          Survey // the survey that the user has picked the list from by its number, or nil
}

// Choose picks a list from a survey.
func Choose(survey Survey, wanted Wanted) (Choice, error) {
	if len(survey) == 0 {
		return Choice{}, cause.NoList.Errorf("the page has no list")
	}
	choice := Choice{Candidate: survey[0], takesLookalikes: wanted.Card == "" || wanted.Alike, wanted: wanted}
	switch {
	case wanted.Settled != nil:
		if at := slices.IndexFunc(survey, wanted.Settled.isSameList); at >= 0 {
			choice.Candidate = survey[at]
		}
		choice.Number, choice.Clues, choice.Doubts = wanted.Settled.Number, wanted.Settled.Clues, wanted.Settled.Doubts
		choice.others = wanted.Settled.others
	case wanted.Number > len(survey):
		return Choice{}, hint.Wrap(cause.NoList.Errorf("there is no list number %d: the page has %d", wanted.Number, len(survey)),
			hint.SeeLists+" with their numbers")
	case wanted.Number > 1:
		choice.Candidate, choice.others = survey[wanted.Number-1], survey
	case wanted.Number == 0 && wanted.Card == "":
		if stored, found := survey.stored(wanted); found {
			choice.Candidate = stored
		}
		choice.Doubts = survey.doubtsAbout(choice.Candidate)
	}
	return choice, nil
}

func (c Candidate) isSameList(other Candidate) bool {
	return c.Card == other.Card && c.Path() == other.Path()
}

// stored returns the list that earlier runs have read, with the selector that they read it by. That selector counts
// only where its cards still make a list: after a redesign it may find a menu.
func (s Survey) stored(wanted Wanted) (_ Candidate, found bool) {
	if wanted.Stored == nil || !wanted.StayWithStored && !s[0].wasStoredInParts(*wanted.Stored) {
		return Candidate{}, false
	}
	if s[0].Path() != "" {
		return s.storedData(wanted.StoredReading)
	}
	selector := wanted.Stored.Card
	if at := slices.IndexFunc(s, func(c Candidate) bool { return c.Card == selector }); at >= 0 {
		return s[at], true
	}
	for _, c := range s {
		if storedCards := c.Page.cardsOf(selector); c.overlaps(storedCards) {
			c.Card, c.Count = selector, len(storedCards)
			c.list.Selector, c.list.Cards = selector, storedCards
			return c, true
		}
	}
	return Candidate{}, false
}

// wasStoredInParts reports whether the list's records span several elements, and a layout of version 1 has read one
// or more of those as records of their own. The stored keys and columns are those of the parts.
func (c Candidate) wasStoredInParts(stored cards.Layout) bool {
	if stored.Version > 1 || stored.Card == "" || len(c.list.Rest) == 0 {
		return false
	}
	parts := c.Page.cardsOf(stored.Card)
	return c.overlaps(parts) && len(parts) >= c.Count // a selector that misses records is to be corrected
}

// doubtsAbout returns the reasons to think that the user may want another list than the one taken.
func (s Survey) doubtsAbout(taken Candidate) []doubt.Doubt {
	rival := func(format string, args ...any) []doubt.Doubt {
		return []doubt.Doubt{{Cause: doubt.Rival, Text: fmt.Sprintf(format, args...)}}
	}
	switch {
	case taken.Number > 1:
		return rival("%s is read as in earlier runs, but %s seems likelier; %s", taken, s[0], hint.TakeLikelier)
	case len(s) > 1 && s[1].Score() > taken.Score()-cards.RivalMargin && (taken.Card != "" || taken.Path() != ""):
		return rival("%s was taken, and %s is nearly as likely; %s", taken, s[1], hint.PickOfTwo)
	case taken.weak:
		return rival("%s was taken, but it may not be the page's list; %s", taken, hint.SettleList)
	}
	if lead, found := taken.list.Lead(); found && !taken.takesLead() && !taken.repeatsLead() {
		return rival("%q stands above %s in other markup, and is not read; if it belongs to the list, give card: %q in a profile",
			lead.Title, taken, lead.Selector+", "+taken.Card)
	}
	return nil
}

// String names the list for people.
func (c Candidate) String() string {
	if c.Path() != "" {
		return fmt.Sprintf("the list of %d records in %s", c.Count, c.Path())
	}
	if c.Card == "" {
		return fmt.Sprintf("the list of %d records in the page's scripts", c.Count)
	}
	return fmt.Sprintf("the list of %d × %s", c.Count, c.Card)
}

// IsSideList reports whether the page's pager and its total are about another list than the chosen one. That other
// list must look most like the page's main one, and grow or have as many cards as the total.
func (c Choice) IsSideList(snapshot *Snapshot, total int) bool {
	if c.Page == nil || c.has(clueGrows) {
		return false
	}
	all := c.others
	if all == nil { // the survey may have had only the list that the profile names
		all = Propose(snapshot, Wanted{CardsOnly: true})
	}
	if len(all) == 0 {
		return false
	}
	// Growth must not decide which list is the main one: a block of suggestions changes with every load.
	main := slices.MaxFunc(all, func(a, b Candidate) int { return cmp.Compare(a.scoreAtRest(), b.scoreAtRest()) })
	return !main.overlaps(main.Page.cardsOf(c.Card)) && (main.has(clueGrows) || main.Count == total)
}

// IsStopgap reports whether the list may have been taken only because the page's real list is missing: it is doubtful,
// nobody has asked for it or read it before, and neither a move nor a call has brought any of it.
func (c Choice) IsStopgap() bool {
	readBefore := c.wanted.Stored != nil && c.wanted.Stored.Card == c.Card
	return c.weak && !c.Clear && len(c.Doubts) > 0 && !readBefore && !c.has(clueGrows) && !c.has(clueFed)
}

// Layout returns the way to read the chosen list's cards.
func (c Choice) Layout() cards.Layout {
	layout := c.list.Layout()
	if c.wanted.Version1 {
		layout = cards.LearnVersion1(c.list.Selector, c.list.Cards)
	}
	layout.Alike, layout.Language = c.takesLookalikes, c.Page.dom.Language()
	layout.Above = c.wanted.Above
	if charset := c.Page.dom.Charset; dom.IsLegacyCharset(charset) {
		layout.Charset = charset
	}
	var stored cards.Layout
	if c.wanted.Stored != nil {
		stored = *c.wanted.Stored
		layout = layout.MergeStored(stored, c.list.Cards)
	}
	return layout.WithFormerNames(c.wanted.Names, stored, c.Page.dom, c.list.Cards)
}

// Reading returns the way to read the chosen list in a served page.
func (c Choice) Reading() recipe.Reading {
	if c.Card == "" {
		return c.scriptData
	}
	layout := c.Layout()
	if lead, _ := c.list.Lead(); c.takesLookalikes && c.takesLead() {
		layout.Lead = lead.Selector
	}
	return recipe.Reading{Cards: &layout}
}
