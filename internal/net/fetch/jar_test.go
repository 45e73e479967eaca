package fetch

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestJar(t *testing.T) {
	const from = "https://www.shop.co.uk/list"
	for name, test := range map[string]struct{ set, to, own, want string }{
		"own is verbatim":  {"", from, `a={"b": 1};c="d e" ;;`, `a={"b": 1};c="d e" ;;`},
		"replaced":         {`b={"x": [1, 2]}; Path=/`, from, `a="1";b=old; c=3`, `a="1";b={"x": [1, 2]}; c=3`},
		"appended":         {"b=\"é 2\"\nc=", from, "a=1", `a=1; b="é 2"; c=`},
		"newest wins":      {"a=1\na=2", from, "", "a=2"},
		"deleted":          {"a=; Max-Age=0\nb=1\nb=; Expires=Thu, 01 Jan 1970 00:00:00 GMT", from, "a=1; c=3", "c=3"},
		"nameless":         {"=1\nloose", from, "", ""},
		"another path":     {"a=2; Path=/admin", from, "a=1", "a=1"},
		"secure":           {"a=1; Secure\nb=2", "http://www.shop.co.uk/", "", "b=2"},
		"a sibling host":   {"a=1\nb=2; Domain=shop.co.uk", "https://api.shop.co.uk/", "", "b=2"},
		"a public suffix":  {"a=1; Domain=co.uk", "https://other.co.uk/", "", ""},
		"another port":     {"a=1", "https://www.shop.co.uk:8443/", "", ""},
		"the default port": {"a=1", "https://www.shop.co.uk:443/", "", "a=1"},
	} {
		var j jar
		source, _ := parseTarget(from)
		to, _ := parseTarget(test.to)
		j.store(source, http.Header{"Set-Cookie": strings.Split(test.set, "\n")})
		if got := j.header(to, test.own); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestFreshHasNoCookies(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", `session={"id": 1}`)
		_, _ = io.WriteString(w, r.Header.Get("Cookie"))
	})
	c := newClient(t, Options{})
	if first, second, fresh := get(t, c, site), get(t, c, site), get(t, c.Fresh(), site); first != "" || second != `session={"id": 1}` || fresh != "" {
		t.Errorf("sent %q, then %q, and afresh %q", first, second, fresh)
	}
}

func TestALoginsCookiesGoWhereABrowserWouldSendThem(t *testing.T) {
	jar := loginJar([]*http.Cookie{
		{Name: "host", Value: "1", Domain: "shop.test", Path: "/"}, {Name: "all", Value: "2", Domain: ".shop.test", Path: "/"},
		{Name: "safe", Value: "3", Domain: "shop.test", Path: "/my", Secure: true}, {Name: "old", Value: "4", Domain: "shop.test", Path: "/", Expires: time.Unix(1, 0)},
	})
	for address, want := range map[string]string{
		"https://shop.test/my/list": "host=new; safe=3; all=2", "http://shop.test/my/list": "host=new; all=2",
		"https://api.shop.test/": "host=new; all=2", "https://other.test/": "host=new",
	} {
		to, _ := url.Parse(address)
		if got := withLogin("host=new", jar.Cookies(to)); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}
