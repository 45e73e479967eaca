package pager

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// MarkedPage returns the page that the list's pager shows as the current one, or 0. The arguments are as for [Clicks].
func MarkedPage(controls []Shown, address string, page int) int {
	return newScene(controls, address, page).markedPage
}

// A markedRow is a group of shown page numbers in which the current page is evident.
type markedRow struct {
	current int
	next    int // the index of the control for the page after it, or -1
}

// markedRows returns the rows that are nearest to the cards. page is the number of the page by the pages turned.
func (s *scene) markedRows(page int) (rows []markedRow) {
	seen, nearest := map[int]bool{}, farDistance
	for i, c := range s.controls {
		if !s.signs[i].has(isNumber) || s.signs[i].has(misplaced) || c.Group == 0 || seen[c.Group] || c.Distance > nearest {
			continue
		}
		seen[c.Group] = true
		group := groupOf(s.controls, i)
		row := s.readRow(group)
		// Calendars and ratings mark a number too. A row that is not named as a pager needs an arrow, and must mark the page reached.
		hasArrow := slices.ContainsFunc(group, func(j int) bool { return s.signs[j].meansNext() || s.controls[j].Meaning() == labels.Previous })
		isPager := c.InPager || hasArrow && row.current == page
		lagsBehind := row.current < page // the site does not move its mark, or has none
		if lagsBehind || !isPager || carouselName.MatchString(c.Context) || s.followsOtherWayOn(i) {
			continue
		}
		if c.Distance < nearest {
			rows, nearest = nil, c.Distance
		}
		rows = append(rows, row)
	}
	return rows
}

// followsOtherWayOn reports whether a "next" or "load more" of another group stands between the cards and a control.
func (s *scene) followsOtherWayOn(index int) bool {
	for i, c := range s.controls[:index] {
		isWayOn := s.signs[i].meansNext() || s.signs[i].meansMore()
		if isWayOn && c.After && !s.signs[i].has(misplaced) && c.Group != s.controls[index].Group {
			return true
		}
	}
	return false
}

// readRow finds a group's current page: the one number that is marked, or else the one that cannot be pressed.
// That number must have a neighbour, which a page size or a count has not.
func (s *scene) readRow(group []int) markedRow {
	pressable := map[int]int{} // indexes by page number
	var marked, plain votes
	text := ""
	for _, i := range group {
		c := s.controls[i]
		value, ok := pageNumber(c.Caption())
		if !ok || s.signs[i].hasAll(inKnownWords|notNext) {
			continue
		}
		if c.Current || slices.ContainsFunc(c.Names, currentClass.MatchString) {
			marked.add(value)
		}
		if !c.Disabled {
			pressable[value] = i
		}
		text = cmp.Or(text, c.Row)
	}
	hasNeighbour := func(value int) bool {
		_, before := pressable[value-1]
		_, after := pressable[value+1]
		return before || after
	}
	for word := range strings.FieldsSeq(text) {
		value, ok := pageNumber(word)
		if _, isControl := pressable[value]; ok && !isControl && hasNeighbour(value) {
			plain.add(value)
		}
	}
	if len(marked) == 0 {
		marked = plain
	}
	row := markedRow{current: marked.agreed(), next: -1}
	if !hasNeighbour(row.current) {
		return markedRow{next: -1}
	}
	if next, ok := pressable[row.current+1]; ok && !countsDown(pressable) {
		row.next = next
	}
	return row
}

// countsDown reports whether a row has its highest number first, as where that is the newest page.
func countsDown(indexByNumber map[int]int) bool {
	numbers := slices.Sorted(maps.Keys(indexByNumber))
	return indexByNumber[numbers[0]] > indexByNumber[numbers[len(numbers)-1]]
}

// followsNumber reports whether the control before one has the number. Page sizes do not count by one.
func followsNumber(controls []Shown, index, number int) bool {
	if index == 0 {
		return false
	}
	before, ok := pageNumber(controls[index-1].Caption())
	return ok && before == number
}
