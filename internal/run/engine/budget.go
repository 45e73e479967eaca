package engine

import (
	"math"
	"sync"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

// A budget holds the limits that the user has set for a whole site. A limit of 0 is none.
type budget struct {
	maxPages, maxRecords int

	mu             sync.Mutex
	pages, records int
}

func (b *budget) spend(pages, records int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pages, b.records = b.pages+pages, b.records+records
}

// reservePage counts a page before it is asked for, so that lists that are read at once cannot pass the limit together.
func (b *budget) reservePage() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.maxPages > 0 && b.pages >= b.maxPages:
		return cause.Limit.Errorf("stopped at --max-pages %d", b.maxPages)
	case b.maxRecords > 0 && b.records >= b.maxRecords:
		return b.recordLimit()
	}
	b.pages++
	return nil
}

func (b *budget) recordLimit() error {
	return cause.Limit.Errorf("stopped at --max-records %d", b.maxRecords)
}

// take tells use how many more records there is room for, and counts those that it took.
func (b *budget) take(use func(room int) (taken int)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	room := math.MaxInt
	if b.maxRecords > 0 {
		room = b.maxRecords - b.records
	}
	b.records += use(room)
}
