package browser_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
)

// longList draws 1,000 cards, 100 at a time, as its last card comes into view. Each card says how many cards showed
// when it was first drawn. The %s is the body of the function more, which calls draw with the offset of the next batch.
const longList = `<style>* { overflow-anchor: none } li { height: 40px }</style><ul></ul><script>
	const list = document.querySelector('ul'), shownAt = {};
	const shown = () => [...list.children].filter((card) => card.offsetHeight).length;
	const watcher = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && more());
	function draw(offset) {
		if (offset >= 1000) return;
		const count = shown();
		for (let n = offset; n < offset + 100; n++) list.insertAdjacentHTML('beforeend', '<li>card ' + n + ' after ' + (shownAt[n] ??= count));
		watcher.disconnect();
		watcher.observe(list.lastChild);
	}
	function more() { %s }
	draw(0);
</script>`

var cardNumber = regexp.MustCompile(`card \d+`)

func TestLongLists(t *testing.T) {
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(chrome.Close)
	for _, c := range []struct {
		name, more string
		card, want string // the last state of one card
	}{
		{"cards that were read are hidden, and still counted", `draw(list.children.length)`, "card 999", `^<li>card 999 after [1-4]\d\d</li>$`},
		{"a page that needs all its cards gets them back", `if (list.firstChild.offsetHeight) draw(list.children.length);
			else addEventListener('scroll', more, {once: true})`, "card 999", `^<li>card 999 after 900</li>$`},
		{"a page that counts the cards that show skips none", `draw(shown())`, "card 999", `^<li>card 999 after 900</li>$`},
		{"a hidden card that changes is read again", `if (list.children.length === 800) list.firstChild.append(', sold');
			draw(list.children.length)`, "card 0", `^<li>card 0 after 0, sold</li>$`},
		{"a card that fits itself to its size is never read at no size", `const card = list.firstChild;
			window.fitter ??= new ResizeObserver(() => { card.textContent = card.offsetWidth ? 'card 0 after 0' : 'card 1000' });
			fitter.observe(card); draw(list.children.length)`, "card 0", `^<li>card 0 after 0</li>$`},
		{"cards that are measured only with each batch keep their text", `if (list.children.length < 1000) for (const card of list.children) {
				if (!card.offsetWidth) card.textContent = card.textContent.replace(/after.*/, '...');
			}
			draw(list.children.length)`, "card 0", `^<li>card 0 after 0</li>$`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			cards := readCards(t, chrome, fmt.Sprintf(longList, c.more), "card 999")
			if len(cards) != 1000 || !regexp.MustCompile(c.want).MatchString(cards[c.card]) {
				t.Errorf("got %d cards and %s, want 1000 and %s", len(cards), cards[c.card], c.want)
			}
		})
	}
	for name, onClick := range map[string]string{
		"a slow button is not clicked twice":                  `page++; clearTimeout(timer); timer = setTimeout(draw, page === 3 ? 2000 : 0, page * 250 - 200)`,
		"a button that counts the cards that show skips none": `draw([...list.children].filter((card) => card.offsetHeight).length)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if cards := readCards(t, chrome, fmt.Sprintf(largeBatches, onClick), "card 1049"); len(cards) != 1050 {
				t.Errorf("got %d cards, want 1050", len(cards))
			}
		})
	}
	t.Run("a button is clicked again once all cards show", func(t *testing.T) {
		t.Parallel()
		if cards := readCards(t, chrome, longListWithButton, "card 899"); len(cards) != 900 || cards["card 899"] == "" {
			t.Errorf("got %d cards, want 900 from the first page", len(cards))
		}
	})
}

// largeBatches draws 50 cards, and 250 for each click. The %s is the button's handler, which calls draw with an offset.
const largeBatches = `<style>li { height: 40px }</style><ul></ul><button>Load more</button><script>
	const list = document.querySelector('ul');
	let page = 0, timer;
	function draw(offset, count = 250) {
		for (let n = offset; n < Math.min(offset + count, 1050); n++) list.insertAdjacentHTML('beforeend', '<li>card ' + n);
	}
	document.querySelector('button').onclick = () => { %s };
	draw(0, 50);
</script>`

// longListWithButton has a button that works only while the first card shows, beside a link that would skip the rest of the list.
const longListWithButton = `<style>li { height: 40px }</style><ul></ul><button>Load more</button> <a rel="next" href="?page=2">Next</a><script>
	const list = document.querySelector('ul');
	function draw() {
		for (let n = 0; n < 300; n++) list.insertAdjacentHTML('beforeend', '<li>card ' + (location.search ? 5000 + n : list.children.length));
	}
	document.querySelector('button').onclick = () => list.firstChild.offsetHeight && draw();
	draw();
</script>`

// readCards moves a page's list on as far as the last card, and returns each card's markup by its number.
func readCards(t *testing.T, chrome *browser.Browser, html, last string) map[string]string {
	s := serve(html)
	defer s.Close()
	tab, err := chrome.Open(t.Context(), s.URL, browser.TabOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()
	var pages []browser.Page
	err = tab.Await(t.Context(), func(frames []browser.Page) bool {
		pages = frames
		return len(pages) > 0 && strings.Contains(pages[0].HTML, "<li>")
	})
	if err != nil {
		t.Fatal(err)
	}
	list, cards := tab.List(pages[0], browser.ListOptions{Card: "li"}), map[string]string{}
	for err == nil && cards[last] == "" {
		err = list.Next(t.Context(), func(update browser.Update) bool {
			before := len(cards)
			for _, card := range update.Cards {
				cards[cardNumber.FindString(card.HTML)] = card.HTML
			}
			return len(cards) > before
		})
	}
	if err != nil && !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return cards
}
