package source

import (
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// extent returns as much of the length that a page or an answer states as is about the plan's list.
// cards are the list's elements there, if it has any.
func (s Settings) extent(plan Plan, stated pager.Extent, cards []*html.Node) pager.Extent {
	switch {
	case plan.SideList:
		return pager.Extent{}
	case s.IgnoreTotal:
		stated.Records, stated.Pages = 0, 0
	case s.TotalSelector != "" && len(cards) > 0:
		stated.Records = pager.NamedTotal(cards, s.TotalSelector)
	}
	return stated
}
