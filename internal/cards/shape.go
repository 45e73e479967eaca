package cards

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/dom"
)

// A shape is what an element looks like, without what it says.
type shape struct {
	parts    map[string]bool // the signatures of the elements in it
	fields   int             // how many different things it shows
	text     int             // in letters
	content  string
	bareLink bool // a link and its label, as in a menu
}

// shapes remembers each element's shape.
type shapes map[*html.Node]*shape

func (s shapes) of(n *html.Node) *shape {
	if known := s[n]; known != nil {
		return known
	}
	sh := &shape{parts: map[string]bool{}}
	for inner := range dom.Elements(n) {
		sh.parts[inner.Data], sh.parts[signature(inner)] = true, true
	}
	kinds := map[string]bool{}
	var content strings.Builder
	links := 0
	for _, v := range valuesOf(n) {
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

// cluster sorts the children of parents into groups of one kind: by tag and commonest class, and then by shape,
// as a class may mark a few cards as special.
func (s shapes) cluster(parents []*html.Node) [][]*html.Node {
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
	var clusters [][]*html.Node
	var usuals []map[string]bool
next:
	for _, kind := range kinds {
		members, usual := byKind[kind], s.usual(byKind[kind])
		for i, cluster := range clusters {
			if a, b := cluster[0], members[0]; a.Data == b.Data && len(usual) > 0 && overlap(usual, usuals[i]) >= sameKind &&
				s.of(b).fields > 1 && placeWeight(a) == placeWeight(b) {
				clusters[i] = append(cluster, members...)
				continue next
			}
		}
		clusters, usuals = append(clusters, members), append(usuals, usual)
	}
	return clusters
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
