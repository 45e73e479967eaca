package suggest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A part is a piece of a card's template. Later pages may have it in other markup. In both, # stands for
// the card's number and ~ for the build's hash.
type part struct{ usual, later string }

var (
	titles = []part{
		{`<h3><a href="/t/#">Tea no. #</a></h3>`, `<h3><a href="/t/#">Tea no. #</a> <span class=badge>New</span></h3>`},
		{`<h2 class=css-~>Tea no. #</h2>`, `<h2 class=css-~>Tea no. # <span class=badge>Sale</span></h2>`},
		{`<a class=Card_title__~ href="/t/#">Tea no. #</a>`, `<a class=Card_title__~ href="/t/#"><mark>Tea</mark> no. #</a>`},
	}
	others = []part{
		{`<p class=price>$#.50</p>`, `<p class=price><del>$9#.00</del> $#.50</p>`},
		{`<div class=css-a~ data-testid=seller>Seller s#</div>`, ``},
		{`<div class=origin><span class=place>Farm f#</span></div>`, `<div class=origin><span class=place>Farm f#</span><span class=place>Hill h#</span></div>`},
		{`<dl><dt>Weight</dt><dd>#0 g</dd><dt>Grade</dt><dd>G#</dd></dl>`, `<dl><dt>Harvest</dt><dd>H#</dd><dt>Grade</dt><dd>G#</dd></dl>`},
		{`<time class=css-b~>3 May 19#</time>`, ``},
		{`<img class=css-c~ src="/#.jpg">`, ``},
		{`<ul class=tags><li>a#</li><li>b#</li></ul>`, `<ul class=tags><li>a#</li></ul>`},
		{`<div class=Card_note__~>Notes of plum #</div>`, `<div class=Card_note__~>Notes of plum # <button>More</button></div>`},
	}
)

// generate returns a shop's first page and a later one.
func generate(seed uint64, hash string) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	parts := slices.Clone(others)
	random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	parts = slices.Insert(parts[:1+random.IntN(len(parts))], 0, titles[random.IntN(len(titles))])
	wrapper := []string{"%s", "<div class=body>%s</div>", "<div class=css-d~>%s</div>"}[random.IntN(3)]
	const cardsPerPage = 8
	pages := make([]string, 2)
	for i := range len(pages) * cardsPerPage {
		var card strings.Builder
		for _, p := range parts {
			if i >= cardsPerPage && random.IntN(3) == 0 {
				card.WriteString(p.later)
			} else {
				card.WriteString(p.usual)
			}
		}
		markup := "<article>" + fmt.Sprintf(wrapper, card.String()) + "</article>"
		pages[i/cardsPerPage] += strings.NewReplacer("#", fmt.Sprint(70+i), "~", hash).Replace(markup)
	}
	return pages
}

func TestAProfileHoldsOnLaterPagesAndAfterARebuild(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			run := runBare(t, "article", generate(seed, "x7Kq2")...)
			text := written(t, run.List)
			checkSameValues(t, text, run, run.all)
			checkSameValues(t, text, run, runBare(t, "article", generate(seed, "9fTz1")...).all)
		})
	}
}
