package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

func TestASecondCallFillsInTheNames(t *testing.T) {
	t.Parallel()
	s := scripted(t, `onScroll(async function* () {
			for (let page = 1; ; page++) {
				const {items, more} = await get('/coded?page=' + page)
				const rooms = await get('/rooms?' + [...new Set(items.map((p) => 'id=' + p.room_id))].join('&'))
				const named = items.map((p) => ({...p, room: rooms.find((room) => room.id == p.room_id).name}))
				if (!more) return named
				yield named
			}
		}, (items) => document.getElementById('list').insertAdjacentHTML('beforeend', items.map((p) =>
			card(p).replace('</h3>', '</h3><i>' + p.room + '</i>')).join('')))`)
	roomOf := func(place int) int { return 1 + place/3 } // every batch has new rooms
	var renamed, broken atomic.Bool
	nameOf := func(id int) string {
		if renamed.Load() {
			return fmt.Sprintf("Hall %c", 'A'+id)
		}
		return fmt.Sprintf("Room %c", 'A'+id)
	}
	s.HandleFunc("/coded", func(w http.ResponseWriter, r *http.Request) {
		offset, items := (number(r, "page")-1)*batchSize, []object{}
		for i, p := range products(offset, batchSize) {
			items = append(items, object{"id": p.ID, "title": p.Title, "price": p.Price, "room_id": roomOf(offset + i)})
		}
		send(w, object{"items": items, "more": offset+batchSize < stock})
	})
	s.HandleFunc("/rooms", func(w http.ResponseWriter, r *http.Request) {
		ids, rooms := r.URL.Query()["id"], []object{}
		if broken.Load() && slices.Contains(ids, strconv.Itoa(roomOf(stock-1))) {
			http.Error(w, "try later", http.StatusTeapot)
			return
		}
		for _, text := range ids {
			id, _ := strconv.Atoi(text)
			rooms = append(rooms, object{"id": id, "name": nameOf(id)})
		}
		send(w, rooms)
	})
	hasAllNames := func(c *command) {
		t.Helper()
		for place, row := range slices.Collect(strings.Lines(c.gives(products(0, stock)).stdout.String())) {
			if got, want := gjson.Get(row, "room").Str, nameOf(roomOf(place)); got != want {
				t.Fatalf("row %d has the room %q, want %q\n%s", place, got, want, &c.stderr)
			}
		}
	}
	u := newUser(t)
	hasAllNames(u.drain(0, s.list).completes("api"))

	renamed.Store(true)
	s.asked("/rooms") // which forgets the first run's
	hasAllNames(u.drain(0, s.list, "--browser", "/no/such/chrome").completes("api"))
	if codes := strings.Count(strings.Join(s.asked("/rooms"), ""), "id="); codes != roomOf(stock-1) {
		t.Errorf("the second run has asked for %d codes, and there are %d", codes, roomOf(stock-1))
	}

	broken.Store(true)
	u.drain(3, s.list, "--browser", "/no/such/chrome").says("the names for a batch's codes could not be had")

	broken.Store(false)
	u.drain(0, s.list, "--browser", "/no/such/chrome")
	u.run(0, "reprocess", s.list)
	hasAllNames(u.run(0, "export", s.list))
}
