package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func TestWithoutATokenOnlyThisMachineIsServed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(2, "serve").says("no folder")
	u.addSite("shop", "url: "+newShop(t).list)
	u.run(2, "serve", "--listen", ":0").says("without a token")
	u.run(2, "serve", "--listen", "0.0.0.0:0", "--token", " ").says("without a token")
	d := u.serve("--db", ":memory:")
	u.run(1, "serve", "--listen", strings.TrimPrefix(d.url, "http://")).says("another port")
	u.run(0, "health", "--listen", strings.TrimPrefix(d.url, "http://"))
	d.ask(200, "GET /", "Host: localhost:8473")
	d.ask(403, "GET /api/v1/sites", "Host: rebound.example")
	d.ask(403, "POST /api/v1/sites/shop/runs", "Origin: https://other.example")
	d.ask(403, "POST /sites/shop/runs", "Sec-Fetch-Site: same-site")
	d.has(d.api("/sites/shop/runs"), "#", "0")
	d.stop()
	u.run(1, "health", "--listen", strings.TrimPrefix(d.url, "http://"))
}

func TestATokenGuardsAllButHealth(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.addSite("shop", "url: "+newShop(t).list)
	d := u.serve("--token", "open-sesame")
	d.ask(200, "GET /api/v1/sites", "Host: pagedrain.example")
	for _, wrong := range []string{"Authorization: ", "Authorization: Bearer open", "Authorization: Basic open-sesame"} {
		d.ask(200, "GET /healthz", wrong)
		for _, request := range []string{"GET /metrics", "GET /", "GET /sites/shop", "GET /api/v1/sites/shop/export", "POST /api/v1/sites/shop/runs", "GET /api/v1/none"} {
			d.ask(401, request, wrong, "Cookie: pagedrain_session=99999999999.00")
		}
	}
	for next, want := range map[string]string{"/sites/shop": "/sites/shop", "//other.example": "/", "/sites/../%5Cother.example": "/"} {
		r, _ := http.NewRequest(http.MethodPost, d.url+"/login", strings.NewReader("token=open-sesame&next="+next))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := http.DefaultTransport.RoundTrip(r)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.Header.Get("Location") != want || strings.Contains(response.Header.Get("Set-Cookie"), "sesame") {
			t.Errorf("a login for %s got %v", next, response.Header)
		}
	}
}

func TestNoRouteShowsASecretOfAProfile(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.env = []string{"BASE=" + s.url, "PASS=hush+of/the variable", "FEED=" + s.url + "/hushZk3x99xq7LmW2pT/list"}
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 3 {
			w.Header().Set("Content-Type", "text/html")
			http.Error(w, "<script>alert(1)</script> not with "+r.Header.Get("X-Key"), http.StatusTeapot)
		}
		return number(r, "page") == 3
	})
	u.addSite("shop", "url: ${BASE}/list?api_key=hush-of-the-address&u=${PASS}\nheaders: {X-Key: hush-of-the-header}\n"+
		"notify: [{url: '"+newWebhook(t, 0).url+"-hush'}]")
	u.addSite("bad", "url: ${BASE}\nproxy: ftp://me:hush-of-the-proxy@127.0.0.1\nnotify: [{url: 'htps://127.0.0.1/hush'}]\nheaders: {A: b, X-Key:hush-of-a-slip}")
	d := u.serve("--mode", "http")
	d.has(d.runs("shop"), "lists.0.url", s.list+"?api_key=REDACTED&u=${PASS}")
	u.addSite("shop", "url: ${FEED}") // which no longer tells what was secret
	d.until("/sites/shop", "urls.0", s.url+"/REDACTED/list")
	for _, path := range []string{"/", "/metrics", "/sites/shop", "/sites/bad", "/runs/1", "/api/v1/sites", "/api/v1/sites/shop/runs", "/api/v1/sites/shop/records",
		"/api/v1/sites/shop/export", "/api/v1/runs/1/files/calls.json", "/api/v1/runs/1/files/answer.txt"} {
		got := d.ask(200, "GET "+path)
		if at := strings.Index(got.text, "hush"); at >= 0 {
			t.Errorf("%s shows %.80s", path, got.text[max(at-40, 0):])
		}
		if strings.Contains(path, "/files/") && !strings.HasPrefix(got.header.Get("Content-Disposition"), "attachment") ||
			!strings.HasPrefix(got.header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s comes with %v", path, got.header)
		}
	}
	if d.stop(); strings.Contains(d.stderr.String(), "hush") {
		t.Error("the log has a secret")
	}
}
