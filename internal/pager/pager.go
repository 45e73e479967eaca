// Package pager reads what a page says about the other pages of its list.
package pager

import (
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/dom"
)

// Extent is how long a list says it is. Zero means not said.
type Extent struct{ Records, Pages, Page int }

func Next(page *dom.Page) string                     { return "" }
func Skip(address string) string                     { return "" }
func Size(page *dom.Page, cards []*html.Node) Extent { return Extent{} }
