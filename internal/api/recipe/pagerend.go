package recipe

import (
	"errors"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

// A form that is posted with a page number often fails for a page past the last, or brings a page without cards.
// With no total, only the pager of the page before tells that from a fault.

// PagerSign is what the pager showed on the page before a position. Its values are stored.
type PagerSign string

const (
	pagerLeadsOn PagerSign = "on"
	pagerEnds    PagerSign = "end" // it has no way on, where the page before it had one
)

// postsForPages reports whether the recipe posts for HTML, which may have a pager of buttons.
func (r Recipe) postsForPages() bool {
	return r.Postback != nil || r.Cards != nil && r.Method == http.MethodPost && r.Paged()
}

// pagerSign returns the sign for the position after an answer. A pager that was never understood gives none.
func pagerSign(at Position, answer *Answer) PagerSign {
	found := pagerOf(at, answer)
	switch {
	case found.Next != nil || found.HasMore || pager.Next(answer.page) != "":
		return pagerLeadsOn
	case at.Pager == pagerLeadsOn:
		return pagerEnds
	}
	return ""
}

// isPastLastPage reports whether an answer that cannot be read is just that for a page which the pager did not offer.
func isPastLastPage(at Position, answer *Answer, err error) bool {
	isRefusal := answer.Status == http.StatusInternalServerError || answer.Status == http.StatusBadRequest
	return at.Pager == pagerEnds && (isRefusal || errors.Is(err, errNoCards) && answer.WallError() == nil)
}

// isEmptyPage reports whether a later page without cards still has its pager, which an error page does not.
func (r Recipe) isEmptyPage(at Position, answer *Answer, err error) bool {
	countsPages := r.postsForPages() && (r.Postback != nil || len(r.Counters) > 0) // a cursor would promise more for ever
	return errors.Is(err, errNoCards) && countsPages && at.Batch > 0 && pagerOf(at, answer).Found
}
