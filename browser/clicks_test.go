package browser

import (
	"strconv"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

func TestAClickThatMovesTheMarkTooFarHasSkippedPages(t *testing.T) {
	onPage := func(page int) (list controlList) {
		for _, number := range []int{page, page + 1} {
			shown := pager.Shown{Control: pager.Control{Text: strconv.Itoa(number)}, After: true, Group: 1, InPager: true, Current: number == page}
			list.Controls = append(list.Controls, control{Shown: shown})
		}
		return list
	}
	for reached, want := range map[int]bool{2: false, 6: true} {
		l := &List{pageNumber: 1, clicks: newClickState()}
		l.noteMarkedPage(onPage(1))
		l.lastWay, l.pageNumber = &way{replacesCards: true}, 2
		if l.noteMarkedPage(onPage(reached)); l.SkippedPages() != want {
			t.Errorf("from page 1 to %d: got %t", reached, !want)
		}
	}
}
