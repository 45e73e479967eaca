package source

import (
	"sync/atomic"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// A Recording is all that a list has shown to discovery, from its first card to its end. [Live] plays it back in place of
// its first load, which would only take the page through the same moves again. A recording is never stored.
type Recording struct {
	Address string
	Extent  pager.Extent
	Moves   [][]Sight // what each move has shown

	isUsed atomic.Bool
}

// claim reports whether the recording may stand in for a load of the address. It may do so only once, because
// a later pass is made to see the list afresh.
func (r *Recording) claim(address string) bool {
	return r != nil && r.Address == address && !r.isUsed.Swap(true)
}

// playMove is [Live.Move] for a list that is played back.
func (l *Live) playMove() Move {
	if len(l.unplayed) > 0 {
		for _, sight := range l.unplayed[0] {
			l.move.NewCards += len(sight.Cards)
			l.addCards(sight)
		}
		l.unplayed = l.unplayed[1:]
	}
	l.move.Exhausted = len(l.unplayed) == 0
	return l.move
}
