package dom_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

func TestBlocksThatLackTheirClosingTagBecomeSiblings(t *testing.T) {
	const card = `<div class="card"><h3>Kettle</h3><p>£3</p>`
	for markup, want := range map[string]int{
		`<div id="list">` + strings.Repeat(card, 20) + `</div><nav>Next</nav>`: 20,
		strings.Repeat(card, 2):                                                  2,
		card + `<div class="card sold"><i>Sold</i>` + card:                       3,
		strings.Repeat(`<div class="wrap">`, 9) + "Kettle":                       1,
		card + card + `</div></div>`:                                             1, // it quotes another
		strings.Repeat(card+card+`</div></div>`, 3) + strings.Repeat("<div>", 9): 4, // so do these, on a careless page
	} {
		page, err := dom.Parse("<main>"+markup+"</main>", "")
		if err != nil {
			t.Fatal(err)
		}
		if got := page.Find("main > div:not(#list), #list > div").Length(); got != want || page.Find(".card nav").Length() > 0 {
			t.Errorf("%s has %d blocks, want %d", markup, got, want)
		}
	}
}
