package engine

import (
	"sync/atomic"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

// A pageChain notices when a profile's addresses are pages of one list, such as ?page=1 to ?page=50.
// Without it, each of them would be followed to the list's end.
type pageChain struct {
	numbers map[string]int // of the lists, by address
	pages   []atomic.Bool  // for each list, whether an earlier list links to it as its next page
}

func newPageChain(addresses []string) *pageChain {
	c := &pageChain{numbers: map[string]int{}, pages: make([]atomic.Bool, len(addresses))}
	for number, address := range addresses {
		c.numbers[address] = number
	}
	return c
}

func (c *pageChain) isPage(list int) bool { return c.pages[list].Load() }

// markPage notes that a list is a page of an earlier one. It returns false if that was already known.
func (c *pageChain) markPage(list int) bool { return !c.pages[list].Swap(true) }

// stops makes the drain loop end a list where a later one begins.
func (c *pageChain) stops(list int) drain.Stops {
	return drain.Stops{
		StartsMidway: func() bool { return c.isPage(list) },
		HandsOver: func(next string) (handOver bool, ledTo []int) {
			later := c.numbers[next]
			if later <= list { // or next is none of the site's addresses
				return false, nil
			}
			if c.markPage(later) {
				ledTo = []int{later}
			}
			// The first list reads on, because only a reading from the start can be checked against the site's total.
			return list > 0, ledTo
		},
	}
}
