package browse

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pagedrain/pagedrain/internal/store/spool"
)

// sorted yields the first limit rows of the order, or the first of those after a position. It has read all rows before it
// yields one. The rows wait in a spool, and memory holds the positions of at most twice limit of them.
func (s Selection) sorted(rows iter.Seq2[string, error], after *position, limit int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		best := shortlist{order: s.newOrder(), after: after, limit: limit}
		defer best.rows.Discard()
		for row, err := range rows {
			if err == nil {
				err = best.offer(row)
			}
			if err != nil {
				yield("", err)
				return
			}
		}
		best.trim()
		for _, entry := range best.entries {
			if row, err := best.rows.Text(entry.span); !yield(row, err) || err != nil {
				return
			}
		}
	}
}

// A shortlist keeps the rows that may still be among the first of an order.
type shortlist struct {
	*order
	after  *position
	limit  int
	cutoff *position // once limit rows are known to come before some place, that place

	entries []entry
	rows    spool.Spool
}

type entry struct {
	position
	span spool.Span
}

func (l *shortlist) offer(row string) error {
	p := l.positionOf(row)
	isTooEarly := l.after != nil && l.compare(p, *l.after) <= 0
	isTooLate := l.cutoff != nil && l.compare(p, *l.cutoff) >= 0
	if isTooEarly || isTooLate {
		return nil
	}
	span, err := l.rows.Append(row)
	l.entries = append(l.entries, entry{p, span})
	if len(l.entries)/2 >= l.limit {
		l.trim()
	}
	return err
}

// trim sorts the entries, and drops those beyond the limit.
func (l *shortlist) trim() {
	slices.SortFunc(l.entries, func(a, b entry) int {
		// The events of one record share its key. They keep the order in which they came.
		return cmp.Or(l.compare(a.position, b.position), cmp.Compare(a.span.Offset, b.span.Offset))
	})
	if len(l.entries) > l.limit {
		l.cutoff = new(l.entries[l.limit].position)
		l.entries = l.entries[:l.limit]
	}
}
