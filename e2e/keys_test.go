package e2e

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
)

func TestKeysOutliveSessionsPagesAndPositions(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := paged(t, func(number int, list []product, next string) string {
		var cards strings.Builder
		session := rand.Text()
		for i, p := range list {
			link := fmt.Sprintf("/product;jsessionid=%s?nr=%d&amp;seite=%d&amp;pos=%d", session, p.ID, number, i)
			cards.WriteString(strings.Replace(cardsOf([]product{p}), "/product/"+idOf(p), link, 1))
		}
		return cards.String() + next
	})
	rows := u.drain(0, s.list, "--mode", "http")
	keys, links := rows.column("_key"), rows.column("url")
	if len(keys) != stock || keys[0] != s.url+"/product?nr=5000" || strings.Contains(strings.Join(links, " "), "jsessionid") {
		t.Errorf("the keys are %q, and the links %q", keys, links)
	}
	u.drain(0, s.list, "--mode", "http", "--only", "new,changed,gone").prints("")
}

// The first release keyed these cards by a hash of the title together with its badge, as in "Amber kettle New".
func TestAProfileWithFieldsHasTheKeysOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := paged(t, func(_ int, list []product, next string) string {
		var cards strings.Builder
		for _, p := range list {
			fmt.Fprintf(&cards, `<div class="card"><h3>%s <span class="badge">New</span></h3><p class="price">£%s</p></div>`, p.Title, p.Price)
		}
		return cards.String() + next
	})
	keys := u.drain(0, u.profile(s, "mode: http\nfields:\n  name: h3")).column("_key")
	if len(keys) != stock || keys[0] != "367fbc1fb4e3b78561e7" {
		t.Errorf("the keys are %q", keys)
	}
}

// The first release split "AED 3.11" into the columns cost and unit.
func TestFormerNamesOfColumnsResolve(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s, edit := editable(t)
	inDirhams := []string{`<p class="price">£`, `<p class="cost"><span class="unit">AED</span> `}
	edit(inDirhams...)
	u.drain(0, u.profile(s, "mode: http"))
	exported := u.run(0, "export", "shop", "--fields", "title,cost,unit,price")
	if first, _, _ := strings.Cut(exported.stdout.String(), "\n"); first != `{"title":"Amber kettle","cost":"3.11","unit":"AED","price":"AED 3.11"}` {
		t.Errorf("got %s", first)
	}
	u.run(2, "export", "shop", "--fields", "title,cots").says(`no such column: "cots"`)

	u.drain(0, u.profile(s, "mode: http\ntrack: [cost]"))
	edit(inDirhams[0]+"3.11", inDirhams[1]+"2.50", inDirhams[0], inDirhams[1])
	u.drain(0, "shop.yaml")
	u.run(0, "export", "shop", "--only", "changed", "--fields", "cost,_previous").prints(`{"cost":"2.50","_previous":{"cost":"3.11"}}` + "\n")
}
