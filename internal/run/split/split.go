// Package split reads a list that the site cuts off at a cap. Start with [Read].
//
// The list's address has a filter for a range, such as of prices or dates. A range that is full is halved, until every
// part fits under the cap. The parts are then merged (merge.go), and the list gets its verdict from them (verdict.go).
// A list for which no profile names a range is divided by the filters that the drain loop has found (divided.go).
// Reading one part is the caller's job.
package split

import (
	"context"
	"hash/maphash"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/scrape"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/queue"
)

// Options describe a split list.
type Options struct {
	Range       span.Range // with Cap, as the profile gives it; [ReadDivided] uses neither
	Cap         int
	Concurrency int

	List, Lists int          // the list's number, and how many the site has; the parts' numbers follow from these
	Staged      queue.Staged // where ReadPart commits its batches
	ReadPart    func(context.Context, Part) (drain.Result, error)
}

// A Part is a range of the list that is to be read, or what else a filter leaves of the list.
type Part struct {
	// Number identifies the part in the queue. Parts are numbered in the order in which they are made, which
	// depends only on what has been committed. So a resumed run comes to the same parts.
	Number   int
	Range    span.Range
	Narrowed *scrape.Narrowed // in place of Range, if the list is divided
	Stops    drain.Stops
	Card     string // the selector that an earlier part has found, or ""
	// VerifyLogin is set on the last part of each level, so that the login is checked once a level and not once a part.
	VerifyLogin bool
}

// Result is how the reading of a split list went.
type Result struct {
	Merged drain.Result // as if the list had been read in one piece
	Parts  []int        // the numbers of the parts, in the order in which they are to be published
	Leaves int          // how many parts were not halved
}

// A node is a part in the tree of halvings or divisions.
type node struct {
	part     Part
	result   drain.Result
	children []*node // its low and its high half, or the parts of its division
}

// A tree is the reading of one list.
type tree struct {
	options Options
	root    *node
	nodes   []*node // in the order in which they were made

	seed     maphash.Seed
	keys     map[uint64]bool // the hashes of the keys of the parts that have been merged
	rechecks int

	// Each of these is a way in which halving has failed to get at every record.
	unfiltered []*node // halves that begin with the same records, so that the site seems to ignore the filter
	tooFull    []*node // see [tree.isTooFull]
	leaking    []*node // see [tree.leaks]
}

func newTree(options Options) *tree {
	return &tree{options: options, seed: maphash.MakeSeed(), keys: map[uint64]bool{}}
}

// Read reads the whole range, and then one level of halves at a time.
func Read(ctx context.Context, options Options) (Result, error) {
	t := newTree(options)
	t.root = t.newNode(options.Range, nil)
	if err := t.readLevels(ctx, []*node{t.root}, func(level []*node) ([]*node, error) { return t.halve(level), nil }); err != nil {
		return Result{}, err
	}
	return t.merge(ctx)
}

// readLevels reads a level of parts, then those that below makes of them, and so on.
func (t *tree) readLevels(ctx context.Context, level []*node, below func([]*node) ([]*node, error)) (err error) {
	for len(level) > 0 && err == nil {
		level[len(level)-1].part.VerifyLogin = true
		if err = t.read(ctx, level...); err != nil || slices.ContainsFunc(level, func(n *node) bool { return n.result.Resumable }) {
			break
		}
		level, err = below(level)
	}
	return err
}

// add gives a part the next number, and a node.
func (t *tree) add(part Part) *node {
	part.Number = t.options.List + t.options.Lists*len(t.nodes)
	t.nodes = append(t.nodes, &node{part: part})
	return t.nodes[len(t.nodes)-1]
}

func (t *tree) read(ctx context.Context, nodes ...*node) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(t.options.Concurrency)
	for _, n := range nodes {
		group.Go(func() (err error) {
			n.result, err = t.options.ReadPart(ctx, n.part)
			return err
		})
	}
	return group.Wait()
}

// newNode makes the next part. It looks for the same cards as its parent, which is nil for the root.
func (t *tree) newNode(r span.Range, parent *node) *node {
	n := t.add(Part{Range: r, Stops: drain.Stops{Cap: t.options.Cap, CanHalve: !r.Point(), ReadToCap: r.Tight()}})
	if parent != nil {
		n.part.Card = parent.part.Card
		if n.part.Card == "" && parent.result.Plan != nil {
			n.part.Card = parent.result.Plan.Card()
		}
	}
	return n
}

// halve returns the halves of those parts of a level that are full.
func (t *tree) halve(level []*node) (halves []*node) {
	for i, n := range level {
		if !n.result.Halved {
			continue
		}
		// Below the root, a level is made of pairs of siblings, so i^1 is the index of the other half.
		if n != t.root && n.sameAsSibling(level[i^1]) {
			t.unfiltered = append(t.unfiltered, n)
			continue
		}
		low, high := n.part.Range.Halves()
		n.children = []*node{t.newNode(low, n), t.newNode(high, n)}
		halves = append(halves, n.children...)
	}
	return halves
}

// sameAsSibling reports whether a full part's sibling is full too, with the same first records and the same total.
func (n *node) sameAsSibling(sibling *node) bool {
	a, b := n.result, sibling.result
	return b.Halved && a.FirstBatchDigest == b.FirstBatchDigest && a.Total == b.Total
}

func (n *node) isLeaf() bool { return len(n.children) == 0 }

// leaves returns the parts at or below n that have no parts of their own, in order.
func (n *node) leaves() (leaves []*node) {
	if n.isLeaf() {
		return []*node{n}
	}
	for _, child := range n.children {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

// isUnfinished reports whether a leaf was not read to its end.
func (n *node) isUnfinished() bool { return n.result.Verdict != verdict.Complete || n.result.Halved }

func (t *tree) isFull(n *node) bool {
	return drain.IsFull(t.options.Cap, n.result.Total, n.result.Records, max(n.result.LargestBatch, 1))
}
