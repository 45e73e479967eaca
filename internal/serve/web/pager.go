package web

import (
	"maps"
	"net/http"
	"net/url"
	"strconv"
)

// A pager is the place of a page among all the rows that were found, with the links to its neighbours.
type pager struct {
	First, Last, Found int
	Previous, Next     string // "" if there is no such page
}

func pageParam(r *http.Request) (int, error) {
	const maxPageNumber = 1 << 24 // keeps the number of a page's first row from overflowing
	page, err := positiveParam(r, "page", 1, maxPageNumber)
	return int(page), err
}

func lastPage(found, size int) int { return max((found+size-1)/size, 1) }

// newPager makes the pager for a page of the rows at an address.
func newPager(at address, page, size, found int) pager {
	p := pager{First: (page-1)*size + 1, Last: min(page*size, found), Found: found}
	if page > 1 {
		p.Previous = at.with("page", strconv.Itoa(page-1)).String()
	}
	if p.Last < found {
		p.Next = at.with("page", strconv.Itoa(page+1)).String()
	}
	return p
}

// An address is that of one of our pages or downloads, from which links to others like it are made.
type address struct {
	path  string
	query url.Values
}

// with returns the address with a parameter set or, if its value is "", removed.
func (a address) with(name, value string) address {
	query := url.Values{}
	maps.Copy(query, a.query)
	if query.Set(name, value); value == "" {
		query.Del(name)
	}
	return address{a.path, query}
}

func (a address) String() string {
	if len(a.query) == 0 {
		return a.path
	}
	return a.path + "?" + a.query.Encode()
}

// A choice is a link among several, of which one leads to what is shown.
type choice struct {
	Label, Link string
	IsCurrent   bool
}
