package leaf

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Written returns the addresses of the leaves that were added or overwritten to turn one request into another.
// A parameter that was added a second time counts under the address of the first.
func Written(before, after message.Request) []string {
	written := writtenAmong(Of(before), Of(after))
	slices.Sort(written)
	return slices.Compact(written)
}

func writtenAmong(before, after []Leaf) (written []string) {
	for _, l := range after {
		at := slices.IndexFunc(before, func(old Leaf) bool { return old.Address == l.Address })
		switch {
		case at < 0:
			written = append(written, firstOfName(l, before))
		case before[at].Value == l.Value:
		case l.hasFields() && (before[at].hasFields() || before[at].Value == "" && l.IsWholePart()):
			written = append(written, writtenAmong(before[at].Inside, l.Inside)...)
		default:
			written = append(written, l.Address)
		}
	}
	return written
}

// hasFields reports whether a leaf is made of named values that can be added one by one. A header is set as a whole.
func (l Leaf) hasFields() bool {
	return len(l.Inside) > 0 && !l.Inside[0].Piece && !Within(l.Address, "header")
}

// firstOfName returns the address of the sibling whose name a leaf repeats, or else the leaf's own address.
func firstOfName(l Leaf, siblings []Leaf) string {
	for _, first := range siblings {
		if strings.HasPrefix(l.Address, first.Address+repeatMark) {
			return first.Address
		}
	}
	return l.Address
}

// Without returns the request without those of the leaves that it has.
func Without(request message.Request, addresses []string) message.Request {
	for _, address := range addresses {
		request, _ = Remove(request, address) // the only error is that there is no such leaf
	}
	return request
}
