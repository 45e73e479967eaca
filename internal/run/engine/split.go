package engine

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
)

// A splitting is the reading of one list in parts. They are numbered in the order in which they are made, which
// depends only on what has been committed: so a run that is resumed comes to the same parts.
type splitting struct {
	*siteRun
	whole   *part
	made    []*part
	alike   []*part // whose halves begin with the same records, so that halving does nothing
	leaking []*part
	glances int

	seed maphash.Seed
	keys map[uint64]bool
}

// drainSplit goes on from the part that is the whole list, a level of halves at a time.
func (s *siteRun) drainSplit(ctx, reading context.Context, whole *part) (listResult, error) {
	sp := &splitting{siteRun: s, whole: whole, made: []*part{whole}, seed: maphash.MakeSeed(), keys: map[uint64]bool{}}
	for level := []*part{whole}; len(level) > 0 && !slices.ContainsFunc(level, func(p *part) bool { return p.resumable }); {
		level = sp.halve(level)
		if len(level) > 0 {
			level[len(level)-1].last = true
		}
		err := each(ctx, reading, max(s.Concurrency/len(s.lists), 1), len(level), func(ctx, reading context.Context, i int) error {
			return s.drainPart(ctx, reading, level[i])
		})
		if err != nil {
			return listResult{}, err
		}
	}
	return sp.merge(ctx, reading)
}

func (sp *splitting) newPart(of *part) *part {
	p := &part{list: of.list, number: of.list + len(sp.lists)*len(sp.made), span: of.span, card: of.card}
	if of.plan != nil {
		p.card = cmp.Or(p.card, of.plan.Card())
	}
	sp.made = append(sp.made, p)
	return p
}

// halve returns the halves of those parts that are full. The parts come in pairs, but for the whole.
func (sp *splitting) halve(level []*part) (halves []*part) {
	for i, p := range level {
		if !p.seen.Halved {
			continue
		}
		if twin := level[min(i^1, len(level)-1)]; twin != p && twin.seen.Halved && twin.seen.FirstBatchDigest == p.seen.FirstBatchDigest && twin.seen.Total == p.seen.Total {
			sp.alike = append(sp.alike, p)
			continue
		}
		p.low, p.high = sp.newPart(p), sp.newPart(p)
		low, high := p.span.Halves()
		p.low.span, p.high.span = &low, &high
		halves = append(halves, p.low, p.high)
	}
	return halves
}

// leaves returns the parts of a part that were not halved, from low to high.
func (p *part) leaves() []*part {
	if p.low == nil {
		return []*part{p}
	}
	return append(p.low.leaves(), p.high.leaves()...)
}
