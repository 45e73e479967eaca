package infer

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// ranges describes calls that ask for batches of different lengths, or for batches that overlap, as a virtual list does.
// No leaf of such calls goes up evenly. Each is told by how it relates to the records that came.
type ranges struct {
	offsets []int // of each call's first record, counted from that of the first call
	size    int   // of the longest batch

	counters []recipe.Counter // as a recipe with that size has them
	sizeLeaf string           // or ""
}

func (r *ranges) explains(address string) bool {
	return r != nil && (address == r.sizeLeaf || slices.ContainsFunc(r.counters, func(c recipe.Counter) bool { return c.At == address }))
}

// findRanges returns nil if the calls ask for batches of one length, each of which begins where the last one ended.
func (t *trace) findRanges() *ranges {
	r := &ranges{offsets: t.offsets()}
	for call := range t.leaves {
		r.size = max(r.size, int(t.received(call)))
	}
	changing := slices.DeleteFunc(leaf.Flat(leaf.Of(t.feed.latestRequest())), func(l leaf.Leaf) bool { return !t.changes(l.Address) })
	var starts []recipe.Counter
	for _, l := range changing {
		if first, ok := t.startOfRanges(l.Address, r.offsets); ok {
			starts = append(starts, recipe.Counter{At: l.Address, By: recipe.ByOffset, Start: first})
		} else if t.isLength(l.Address, func(int) int64 { return 0 }) {
			r.sizeLeaf = l.Address
		}
	}
	if len(starts) > 0 {
		start := slices.MinFunc(starts, func(a, b recipe.Counter) int { return cmp.Compare(a.Start, b.Start) })
		r.counters = append([]recipe.Counter{start}, t.endsOfRanges(changing, start, r.offsets)...)
	}
	// Two leaves that both move as the offset does are the ends of ranges that have one length.
	lengthVaries := r.sizeLeaf != "" || len(r.counters) > 1 && len(starts) == 1
	switch {
	case t.hasCursor(changing, r): // the cursor is the position, and only the size is left to explain
		if r.counters = nil; r.sizeLeaf != "" {
			return r
		}
	case len(starts) == 0:
		if t.countPagesOfAnySize(r, changing) {
			return r
		}
	case lengthVaries, t.isUneven(r.offsets) && len(starts) <= len(r.counters):
		return r
	}
	return nil
}

// isUneven reports whether the batches overlap, or differ in length. The last one may be short, as the list ends there.
func (t *trace) isUneven(offsets []int) bool {
	for call := 1; call <= t.last(); call++ {
		if int64(offsets[call]-offsets[call-1]) != t.received(0) || t.received(call) > t.received(0) {
			return true
		}
	}
	return false
}

// offsets returns the place of each call's first record in the list. A call may begin with records that have come before.
func (t *trace) offsets() (offsets []int) {
	var list []string
	for _, call := range t.feed.Calls {
		records, offset := call.Answer.Records, len(list)
		if len(records) > 0 {
			if at := slices.Index(list, records[0]); at >= 0 && len(list)-at < len(records) && slices.Equal(list[at:], records[:len(list)-at]) {
				offset = at
			}
		}
		offsets, list = append(offsets, offset), append(list[:offset], records...)
	}
	return offsets
}

// startOfRanges reports whether a leaf was always the offset of the call's first record, and returns its first value.
// The first request may leave it out.
func (t *trace) startOfRanges(address string, offsets []int) (first int64, ok bool) {
	firstCall := 0
	if t.sent(0, address) == "" {
		firstCall = 1
	}
	values, width, ok := t.numbersSent(address, firstCall)
	if !ok || width > 0 {
		return 0, false
	}
	first = values[0] - int64(offsets[firstCall])
	for i, value := range values {
		ok = ok && value == first+int64(offsets[firstCall+i])
	}
	return first, ok && first >= 0 && (firstCall == 0 || first <= 1)
}

// isLength reports whether a leaf, less a base, was always the number of records that came.
// The last call may have asked for more than the list had left.
func (t *trace) isLength(address string, base func(call int) int64) bool {
	values, _, ok := t.numbersSent(address, 0)
	for call, value := range values {
		asked := value - base(call)
		endsList := call == t.last() && call > 1 && asked > t.received(call)
		ok = ok && (asked == t.received(call) || endsList)
	}
	return ok
}

// endsOfRanges returns a counter for each leaf that was always the index of the last record, or of the one after it.
func (t *trace) endsOfRanges(leaves []leaf.Leaf, start recipe.Counter, offsets []int) (ends []recipe.Counter) {
	for _, l := range leaves {
		for _, first := range []int64{start.Start, start.Start - 1} {
			if l.Address != start.At && t.isLength(l.Address, func(call int) int64 { return first + int64(offsets[call]) }) {
				ends = append(ends, recipe.Counter{At: l.Address, By: recipe.ByEnd, Start: first})
			}
		}
	}
	return ends
}

// countPagesOfAnySize looks for a page number that goes by the size of its own call, as when page=1&size=30 is
// followed by page=4&size=10. It takes the latest size, since only that is known to divide the offsets.
func (t *trace) countPagesOfAnySize(r *ranges, leaves []leaf.Leaf) bool {
	if r.sizeLeaf == "" {
		return false
	}
	size := t.number(t.last(), r.sizeLeaf)
	for _, l := range leaves {
		pages, _, fits := t.numbersSent(l.Address, 0)
		for call, page := range pages {
			offset := int64(r.offsets[call])
			fits = fits && size > 0 && offset%size == 0 && (page-pages[0])*t.number(call, r.sizeLeaf) == offset
		}
		if fits && pages[0] <= 1 {
			r.size, r.counters = int(size), []recipe.Counter{{At: l.Address, By: recipe.ByPage, Start: pages[0]}}
			return true
		}
	}
	return false
}

// hasCursor reports whether the position comes from the previous answer. An offset that agrees with some value there,
// such as the last id, does so by chance unless the value is named for it.
func (t *trace) hasCursor(leaves []leaf.Leaf, r *ranges) bool {
	return slices.ContainsFunc(leaves, func(l leaf.Leaf) bool {
		carry, isCarried := t.asCarry(l.Address)
		isNamedNext := !carry.From.InLastRecord() && nextName.MatchString(string(carry.From))
		return isCarried && !hasSecretName(l.Name) && (!r.explains(l.Address) || isNamedNext)
	})
}

// number returns the value of a leaf in the request of a call, or 0 if it is no number.
func (t *trace) number(call int, address string) int64 {
	n, _ := strconv.ParseInt(t.sent(call, address), 10, 64)
	return n
}

// PositionOf returns the position at which the recipe's batch begins with a call's first record, if the calls
// ask for ranges. Otherwise reading the answers before that call gives the position.
func (f *Feed) PositionOf(call int) (_ recipe.Position, isKnown bool) {
	if f.offsets == nil || len(f.Recipe.Carried) > 0 {
		return recipe.Position{}, false
	}
	offset, size := f.offsets[call], f.Recipe.Size.Value
	return recipe.Position{Batch: (offset + size - 1) / size, Offset: offset}, true
}

// repeated returns how many of a call's first records the calls before it have brought too.
func (f *Feed) repeated(call int) int {
	if f.offsets == nil || call == 0 {
		return 0
	}
	return f.offsets[call-1] + len(f.Calls[call-1].Answer.Records) - f.offsets[call]
}
