package cards

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// A shape is what an element looks like, without what it says.
type shape struct {
	parts    map[string]bool // the signatures of the elements in it
	fields   int             // how many different things it shows
	text     int             // in letters
	content  string
	bareLink bool // a link and its label, as in a menu
}

// shapeLevels is how far down a shape looks. Each level of a page gets a shape, so this bounds how often an element is read.
const shapeLevels = 50

// shapes remembers each element's shape.
type shapes map[*html.Node]*shape

func (s shapes) of(n *html.Node) *shape {
	if known := s[n]; known != nil {
		return known
	}
	sh := &shape{parts: map[string]bool{}}
	sh.addParts(n, shapeLevels)
	kinds := map[string]bool{}
	var content strings.Builder
	links := 0
	for _, v := range valuesWithin(n, shapeLevels) {
		content.WriteString(v.text)
		switch v.attr {
		case "":
			sh.text += utf8.RuneCountInString(v.text)
		case "href":
			links++
		}
		kinds[v.kind(n)] = true
	}
	sh.fields, sh.content = len(kinds), content.String()
	sh.bareLink = sh.fields == 2 && links > 0
	s[n] = sh
	return sh
}

func (sh *shape) addParts(n *html.Node, levels int) {
	for child := range dom.Children(n) {
		sh.parts[child.Data], sh.parts[signature(child)] = true, true
		if levels > 1 {
			sh.addParts(child, levels-1)
		}
	}
}

// usual is the parts that at least half of the members have.
func (s shapes) usual(members []*html.Node) map[string]bool {
	count := map[string]int{}
	for _, member := range members {
		for part := range s.of(member).parts {
			count[part]++
		}
	}
	usual := map[string]bool{}
	for part, n := range count {
		if 2*n >= len(members) {
			usual[part] = true
		}
	}
	return usual
}

func (sh *shape) likeness(usual map[string]bool) float64 { return overlap(sh.parts, usual) }

// sameKind is the likeness from which elements are of one kind, whatever their classes.
const sameKind = 0.8

// overlap is the Dice coefficient: 1 for equal sets, 0 for sets with nothing in common.
func overlap(a, b map[string]bool) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	common := 0
	for part := range a {
		if b[part] {
			common++
		}
	}
	return 2 * float64(common) / float64(len(a)+len(b))
}

// A cluster is elements of one kind.
type cluster struct {
	members []*html.Node
	// usual is that of the members it began with. It is worked out when needed: a lone wrapper holds the whole page.
	usual func() map[string]bool
}

// mostCompared bounds the work where thousands of siblings are each of a kind of their own.
const mostCompared = 500

// cluster sorts the children of parents into groups of one kind: by tag and commonest class, and then by shape,
// as a class may mark a few cards as special.
func (s shapes) cluster(parents []*html.Node) []*cluster {
	var children []*html.Node
	count := map[string]int{}
	for _, parent := range parents {
		for child := range dom.Children(parent) {
			children = append(children, child)
			for _, class := range stableClasses(child) {
				count[child.Data+"."+class]++
			}
		}
	}
	var kinds []string
	byKind := map[string][]*html.Node{}
	for _, child := range children {
		kind := child.Data
		for _, class := range stableClasses(child) {
			if count[child.Data+"."+class] > count[kind] {
				kind = child.Data + "." + class
			}
		}
		if placeWeight(child) < 1 {
			kind += " aside"
		}
		if byKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		byKind[kind] = append(byKind[kind], child)
	}
	var clusters []*cluster
	for _, kind := range kinds {
		fresh := &cluster{members: byKind[kind]}
		fresh.usual = sync.OnceValue(func() map[string]bool { return s.usual(byKind[kind]) })
		if at := slices.IndexFunc(clusters[:min(len(clusters), mostCompared)], func(c *cluster) bool { return s.joins(fresh, c) }); at >= 0 {
			clusters[at].members = append(clusters[at].members, fresh.members...)
		} else {
			clusters = append(clusters, fresh)
		}
	}
	return clusters
}

// joins reports whether a cluster has the shape of an earlier one.
func (s shapes) joins(fresh, earlier *cluster) bool {
	a, b := earlier.members[0], fresh.members[0]
	return a.Data == b.Data && len(fresh.usual()) > 0 && s.of(b).fields > 1 &&
		overlap(fresh.usual(), earlier.usual()) >= sameKind && placeWeight(a) == placeWeight(b)
}

var (
	plainName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	// A state or a serial number differs from card to card, or from one moment to the next.
	passingName = regexp.MustCompile(`(?i)(^|[_-])(odd|even|first|last|active|selected|current|hover|focus|open|visible|loaded|lazyloaded|` +
		`loading|animated?|(in|out[_-]?of)[_-]?stock|sold[_-]?out|ng-star-inserted)$|^(is|has|category|tag|status)-|[_-]\d{3,}$|^(post|item|product|row|id)-?\d+$`)
)

func stableClasses(n *html.Node) []string {
	return slices.DeleteFunc(dom.Classes(n), func(class string) bool { return !stable(class) })
}

func stable(name string) bool { return plainName.MatchString(name) && !passingName.MatchString(name) }

// signature is an element's tag with its first stable class.
func signature(n *html.Node) string {
	for class := range strings.FieldsSeq(dom.Attr(n, "class")) {
		if stable(class) {
			return n.Data + "." + class
		}
	}
	return n.Data
}
