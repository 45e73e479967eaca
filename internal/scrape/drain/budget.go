package drain

import (
	"math"
	"sync"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// A Budget holds the limits that the user has set for a whole site. A limit of 0 is none.
// The loops of the site's lists share one budget.
type Budget struct {
	MaxPages, MaxRecords int

	mu             sync.Mutex
	pages, records int
}

func (b *Budget) spend(pages, records int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pages, b.records = b.pages+pages, b.records+records
}

// reservePage counts a page before it is asked for, so that lists that are read at once cannot pass the limit together.
func (b *Budget) reservePage() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.MaxPages > 0 && b.pages >= b.MaxPages:
		return cause.Limit.Errorf("stopped at %s %d", hint.MaxPages, b.MaxPages)
	case b.MaxRecords > 0 && b.records >= b.MaxRecords:
		return b.recordLimitError()
	}
	b.pages++
	return nil
}

// refundPage takes back the reservation for a page that did not come.
func (b *Budget) refundPage() { b.spend(-1, 0) }

func (b *Budget) recordLimitError() error {
	return cause.Limit.Errorf("stopped at %s %d", hint.MaxRecords, b.MaxRecords)
}

// takeRecords calls use with the number of records that there is room for, and counts those that use has taken.
func (b *Budget) takeRecords(use func(room int) (taken int)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	room := math.MaxInt
	if b.MaxRecords > 0 {
		room = b.MaxRecords - b.records
	}
	b.records += use(room)
}
