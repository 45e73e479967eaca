package e2e

import (
	"net/http"
	"strings"
	"testing"
)

// logIn posts the login form, and returns the session's cookie as a header.
func (d *daemon) logIn() string {
	d.Helper()
	r, _ := http.NewRequest(http.MethodPost, d.url+"/login", strings.NewReader("token="+d.token))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		d.Fatal(err)
	}
	_ = response.Body.Close()
	cookie, _, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return "Cookie: " + cookie
}

func TestLoggingOutEndsASessionEverywhere(t *testing.T) {
	t.Parallel()
	const noToken = "Authorization: "
	u := newUser(t)
	u.addSite("shop", "url: "+newShop(t).list)
	d, other := u.serve("--token", "open-sesame"), u.serve("--token", "open-sesame")
	ended, kept := d.logIn(), d.logIn()
	other.ask(200, "GET /", noToken, ended)
	d.ask(303, "POST /logout", noToken, ended)
	other.ask(401, "GET /", noToken, ended)
	other.stop()
	d.stop()

	d = u.serve("--token", "open-sesame")
	d.ask(401, "GET /", noToken, ended)
	d.ask(200, "GET /", noToken, kept)
	d.ask(303, "GET /login", noToken, kept)
	d.ask(200, "GET /login", noToken, ended)
	d.has(d.ask(401, "GET /api/v1/sites/shop/export", noToken, ended), "title", "Unauthorized")
	if form := d.ask(401, "POST /sites/shop/runs", noToken, ended, "Referer: "+d.url+"/sites/shop"); !strings.Contains(form.text, `value="/sites/shop"`) {
		t.Errorf("the login does not lead back to the form's page:\n%s", form.text)
	}
	d.stop()

	u.serve("--token", "another").ask(401, "GET /", noToken, kept)
}
