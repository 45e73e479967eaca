package cards

import (
	"slices"
	"sync"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A cluster is elements of one kind.
type cluster struct {
	members []*html.Node
	// parts returns the usual parts of the members that the cluster began with. It is lazy, because a lone wrapper
	// holds the whole page and is seldom compared with anything.
	parts func() map[string]bool
}

// maxCompared bounds the work where thousands of siblings are each of a kind of their own.
const maxCompared = 500

// clusters sorts the children of the parents into groups of one kind, each in document order. It goes by tag and class
// first, and then merges groups of one shape, because a class may mark a few cards as special.
func (f *finder) clusters(parents []*html.Node) [][]*html.Node {
	var children []*html.Node
	for _, parent := range parents {
		children = slices.AppendSeq(children, dom.Children(parent))
	}
	var clusters []*cluster
	for _, members := range f.byClass(children) {
		next := &cluster{members, sync.OnceValue(func() map[string]bool { return f.usualParts(members) })}
		compared := clusters[:min(len(clusters), maxCompared)]
		if i := slices.IndexFunc(compared, func(earlier *cluster) bool { return f.sameShape(earlier, next) }); i >= 0 {
			clusters[i].members = append(clusters[i].members, members...)
		} else {
			clusters = append(clusters, next)
		}
	}
	position := make(map[*html.Node]int, len(children))
	for i, child := range children {
		position[child] = i
	}
	groups := make([][]*html.Node, len(clusters))
	for i, c := range clusters {
		groups[i] = slices.SortedFunc(slices.Values(c.members), func(a, b *html.Node) int { return position[a] - position[b] })
	}
	return groups
}

// byClass groups elements by their tag and by the class that they share with the most others.
// Side matter is kept apart, such as an advert that has the class of the cards around it.
func (f *finder) byClass(elements []*html.Node) (groups [][]*html.Node) {
	count := map[string]int{}
	for _, n := range elements {
		for _, class := range dom.StableClasses(n) {
			count[n.Data+"."+class]++
		}
	}
	type kind struct {
		selector   string
		sideMatter bool
	}
	index := map[kind]int{}
	for _, n := range elements {
		k := kind{n.Data, f.isSideMatter(n)}
		for _, class := range dom.StableClasses(n) {
			if selector := n.Data + "." + class; count[selector] > count[k.selector] {
				k.selector = selector
			}
		}
		if _, known := index[k]; !known {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], n)
	}
	return groups
}

func (f *finder) sameShape(earlier, next *cluster) bool {
	a, b := earlier.members[0], next.members[0]
	if a.Data != b.Data || len(next.parts()) == 0 || len(f.of(b).fields) < 2 {
		return false // with so little structure, any two elements would look the same
	}
	return likeness(next.parts(), earlier.parts()) >= sameKind && f.regionOf(a) == f.regionOf(b)
}
