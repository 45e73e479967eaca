package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func TestARowFromTheAPIHasWhatItsCardShows(t *testing.T) {
	t.Parallel()
	s := scripted(t, `const rooms = await get('/rooms')
		onScroll(async function* () {
			for (let page = 1; ; page++) { const {items, more} = await get('/coded?page=' + page); if (!more) return items; yield items }
		}, (items) => document.getElementById('list').insertAdjacentHTML('beforeend', items.map((p) =>
			card({...p, price: (p.pence / 100).toFixed(2)}).replace('</h3>', '</h3><i>' + rooms[p.room_id] + '</i>')).join('')))`)
	s.serve("/rooms", "application/json", `{"1":"Kitchen","2":"Garden","3":"Attic"}`)
	last := products(stock-1, 1)[0]
	s.HandleFunc("/coded", func(w http.ResponseWriter, r *http.Request) {
		page, items := number(r, "page"), []object{}
		for i, p := range products((page-1)*batchSize, batchSize) {
			item := object{"id": p.ID, "title": p.Title, "pence": strings.Replace(p.Price, ".", "", 1), "room_id": 1 + i%3}
			if p == last {
				item["room_id"] = 9
			}
			items = append(items, item)
		}
		send(w, object{"items": items, "more": page*batchSize < stock})
	})
	u := newUser(t)
	for range 2 { // the second run has only the stored plan
		run := u.drain(0, s.list).completes("api").says("room: the cards that were seen do not tell it for every record, so 1 of its values")
		want := `"title":"Amber kettle","url":"` + s.url + `/product/5000","room":"Kitchen","price":"£3.11","price_amount":3.11,"currency":"GBP"`
		if first, _, _ := strings.Cut(run.stdout.String(), "\n"); !strings.Contains(first, want) {
			t.Errorf("the first row is %s", first)
		}
	}
	if changed := u.report().Changed; changed != 0 {
		t.Errorf("%d records changed", changed)
	}
}
