package pager

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// isLeap reports whether a link in the row's pager leads past the next page, as "next" does in a pager that moves on
// by ten. The row's own links show which numbers in an address count pages, and whether they count up or down.
// here is the address of the page that has the row.
func (r row) isLeap(here, linked *url.URL) bool {
	next := r.next()
	if next == nil || pathShape(linked) != pathShape(next) {
		return false
	}
	// A guess is no reason to prefer one of the row's pages to another: the list may open on its highest page.
	if r.guessed && r.linksTo(linked) {
		return false
	}
	inHere, inLinked := numbersIn(here), numbersIn(linked)
	for place, inNext := range numbersIn(next) {
		direction := r.directionAt(place, inNext)
		if direction == 0 {
			continue
		}
		// A row whose next page is not ahead of this one has its mark in the wrong place.
		if value, ok := inHere[place]; ok && cmp.Compare(inNext, value) != direction {
			continue
		}
		if value, ok := inLinked[place]; ok && cmp.Compare(value, inNext) == direction {
			return true
		}
	}
	return false
}

func (r row) linksTo(address *url.URL) bool {
	return slices.ContainsFunc(r.numbers, func(n number) bool {
		return n.address != nil && relate(n.address, address) == samePage
	})
}

// directionAt returns 1 if the number at a place in the addresses rises from page to page, -1 if it falls, and 0 if
// it does neither. inNext is that number for the next page, and the first neighbour that has another one decides.
// Pages further off are not asked, since a number that counts blocks of pages differs there too.
func (r row) directionAt(place string, inNext int) int {
	for _, n := range r.numbers {
		if n.address == nil || n.value < r.current-1 || n.value > r.current+2 {
			continue
		}
		inNeighbour, ok := numbersIn(n.address)[place]
		if !ok || inNeighbour == inNext {
			continue
		}
		if n.value <= r.current {
			return cmp.Compare(inNext, inNeighbour)
		}
		return cmp.Compare(inNeighbour, inNext)
	}
	return 0
}

// numbersIn returns an address's numbers by their places: the name of a parameter, or a position in paths of one shape.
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
	shape := pathShape(address)
	for i, text := range digits.FindAllString(address.Path, -1) {
		add(strconv.Itoa(i)+shape, text)
	}
	return numbers
}

// pathShape is the same for paths that differ only in their numbers, such as /hats/2 and /hats/11/.
func pathShape(address *url.URL) string {
	return digits.ReplaceAllString(strings.TrimSuffix(address.Path, "/"), "0")
}
