package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

const eventCount = 6

func eventsTable() string {
	var rows strings.Builder
	for n := range eventCount {
		fmt.Fprintf(&rows, `<tr><td><a href="/event/%d">Tasting number %d</a></td><td>2026-03-%02d</td><td>Hall %c</td></tr>`, n, n, n+1, 'A'+n)
	}
	return `<table><tr><th>Event<th>Date<th>Place</tr>` + rows.String() + `</table>`
}

// The pager and the total are about the products, and must not count against the events.
func TestAnotherListOfThePageCanBeTaken(t *testing.T) {
	t.Parallel()
	total := fmt.Sprintf("<p>%d products</p>", stock)
	withScript := newShop(t)
	withScript.serve("/list", "text/html", strings.Replace(page("", byPageNumber), "</nav>", "</nav>"+eventsTable()+total, 1))
	for name, s := range map[string]*shop{
		"served":   paged(t, func(_ int, list []product, next string) string { return total + cardsOf(list) + next + eventsTable() }),
		"scripted": withScript,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			lists := gjson.Get(u.run(0, "inspect", s.list, "--json", "--list", "2").stdout.String(), "lists")
			if got := lists.Get("#.number").Raw; got != `[2,1]` || lists.Get("0.count").Int() != eventCount || lists.Get("0.sample.event").Str != "Tasting number 0" {
				t.Errorf("inspect shows the lists %s", lists.Raw)
			}
			u.drain(0, s.list).gives(products(0, stock))
			rows := u.drain(0, s.list, "--list", "2").concludes("complete", "").stdout.String()
			if report := u.report(); report.New != eventCount || report.Gone != 0 || report.Doubts != nil || !strings.Contains(rows, "Tasting number 5") {
				t.Errorf("--list 2 gave %+v:\n%s", report, rows)
			}
			u.run(0, "init", s.list, "--list", "2", "-o", "events.yaml")
			if u.drain(0, "events.yaml"); u.report().Loaded != eventCount {
				t.Errorf("the profile of the second list loaded %d records:\n%s", u.report().Loaded, u.read("events.yaml"))
			}
			u.run(2, "run", "events.yaml", "--list", "2").says("--list has nothing to pick")
			u.run(1, "inspect", s.list, "--list", "3").says("there is no list number 3: the page has 2")
		})
	}
}

func TestRivalIsReportedUntilItIsSettled(t *testing.T) {
	t.Parallel()
	offers := strings.NewReplacer("article", "div", `"product"`, `"offer"`).Replace(cardsOf(products(20, batchSize)))
	s, u := newShop(t), newUser(t)
	s.serve("/list", "text/html", page("<section>"+cardsOf(products(0, batchSize))+"</section><ol>"+offers+"</ol>", ""))
	u.drain(0, s.list).concludes("complete", "").says("doubt (rival)", "--list 2")
	if doubts := u.report().Doubts; len(doubts) != 1 || doubts[0].Cause != "rival" {
		t.Errorf("the doubts are %v", doubts)
	}
	if u.drain(0, s.list, "--list", "1"); u.report().Doubts != nil || u.report().New != 0 {
		t.Errorf("--list 1 gave %+v", u.report())
	}
}

func TestASnapshotExplainsItselfWithoutTheSite(t *testing.T) {
	t.Parallel()
	s, u, token := newShop(t), newUser(t), newTokens(1).issue()
	s.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) {
		write(w, "text/html", page("", strings.Replace(byPageNumber, "+ page)", "+ page, {headers: {Authorization: 'Bearer "+token+"'}})", 1)))
	})
	live := u.run(0, "inspect", s.list, "--explain", "--snapshot", "shop.snapshot").keepsSecret(token).stdout.String()
	s.asked("")
	saved := u.run(0, "inspect", "shop.snapshot", "--explain").stdout.String()
	for _, phrase := range []string{"Why list 1", "it grew to", "Why this key", "Why this way on", "query.page went 1, 2, 3", "Why api mode"} {
		if !strings.Contains(live, phrase) || !strings.Contains(saved, phrase) {
			t.Errorf("%q is missing from one of these:\n%s\n%s", phrase, live, saved)
		}
	}
	if asked := s.asked(""); asked != nil {
		t.Errorf("inspecting the snapshot asked for %v", asked)
	}
}

func TestAListIsNotTakenForASideListByMistake(t *testing.T) {
	t.Parallel()
	t.Run("beside a block that changes with every load", func(t *testing.T) {
		t.Parallel()
		var loads atomic.Int32
		s, u := paged(t, func(_ int, _ []product, next string) string {
			events := strings.ReplaceAll(eventsTable(), "Tasting", fmt.Sprint("Tasting ", loads.Add(1)))
			return fmt.Sprintf("<p>%d products</p>", stock) + cardsOf(products(0, batchSize)) + next + events
		}), newUser(t)
		u.drain(3, u.write("shop.yaml", "url: "+s.list+"\ncard: article.product"), "--mode", "http").concludes("incomplete", "total")
	})
	t.Run("at another address of the profile", func(t *testing.T) {
		t.Parallel()
		s, u := paged(t, func(_ int, list []product, next string) string { return cardsOf(list) + next + eventsTable() }), newUser(t)
		s.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
			events, next := strings.ReplaceAll(eventsTable(), "/event/", "/event/1"), `<a href="?page=2">Next</a>`
			if number(r, "page") == 2 {
				events, next = strings.NewReplacer("/event/", "/event/2", "Tasting", "Dinner").Replace(eventsTable()), ""
			}
			write(w, "text/html", "<main>"+events+next+"</main>")
		})
		addresses := s.list + ", " + strings.TrimSuffix(s.list, "list") + "events"
		u.drain(0, u.write("events.yaml", "url: ["+addresses+"]\ncard: tr:has(td)"), "--mode", "http")
		if loaded := u.report().Loaded; loaded != 3*eventCount {
			t.Errorf("%d records were loaded", loaded)
		}
	})
}

func TestASnapshotHasNoCookieAndNoVariable(t *testing.T) {
	t.Parallel()
	const cookie, variable = "Zq81hhTTr5520aab", "northern-branch"
	s, u := newShop(t), newUser(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: cookie})
		write(w, "text/html", cardsOf(products(0, batchSize))+`<a href="/cart/`+cookie+`">Cart</a> for `+r.Header.Get("X-Shop"))
	})
	u.env = []string{"SHOP=" + variable}
	u.run(0, "inspect", u.write("shop.yaml", "url: "+s.list+"\nheaders: {X-Shop: '${SHOP} of ours'}"), "--snapshot", "shop.snapshot")
	if saved := u.read("shop.snapshot"); strings.Contains(saved, cookie) || strings.Contains(saved, variable) || !strings.Contains(saved, "of ours") {
		t.Errorf("the snapshot is:\n%s", saved)
	}
}

func TestATrackersCallsDoNotEndDiscoveryBeforeTheAPIOutnumbersThePage(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.serve("/seen", "application/json", "{}")
	s.serve("/list", "text/html", page(cardsOf(products(0, 2*batchSize)), `onScroll(async function* () {
		for (let page = 3; ; page++) {
			const {items, more} = await get('/pages?page=' + page);
			while (items.length) { await get('/seen'); yield items.splice(0, 4) }
			if (!more) return;
		}
	})`))
	newUser(t).drain(0, s.list).completes("api")
}
