package pager

import (
	"cmp"
	"net/url"
	"strconv"
)

// isLeap reports whether an address in the row's pager leads past the next page, as "next" does in a pager that moves on
// by ten. The row's own links show which numbers in an address count pages, and whether they count up or down.
// here is the address of the page that has the row.
func (r row) isLeap(here, address *url.URL) bool {
	if r.next() == nil {
		return false
	}
	ofLink, ofPage := numbersIn(address), numbersIn(here)
	for place, next := range numbersIn(r.next()) {
		direction := r.directionAt(place, next)
		// A row whose next page is not ahead of this one has its mark in the wrong place.
		own, isStated := ofPage[place]
		if direction == 0 || isStated && cmp.Compare(next, own) != direction {
			continue
		}
		if linked, ok := ofLink[place]; ok && cmp.Compare(linked, next) == direction {
			return true
		}
	}
	return false
}

// directionAt returns 1 if the number at a place in the addresses rises around the current page, -1 if it falls,
// and 0 if it does neither. next is that number for the next page.
func (r row) directionAt(place string, next int) int {
	for _, n := range r.numbers {
		if n.address == nil || n.value < r.current-1 || n.value > r.current+2 {
			continue
		}
		if other, ok := numbersIn(n.address)[place]; ok && other != next {
			return cmp.Compare(other, next) * cmp.Compare(n.value, r.current+1)
		}
	}
	return 0
}

// numbersIn returns an address's numbers by their places: the name of a parameter, or a position in the path.
func numbersIn(address *url.URL) map[string]int {
	numbers := map[string]int{}
	add := func(place, text string) {
		if value, err := strconv.Atoi(text); err == nil {
			numbers[place] = value
		}
	}
	for name, values := range address.Query() {
		add("?"+name, values[0])
	}
	shape := digits.ReplaceAllString(address.Path, "0")
	for i, text := range digits.FindAllString(address.Path, -1) {
		add(strconv.Itoa(i)+shape, text)
	}
	return numbers
}
