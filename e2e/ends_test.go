package e2e

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
)

func TestAProfilesLinkIsFollowedInTheBrowser(t *testing.T) {
	t.Parallel()
	first, rest := newShop(t), newShop(t)
	list := func(w http.ResponseWriter, r *http.Request) {
		n, link := max(number(r, "page"), 1), ""
		if n*batchSize < stock {
			link = fmt.Sprintf(`<a class="onward" href="%s?page=%d">The shelf behind</a>`, rest.list, n+1)
		}
		write(w, "text/html", page(cardsOf(products((n-1)*batchSize, batchSize))+link, ""))
	}
	first.HandleFunc("/list", list)
	rest.HandleFunc("/list", list)
	u := newUser(t)
	u.drain(0, u.write("shop.yaml", "mode: browser\nmore: {link: a.onward}\nurl: "+first.list)).completes("browser")
}

func TestALinkSelectorThatFitsOnlyTheFirstPage(t *testing.T) {
	t.Parallel()
	s := paged(t, func(n int, list []product, next string) string {
		return cardsOf(list) + fmt.Sprintf(`<p class="from-%d">%s</p>`, n, next)
	})
	u := newUser(t)
	u.drain(0, u.write("shop.yaml", "mode: http\nmore: {link: .from-1 a}\nurl: "+s.list)).completes("http")
}

func TestAScrolledListThatHasComeToNeedAClick(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.serve("/list", "text/html", page(cardsOf(products(0, batchSize))+`<button>Load more</button>`, "void 0"))
	u := newUser(t)
	u.drain(3, u.write("shop.yaml", "more: scroll\nurl: "+s.list)).concludes("incomplete", "stuck")
}

// The call brings the list's frame for any page number. One page within the list comes empty at first too.
func TestAFragmentThatIsEmptyPastTheLastPage(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var outage atomic.Int32
	s.HandleFunc("/shelf", func(w http.ResponseWriter, r *http.Request) {
		n, cards := number(r, "page"), ""
		if n != 3 || outage.Add(1) > 2 {
			cards = cardsOf(products((n-1)*batchSize, batchSize))
		}
		write(w, "text/html", `<p>Sorted by name</p><div class="shelf">`+cards+`</div>`)
	})
	u := newUser(t)
	u.drain(0, u.write("shop.yaml", `
url: `+s.list+`
api:
  url: `+s.url+`/shelf?page=1
  count: [{at: query.page, by: page, start: 1}]
  cards: {card: article}
  base: `+s.list))
	if r := u.report(); r.Loaded != stock || r.Lists[0].Passes != 1 {
		t.Errorf("got %+v", r)
	}
}
