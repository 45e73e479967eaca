package e2e

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func (d *daemon) puts(status int, site, profile string, headers ...string) answer {
	d.Helper()
	return d.submit(status, "PUT /api/v1/sites/"+site, profile, headers...)
}

func TestEditingThroughTheAPI(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	d := u.serve("--edit") // there is no folder yet
	text := "# our shop\n" + s.typedProfile()
	curl := exec.CommandContext(t.Context(), "curl", "-sS", "--noproxy", "*", "-w", "%{http_code}", "-X", "PUT", "--data-binary", "@"+u.write("shop.yaml", text), d.url+"/api/v1/sites/shop")
	curl.Dir = u.folder
	if said, err := curl.CombinedOutput(); !strings.HasSuffix(string(said), "201") {
		t.Fatalf("curl said %s (%v)", said, err)
	}
	d.has(d.runs("shop"), "[verdict,loaded]", `["complete",67]`)
	read := d.api("/sites/shop/profile")
	if read.text != text || u.read("profiles/shop.yaml") != text {
		t.Errorf("the profile is %q", read.text)
	}

	d.has(d.puts(422, "shop", "url: "+s.list+"\ndelay: 2\n\nmoed: http"), "mistakes.#.[line,column]", "[[2,8],[4,1]]")
	d.puts(422, "..%2Fshop", text)
	d.puts(409, "Shop", text)
	d.puts(412, "shop", text, "If-None-Match: *")
	d.puts(412, "other", text, "If-Match: *")
	d.puts(403, "shop", text, "Origin: http://127.0.0.1:1")
	d.ask(403, "DELETE /api/v1/sites/shop", "Sec-Fetch-Site: same-site")
	d.puts(201, "large", text+strings.Repeat("# a long profile\n", 5000), "If-None-Match: *")

	u.addSite("shop", text+"delay: 2\n") // by hand, and with a mistake
	d.puts(412, "shop", text, "If-Match: "+read.header.Get("ETag"))
	d.ask(412, "DELETE /api/v1/sites/shop", "If-Match: "+read.header.Get("ETag"))
	eventually(t, "the mistake shows", func() bool { return d.api("/sites/shop").Get("problem").Exists() })
	mended := d.puts(200, "shop", text+"delay: 0s\n", "If-Match: "+d.api("/sites/shop/profile").header.Get("ETag"))
	d.has(mended, "[problem,runnable]", "[true]")

	await := s.stallAt(t, 3)
	id := d.request("shop")
	await()
	d.ask(204, "DELETE /api/v1/sites/shop", "If-Match: "+mended.header.Get("ETag"))
	d.ask(404, "GET /api/v1/sites/shop")
	d.ask(404, "DELETE /api/v1/sites/shop")
	d.has(d.puts(201, "shop", text), "[records,open_run]", "[67]")
	d.has(d.done(id), "[verdict,cause]", `["failed","cancelled"]`)
	d.stop()

	d = u.serve()
	d.ask(403, "GET /api/v1/sites/shop/profile")
	d.ask(403, "DELETE /api/v1/sites/shop")
	d.has(d.puts(403, "shop", text), "detail", "profiles cannot be changed from here; start serve with --edit")
}

func TestEditingLeavesSecretsWhereTheyAre(t *testing.T) {
	t.Parallel()
	s, other, u := serverRendered(t), serverRendered(t), newUser(t)
	const key = "k3y-0f-the-sh0p"
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		isGuest := r.URL.Path == "/list" && (r.Header.Get("X-Key") != key || r.Header.Get("Cookie") != "member=yes")
		if isGuest {
			w.WriteHeader(http.StatusForbidden)
		}
		return isGuest
	})
	u.env = []string{"SHOP_KEY=" + key}
	u.write("login.json", `[{"name": "member", "value": "yes", "domain": "127.0.0.1"}]`)
	const secrets = "headers: {X-Key: '${SHOP_KEY}'}\nauth: ../login.json"
	u.addSite("shop", s.typedProfile(secrets))
	d := u.serve("--edit")
	for _, refused := range []string{
		other.typedProfile(secrets),
		s.typedProfile(secrets, "proxy: "+strings.TrimSuffix(other.list, "/list")),
		s.typedProfile(secrets, "notify: [{url: '"+other.list+"?${SHOP_KEY}'}]"),
		s.typedProfile(secrets, "output: login.json"),
		s.typedProfile(secrets, "output: ../shop.csv"),
	} {
		if said := d.puts(422, "shop", refused).text; strings.Contains(said, key) {
			t.Errorf("the refusal has the key: %s", said)
		}
	}
	d.puts(422, "copy", s.typedProfile(secrets))
	ordinary := s.typedProfile(secrets, "schedule: '@yearly'", "notify: [{url: '"+newWebhook(t, 0).url+"'}]")
	if u.db == "" {
		ordinary += "\noutput: exports/shop.csv"
	} else {
		d.puts(422, "shop", ordinary+"\noutput: exports/shop.csv")
	}
	d.puts(200, "shop", ordinary)
	d.has(d.runs("shop"), "[verdict,loaded]", `["complete",67]`)
	if u.db == "" && strings.Count(u.read("exports/shop.csv"), "\n") != 68 {
		t.Errorf("the output is %s", u.read("exports/shop.csv"))
	}
	d.stop()

	u.env = append(u.env, "PAGEDRAIN_AUTH=login.json")
	d = u.serve("--edit")
	d.puts(422, "other", other.typedProfile())
	d.puts(200, "shop", ordinary+"\npaused: true")
	if asked := other.asked("/"); len(asked) > 0 {
		t.Errorf("the other site was asked for %s", asked)
	}
}

func TestEditingPausesASchedule(t *testing.T) {
	t.Parallel()
	s, u, hook := serverRendered(t), newUser(t), newWebhook(t, 0)
	yearly := s.typedProfile("schedule: '@yearly'", "notify: [{url: '"+hook.url+"'}]")
	slots := func() string { return u.query(`SELECT count(*) FROM schedules WHERE site = 'shop'`) }
	u.addSite("shop", yearly)
	d := u.serve("--edit")
	eventually(t, "the site is scheduled", func() bool { return slots() == "1" })
	d.stop()
	u.addSite("shop", yearly+"\npaused: true")
	u.query(`UPDATE schedules SET due_at = 1577804400000 RETURNING site`) // years pass
	d = u.serve("--edit")
	d.has(d.api("/sites/shop"), "[paused,schedule,next_run]", `[true,"@yearly"]`)
	eventually(t, "the site is no longer due", func() bool { return slots() == "0" })
	d.has(d.runs("shop"), "[id,verdict,due]", `[1,"complete"]`)
	if resumed := d.puts(200, "shop", yearly); resumed.Get("paused").Bool() || resumed.Get("next_run").Time().Before(time.Now()) {
		t.Errorf("the resumed site is %s", resumed.text)
	}
	eventually(t, "the site is scheduled again", func() bool { return slots() == "1" })
	d.has(d.api("/sites/shop/runs"), "#", "1")
	if heard := hook.all(); len(heard.Array()) > 0 {
		t.Errorf("the webhook heard %s", heard)
	}
}
