package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// These chains of pages look sound on the first page, which is all that discovery learns from.

func TestLaterCardsOfAnotherClassAreCards(t *testing.T) {
	t.Parallel()
	s := paged(t, func(n int, list []product, next string) string {
		if n == 1 {
			return cardsOf(list) + next
		}
		advertisement := strings.Replace(cardsOf([]product{{1, "Buy now", "1.00"}}), `"product"`, `"ad"`, 1)
		return cardsOf(list[:2]) + strings.ReplaceAll(cardsOf(list[2:4]), `"product"`, `"bargain"`) + advertisement + cardsOf(list[4:]) + next
	})
	u := newUser(t)
	u.drain(0, s.list).completes("http")
	u.write("exact.yaml", "card: article.product\nurl: "+s.list)
	if u.drain(0, "exact.yaml"); u.report().Loaded != stock-10 {
		t.Errorf("a selector that the user gave found %d cards", u.report().Loaded)
	}
}

func TestAnErrorPageWithCardsDoesNotEndANumberedList(t *testing.T) {
	t.Parallel()
	for broken, status := range map[int]int{0: 0, 4: 3} {
		s := paged(t, func(n int, list []product, next string) string {
			if n == broken {
				return "<h2>Popular</h2>" + cardsOf(list[:4])
			}
			numbers := ""
			for i := 1; (i-1)*batchSize < stock; i++ {
				numbers += fmt.Sprintf(`<a href="?page=%d" aria-current="%t">%[1]d</a> `, i, i == n)
			}
			return cardsOf(list) + "<nav>" + numbers + next + "</nav>"
		})
		if run := newUser(t).drain(status, s.list); broken > 0 {
			run.concludes("incomplete", "total").says("6 pages, and gave 4")
		}
	}
}

func TestAButtonWhereTheLinksEndIsNoEnd(t *testing.T) {
	t.Parallel()
	const button = "<button>Load more</button>"
	s := paged(t, func(n int, list []product, next string) string {
		return cardsOf(list) + map[bool]string{true: button, false: next}[n == 3]
	})
	newUser(t).drain(3, s.list).concludes("incomplete", "stuck").says("--mode browser").gives(products(0, 3*batchSize))
	newUser(t).drain(0, s.list, "--mode", "http")

	always := paged(t, func(_ int, list []product, next string) string { return cardsOf(list) + button + next })
	newUser(t).drain(0, always.list).completes("http")
}

func TestRecordsThatShareALinkAreNotMergedSilently(t *testing.T) {
	t.Parallel()
	s := paged(t, func(n int, list []product, next string) string {
		for i := range list {
			like := products(((n-1)*batchSize+i)%15, 1)[0]
			list[i].ID, list[i].Title = like.ID, like.Title
		}
		return cardsOf(list) + next
	})
	u := newUser(t)
	u.drain(3, s.list).concludes("incomplete", "key").says("key: [")
	u.write("keyed.yaml", "key: [url, price]\nurl: "+s.list)
	if u.drain(0, "keyed.yaml"); u.report().Loaded != stock {
		t.Errorf("%d records came with the key that the hint asks for", u.report().Loaded)
	}
}
