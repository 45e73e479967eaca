package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
)

func TestThePagesWorkBehindATLSProxy(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.addSite("shop", s.typedProfile())
	d := u.serve("--edit", "--token", "open-sesame")
	target, _ := url.Parse(d.url)
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.SetXForwarded()
		r.Out.Host = r.In.Host
	}})
	t.Cleanup(proxy.Close)
	// It has the proxy's host and another port, so Chrome sends the cookie along and only the origin can tell.
	foreign := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		write(w, "text/html", `<form method="post" action="`+proxy.URL+`/sites/shop/runs"><button>Win a prize</button></form>`)
	}))
	t.Cleanup(foreign.Close)

	r := newReader(t, proxy.URL+"/sites/shop/yaml")
	r.does(browser.Fill, "#token", d.token)
	r.does(browser.Press, "Enter")
	r.does(browser.Fill, "textarea", s.typedProfile("# through the proxy"))
	r.activates("Save")
	r.sees("h1", "shop")
	if saved := u.read("profiles/shop.yaml"); !strings.Contains(saved, "# through the proxy") {
		t.Errorf("the profile is %s", saved)
	}
	var origin string
	if r.evaluates("location.origin", &origin); origin != proxy.URL {
		t.Errorf("the form has led to %s", origin)
	}
	var jar struct {
		Cookies []struct {
			Secure   bool `json:"secure"`
			HTTPOnly bool `json:"httpOnly"`
		} `json:"cookies"`
	}
	if err := r.tries("Network.getCookies", object{}, &jar); err != nil || len(jar.Cookies) != 1 || !jar.Cookies[0].Secure || !jar.Cookies[0].HTTPOnly {
		t.Errorf("the cookies are %+v (%v)", jar.Cookies, err)
	}

	r.opens(foreign.URL)
	r.activates("Win a prize")
	r.sees("main", "site's page cannot make this request")
	d.has(d.api("/sites/shop/runs"), "#", "0")
}
