package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// twoLists serves a page with two lists, neither of which stands out, and returns its address.
func twoLists(t *testing.T) string {
	var kettles, courses string
	for i := range 12 {
		kettles += fmt.Sprintf(`<div class="kettle"><h3><a href="/kettle/%d">A fine kettle, model %[1]d</a></h3><p class="price">£%[1]d.50</p></div>`, i+1)
		courses += fmt.Sprintf(`<li class="course"><h4><a href="/course/%d">A tea course, part %[1]d</a></h4> <span class="fee">£%[1]d.00</span></li>`, i+1)
	}
	page := "<!doctype html><title>Kitchen</title><main><div>" + kettles + "</div><ul>" + courses + "</ul></main>"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, page) }))
	t.Cleanup(server.Close)
	return server.URL + "/list"
}

func TestADoubtIsShownWhereverItsRunIs(t *testing.T) {
	t.Parallel()
	u, address := newUser(t), twoLists(t)
	shows := func(where, text, want string) {
		t.Helper()
		if !strings.Contains(text, want) {
			t.Errorf("%s does not show %q:\n%s", where, want, text)
		}
	}
	u.addSite("shop", "url: "+address)
	u.write("shop.yaml", "url: "+address)
	for range 2 { // the second run uses the stored plan
		u.drain(0, "shop.yaml", "--mode", "http").concludes("complete", "").says("doubt (rival)", "--list 2")
	}
	u.run(0, "reprocess", "shop.yaml").says("doubt (rival)")
	shows("status", u.run(0, "status").stdout.String(), "rival")
	shows("status shop", u.run(0, "status", "shop").stdout.String(), "doubt (rival)")

	d := u.serve("--mode", "http")
	shows("the overview", d.ask(200, "GET /").text, "Doubt (rival)")
	shows("the site's page", d.ask(200, "GET /sites/shop").text, "Doubt (rival)")
	shows("the run's page", d.ask(200, "GET /runs/2").text, "Doubt (rival)")

	u.drain(0, u.write("shop.yaml", "url: "+address+"\ncard: div.kettle"), "--mode", "http")
	for _, text := range []string{u.run(0, "status").stdout.String(), d.ask(200, "GET /").text, d.ask(200, "GET /sites/shop").text} {
		if strings.Contains(text, "rival") {
			t.Errorf("the doubt is still shown after the profile has settled it:\n%s", text)
		}
	}
}
