package split

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/filter"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
)

// In a long list, the records up to the cap are fewer than those that the list may gain while it is read.
func TestPartsWithOtherKeysAreNotTakenForGrowth(t *testing.T) {
	const limit, total = 50, 10_000
	for name, c := range map[string]struct {
		firstKeyInPart, recordsInPart int
		isWider                       bool
	}{
		"the list has grown":      {0, total + limit, false},
		"the part has other keys": {limit, total, true},
	} {
		d := &divided{tree: newTree(Options{Cap: limit}), keysByPart: map[*node][]uint64{}}
		part := &node{}
		d.root = &node{result: drain.Result{Division: &filter.Division{Evidence: filter.ByCounts}}, children: []*node{part}}
		d.root.result.Total = total
		give := func(n *node, first, count int) {
			for i := range count {
				key := uint64(first + i)
				d.keysByPart[n], d.keys[key] = append(d.keysByPart[n], key), true
			}
		}
		give(d.root, 0, limit)
		give(part, c.firstKeyInPart, c.recordsInPart)
		if got := d.isWider(total); got != c.isWider {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
