package cards

import (
	"regexp"
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/region"
)

// A section is a run of similar elements that stand together under one heading.
type section struct {
	heading *html.Node // nil if it has none
	members []*html.Node
}

func (s section) title() string {
	if s.heading == nil {
		return ""
	}
	return dom.Text(s.heading)
}

func byLength(a, b section) int { return len(a.members) - len(b.members) }

// split divides a cluster into its lists. Sections stay together as one grouped list unless there is a sign that one
// is something else, because to split a list wrongly would lose records.
func (s shapes) split(members []*html.Node) [][]*html.Node {
	sections := s.sections(members)
	largest := slices.MaxFunc(sections, byLength)
	lists := [][]*html.Node{nil}
	for _, each := range sections {
		if each.members[0] != largest.members[0] && s.isOtherList(each, largest, len(sections)) {
			lists = append(lists, each.members)
		} else {
			lists[0] = append(lists[0], each.members...)
		}
	}
	return lists
}

// sections divides similar elements, given in document order. A new section starts at a heading, after the element
// that holds the last heading, and where the elements stand in another part of the page and look different.
func (s shapes) sections(members []*html.Node) []section {
	holdsMember := withAncestors(members)
	var sections []section
	for _, run := range runsOf(members, holdsMember) {
		if last := len(sections) - 1; last >= 0 && run.heading == nil && s.continues(sections[last], run.members, holdsMember) {
			sections[last].members = append(sections[last].members, run.members...)
		} else {
			sections = append(sections, run)
		}
	}
	return sections
}

// runsOf divides elements wherever their parent changes or a heading comes between them.
func runsOf(members []*html.Node, holdsMember map[*html.Node]bool) (runs []section) {
	for i, n := range members {
		if heading := headingBefore(n, holdsMember); i == 0 || heading != nil || n.Parent != members[i-1].Parent {
			runs = append(runs, section{heading: heading})
		}
		runs[len(runs)-1].members = append(runs[len(runs)-1].members, n)
	}
	return runs
}

// continues reports whether a run with no heading of its own belongs to the section before, as a grid's next row does.
func (s shapes) continues(before section, run []*html.Node, holdsMember map[*html.Node]bool) bool {
	if before.heading != nil {
		scope := before.heading // the nearest element that holds both the heading and some members
		for !holdsMember[scope] {
			scope = scope.Parent
		}
		if !slices.Contains(slices.Collect(run[0].Ancestors()), scope) {
			return false
		}
	}
	return !s.looksDifferent(before.members, run)
}

// maxHeadingLevels is how many wrappers may lie between cards and the level of their heading.
const maxHeadingLevels = 4

// headingBefore returns the nearest heading above n, or nil if another of the members comes first.
func headingBefore(n *html.Node, holdsMember map[*html.Node]bool) *html.Node {
	for level := 0; n != nil && level <= maxHeadingLevels; n, level = n.Parent, level+1 {
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			if holdsMember[before] {
				return nil
			}
			if heading := headingIn(before); heading != nil && (level > 0 || isHeading(before)) {
				return heading
			}
		}
	}
	return nil
}

// maxHeadingBox is how many elements a box around a heading may have. A larger box has a heading for its own content.
const maxHeadingBox = 6

// headingIn returns n if it is a heading, or else the heading that n is a small box around.
func headingIn(n *html.Node) (heading *html.Node) {
	if n.Type != html.ElementNode || dom.HidesItself(n) {
		return nil
	}
	if headings[n.Data] {
		return n
	}
	size := 0
	for inner := range dom.Elements(n) {
		if size++; size > maxHeadingBox {
			return nil
		}
		if heading == nil && headings[inner.Data] {
			heading = inner
		}
	}
	return heading
}

// isHeading reports whether n shows a heading and nothing else. Among cards, a box with more may be an odd card.
func isHeading(n *html.Node) bool {
	heading := headingIn(n)
	return heading != nil && dom.Text(heading) == dom.Text(n)
}

// groupTitle matches the headings of a list that is grouped by letter, number or day.
var groupTitle = regexp.MustCompile(`(?i)^\PL*\pL?\PL*$|\d{4}|^\d|\d$|day\b`)

// maxSectionsWithTeasers allows for teasers before a list and after it.
// More sections are a grouped list,
// even if each has a class of its own.
const maxSectionsWithTeasers = 3

func (s shapes) isOtherList(other, largest section, sections int) bool {
	hasTeaserCount := len(other.members) >= 2 && len(other.members) <= maxTeasers
	switch {
	case s.looksDifferent(other.members, largest.members):
		return true
	case other.heading == nil, !hasTeaserCount, groupTitle.MatchString(other.title()):
		return false
	case region.IsTeaserHeading(other.title()):
		return !region.IsTeaserHeading(largest.title())
	default:
		mayBeTeasers := sections <= maxSectionsWithTeasers && 2*len(other.members) <= len(largest.members)
		return mayBeTeasers && !sameTemplate(other, largest)
	}
}

// shapeSample is how many elements of a section are enough to tell its shape.
const shapeSample = 10

// looksDifferent reports whether two sets of cards stand in different parts of the page and share no field,
// or are the rows of tables with other columns.
func (s shapes) looksDifferent(a, b []*html.Node) bool {
	if min(len(a), len(b)) < minCards || a[0].Parent.Parent == b[0].Parent.Parent {
		return false
	}
	if haveOtherHeadings(a[0], b[0]) {
		return true
	}
	a, b = a[:min(len(a), shapeSample)], b[:min(len(b), shapeSample)]
	return likeness(s.usualParts(a), s.usualParts(b)) < sameKind && countShared(s.usualFields(a), s.usualFields(b)) == 0
}

// haveOtherHeadings reports whether two rows are in tables with headings, and most of those differ.
func haveOtherHeadings(a, b *html.Node) bool {
	if a.Data != "tr" || b.Data != "tr" {
		return false
	}
	table := newTableHeadings()
	namesOver := func(row *html.Node) []string {
		return slices.DeleteFunc(slices.Clone(table.columnNames(closest(row, isTable))), func(name string) bool { return name == "" })
	}
	overA, overB := namesOver(a), namesOver(b)
	fewer := min(len(overA), len(overB))
	shared := slices.DeleteFunc(overA, func(name string) bool { return !slices.Contains(overB, name) })
	// One heading may be the title of a group, as in tables that each have a month or a forum over their first column.
	return fewer > 2 && 2*len(shared) < fewer
}

// sameTemplate reports whether two sections have the same markup around their cards. The groups of one list do,
// because a loop writes them.
func sameTemplate(a, b section) bool {
	x, y := a.members[0].Parent, b.members[0].Parent
	if x != y && (b.heading == nil || a.heading.Data != b.heading.Data) {
		return false
	}
	for ; x != y; x, y = x.Parent, y.Parent { // the members of a cluster are all at one depth
		if signature(x) != signature(y) {
			return false
		}
	}
	return true
}
