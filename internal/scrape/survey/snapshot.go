package survey

import (
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Snapshot is all that discovery has observed of a list's page. Any part may be missing.
type Snapshot struct {
	Address string

	Data *Data // what the address answered, if that is no page; the snapshot then has nothing else

	Served   *Page // the page before any script has run
	NextPage *Page // where the served page's next link leads

	AtRest     View              // what Chrome showed once the page had started
	AfterMoves View              // and after one of its lists was moved on
	Trace      *Trace            // how that list answered to the moves
	Calls      []netcapture.Call // all that the page made in Chrome

	watched *Watched // see [Snapshot.Watched]
}

// Serves reports whether the served page has cards of a list.
func (s *Snapshot) Serves(list Candidate) bool {
	return s.Served != nil && len(s.Served.cardsOf(list.Card)) > 0
}

// View is what a tab shows at one moment: a page for each frame, the main one first.
type View []*Page

// Trace is what happened when a list was moved on in Chrome.
type Trace struct {
	Frame  string       `json:"frame"` // the address of the frame that shows the list
	Layout cards.Layout `json:"layout"`
	// Cards are all that the list has shown, in order. The page may no longer have them: many lists drop old cards.
	Cards  []record.Raw `json:"cards"`
	Total  int          `json:"total,omitempty"`  // as the page states it
	Moves  []string     `json:"moves,omitempty"`  // each kind of move that brought new cards, in words
	Ended  bool         `json:"ended,omitempty"`  // no move brings more
	Failed bool         `json:"failed,omitempty"` // the moves were given up after an error
	// Stuck is set if the list has ended although a control plainly offers more.
	Stuck bool `json:"stuck,omitempty"`
	// InParts is set if other tabs or sections have more of the list.
	InParts bool `json:"in_parts,omitempty"`
}
