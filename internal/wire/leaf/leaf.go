// Package leaf takes an HTTP request apart into its values, through every layer of encoding, and writes single values
// back. Start with [Of] and [Set]. It does not know what any value means; package infer works that out.
//
// A leaf is named by its address, the names on the way to it: query.variables.after is the key "after" in the
// JSON that is the query parameter "variables". Writing a leaf changes only the bytes that differ.
package leaf

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// URL is the address of the request's whole URL. The other roots are path, query, body and header.NAME.
const URL = "url"

// Limits that keep an unusual request from taking long. Past them a value is not split, and is sent as it was.
const (
	maxDepth         = 16
	maxInnerLeaves   = 2000
	maxAddressLength = 1000 // every leaf inside would repeat the address
)

// Leaf is one value in a request, and the values inside it.
type Leaf struct {
	Address string
	Name    string // the nearest name that the site gave it
	Value   string // decoded
	Raw     string // the value before decoding, if its place is percent-encoded
	Null    bool   // JSON's null
	Piece   bool   // cut out of a longer text, as 20 is in "rows 20 to 40"; it has no name of its own and cannot be removed
	Inside  []Leaf
}

// IsWholePart reports whether the leaf is the whole path, query or body, and not a value inside one or a header.
func (l Leaf) IsWholePart() bool { return !strings.Contains(l.Address, ".") }

// Of returns the roots of a request: path, query, body and each header.
func Of(request message.Request) []Leaf {
	var roots []Leaf
	for _, root := range rootsOf(request) {
		roots = append(roots, expand(root.Leaf, root.codec, 0))
	}
	return roots
}

// In returns the leaves inside a value, with addresses relative to it.
func In(value string) []Leaf { return expand(Leaf{Value: value}, sniff(value), 0).Inside }

// Flat returns the leaves and all that are inside them, outermost first.
func Flat(leaves []Leaf) []Leaf {
	var all []Leaf
	for _, l := range leaves {
		all = append(append(all, l), Flat(l.Inside)...)
	}
	return all
}

// Index returns the leaves and all that are inside them, by address.
func Index(leaves []Leaf) map[string]Leaf {
	index := map[string]Leaf{}
	for _, l := range Flat(leaves) {
		index[l.Address] = l
	}
	return index
}

// Within reports whether address is outer or lies inside it.
func Within(address, outer string) bool {
	if outer == URL {
		return address == URL || Within(address, "path") || Within(address, "query")
	}
	return address == outer || strings.HasPrefix(address, outer+".")
}

// Overlap reports whether two addresses are equal, or one lies inside the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// expand returns the leaf with all the leaves inside it filled in.
func expand(l Leaf, c codec, depth int) Leaf {
	parts := partsOf(l, c, depth)
	for _, p := range parts[:min(len(parts), maxInnerLeaves)] {
		inner := l.inner(p)
		if percentEncodes(c) {
			inner.Raw = l.Value[p.start:p.end]
		}
		l.Inside = append(l.Inside, expand(inner, sniffInside(p, l.Value), depth+1))
	}
	return l
}

func partsOf(l Leaf, c codec, depth int) []part {
	if c == nil || depth > maxDepth || len(l.Address) > maxAddressLength {
		return nil
	}
	return c.split(l.Value)
}

func (l Leaf) inner(p part) Leaf {
	return Leaf{Address: Join(l.Address, p.step), Name: cmp.Or(p.name, l.Name), Value: p.value, Null: p.null, Piece: p.piece}
}

// sniffInside picks the codec for a part. A part that is the whole of its parent gets none, or splitting would never end.
func sniffInside(p part, parent string) codec {
	if p.value == parent {
		return nil
	}
	return sniff(p.value)
}

type root struct {
	Leaf
	codec codec
}

func rootsOf(request message.Request) []root {
	_, path, query := splitURL(request.URL)
	roots := []root{
		{Leaf{Address: "path", Value: path}, pathCodec{}},
		{Leaf{Address: "query", Value: query}, formCodec{}},
		{Leaf{Address: "body", Value: request.Body}, bodyCodec(request)},
	}
	for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
		value := request.Headers[name]
		roots = append(roots, root{Leaf{Address: Join("header", name), Name: name, Value: value}, sniff(value)})
	}
	return roots
}

// splitURL cuts up a URL without net/url, which would change its escaping when it prints it again.
func splitURL(address string) (origin, path, query string) {
	address, _, _ = strings.Cut(address, "#")
	path, query, _ = strings.Cut(address, "?")
	if scheme, rest, ok := strings.Cut(path, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		origin = scheme + "://" + host
	}
	return origin, path[len(origin):], query
}

func withQuestionMark(query string) string {
	if query == "" {
		return ""
	}
	return "?" + query
}

var stepEscaper = strings.NewReplacer(`\`, `\\`, `.`, `\.`)

// Join returns the address of the leaf with a name inside the leaf at an address.
func Join(address, step string) string {
	if address == "" {
		return stepEscaper.Replace(step)
	}
	return address + "." + stepEscaper.Replace(step)
}

// stepsOf splits an address at its dots. It undoes the escaping of [Join].
func stepsOf(address string) []string {
	var steps []string
	var step []byte
	for i := 0; i < len(address); i++ {
		switch {
		case address[i] == '\\' && i+1 < len(address):
			i++
			step = append(step, address[i])
		case address[i] == '.':
			steps, step = append(steps, string(step)), nil
		default:
			step = append(step, address[i])
		}
	}
	return append(steps, string(step))
}
