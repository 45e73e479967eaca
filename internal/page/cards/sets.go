package cards

import "golang.org/x/net/html"

// Levels of likeness between two sets of parts.
const (
	sameKind    = 0.8  // from here elements are of one kind, whatever their classes
	relatedKind = 0.5  // from here they may be variants of one kind, such as a product that is sold out
	otherKind   = 0.25 // below this they have no more in common than any two elements
)

// likeness is the Dice coefficient: 1 for equal sets, and 0 for sets with nothing in common.
func likeness(a, b map[string]bool) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return 2 * float64(countShared(a, b)) / float64(len(a)+len(b))
}

func countShared[K comparable](a, b map[K]bool) (count int) {
	for key := range a {
		if b[key] {
			count++
		}
	}
	return count
}

// share returns the fraction of the elements that pass a test.
func share(elements []*html.Node, test func(*html.Node) bool) float64 {
	passed := 0
	for _, n := range elements {
		if test(n) {
			passed++
		}
	}
	return float64(passed) / float64(len(elements))
}

// most reports whether more than half of the elements pass a test.
func most(elements []*html.Node, test func(*html.Node) bool) bool { return share(elements, test) > 0.5 }

func setOf(elements []*html.Node) map[*html.Node]bool {
	set := make(map[*html.Node]bool, len(elements))
	for _, n := range elements {
		set[n] = true
	}
	return set
}

// withAncestors returns the set of the elements and of all that hold one of them.
func withAncestors(elements []*html.Node) map[*html.Node]bool {
	set := map[*html.Node]bool{}
	for _, n := range elements {
		for ; n != nil && !set[n]; n = n.Parent {
			set[n] = true
		}
	}
	return set
}
