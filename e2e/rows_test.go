package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

// slowly answers /slow after a delay that outlasts every wait of pagedrain's that is not for a call.
func slowly(s *shop, delay time.Duration) *shop {
	s.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
		case <-r.Context().Done():
		}
		send(w, object{})
	})
	return s
}

func TestEachRowInChromeIsOneFinishedRecord(t *testing.T) {
	t.Parallel()
	// Only the third batch is slow, so that the test is quick and nothing could be learned from the batches before.
	const prelude = `const list = document.getElementById('list'); let batch = 0;
		const secondCall = () => new Promise((done) => setTimeout(done, 20)).then(() => get(++batch === 3 ? '/slow' : '/pages?page=99'));
		const turn = (draw) => onClick('<button>Next</button>', unreadable, draw);`
	for name, script := range map[string]string{
		"cells from a second call, and no links": `turn(async (items) => {
			list.innerHTML = items.map((p) => '<article class="product"><h3>' + p.title + '</h3><p class="price"></p><p>No. ' + p.id + '</p></article>').join('')
			await secondCall()
			items.forEach((p, i) => { list.children[i].children[1].textContent = '£' + p.price })
		})`,
		"skeletons in reused elements": `list.innerHTML = '<article class="product"></article>'.repeat(12)
		turn(async (items) => {
			while (list.children.length > items.length) list.lastChild.remove()
			for (const row of list.children) row.innerHTML = '<h3>. . . .</h3><p>. .</p>'
			await secondCall()
			items.forEach((p, i) => { list.children[i].innerHTML = card(p).replace(/<.?article[^>]*>/g, '') })
		})`,
		"another class, an advert and a notice": `onScroll(unreadable, (items) => {
			const markup = items.map((p, i) => batch > 1 && i % 2 ? card(p).replace('"product"', '"offer"') : card(p))
			markup.splice(3, 0, card({id: 0, title: 'Buy more ' + batch++, price: '1.00'}).replace('/product/0', '/click?t=' + batch).replace('</h3>', '</h3><i>Sponsored</i>'))
			if (items.length < 12) markup.push('<article class="product">No more products</article>')
			list.insertAdjacentHTML('beforeend', markup.join(''))
		})`,
		"unclosed cards": `document.querySelector('style').remove()
		onClick('<button>Load more</button>', unreadable, (items) => list.insertAdjacentHTML('beforeend', items.map(card).join('').replaceAll('</article>', '')))`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := slowly(scripted(t, prelude+script), 2*time.Second)
			newUser(t).drain(0, s.list).completes("browser")
		})
	}
}

func TestCardsThatAFailedCallLeavesUnfinishedAreNotPublished(t *testing.T) {
	t.Parallel()
	for cause, fail := range map[string]func(http.ResponseWriter){
		"server":  func(w http.ResponseWriter) { w.WriteHeader(http.StatusBadGateway) },
		"network": func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := scripted(t, `let batch = 0; onScroll(unreadable, async (items) => {
				show(items.map((p) => ({...p, price: ''})))
				const prices = [...document.querySelectorAll('.price')].slice(-items.length)
				for (const price of prices) price.textContent = ''
				await get('/prices?batch=' + ++batch)
				items.forEach((p, i) => { prices[i].textContent = '£' + p.price })
			})`)
			s.HandleFunc("/prices", func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(300 * time.Millisecond)
				if number(r, "batch") == 5 {
					fail(w)
				}
				send(w, object{})
			})
			newUser(t).drain(3, s.list).concludes("incomplete", cause).gives(products(0, 4*batchSize))
		})
	}
}

func TestCardsInChromeThatShareALinkAndATitle(t *testing.T) {
	t.Parallel()
	s := scripted(t, `let first; onScroll(unreadable, (items) => {
		first ??= items[0]
		show(items.length < 12 ? [...items, {...first, price: '999.00'}] : items)
	})`)
	newUser(t).drain(3, s.list).concludes("incomplete", "key")
}

func TestTheListIsChosenWhenASlowCallHasBeenAnswered(t *testing.T) {
	t.Parallel()
	strip := strings.NewReplacer("article", "div", `"product"`, `"pick"`, "/product/", "/pick/").Replace(cardsOf(products(40, 4)))
	s := slowly(newShop(t), 3500*time.Millisecond)
	// A second call stays open until the cards are drawn. On a busy machine the page could otherwise seem settled between
	// the slow call and the next, and the second load that then follows would be no fault.
	s.HandleFunc("/open", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	script := `const drawn = new AbortController(); fetch('/open', {signal: drawn.signal}).catch(() => {});
		new MutationObserver(() => drawn.abort()).observe(document.getElementById('list'), {childList: true});
		get('/slow').then(async () => {` + byPageNumber + `})`
	s.serve("/list", "text/html", strings.Replace(page("", script), "</nav>", "</nav><section>"+strip+"</section>", 1))
	if said := newUser(t).drain(0, s.list).completes("api").stderr.String(); strings.Contains(said, "loading the page again") {
		t.Errorf("the strip was chosen first:\n%s", said)
	}
}

func TestTheTotalSaysWhetherMarkedCardsAreMembers(t *testing.T) {
	t.Parallel()
	marked := strings.NewReplacer("/product/", "/click?to=", "</h3>", "</h3><i>Sponsored</i>")
	total := fmt.Sprintf("<p>%d products</p>", stock)
	adverts := paged(t, func(n int, list []product, next string) string {
		return total + marked.Replace(cardsOf(products(7*n, 2))) + cardsOf(list) + next
	})
	newUser(t).drain(0, adverts.list).completes("http").says("12 advertisements among the cards are left out")
	author := newUser(t)
	author.run(0, "init", adverts.list, "-o", "shop.yaml")
	author.drain(0, "shop.yaml").says("12 advertisements among the cards are left out")

	members := paged(t, func(_ int, list []product, next string) string {
		return total + marked.Replace(cardsOf(list[:1])) + cardsOf(list[1:]) + next
	})
	u := newUser(t)
	if u.drain(0, members.list).says("the site's total counts them"); u.report().Loaded != stock {
		t.Errorf("got %d records, want %d", u.report().Loaded, stock)
	}
}
