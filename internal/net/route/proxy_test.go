package route

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

var proxySchemes = []string{"http", "https", "socks5", "socks5h"}

func TestParseProxy(t *testing.T) {
	for text, want := range map[string]string{
		" proxy.example:3128 ":            "http://proxy.example:3128",
		"ada:s3cret@proxy.example:3128":   "http://ada:s3cret@proxy.example:3128",
		"HTTPS://proxy.example/":          "https://proxy.example",
		"socks5h://ada:a%2Fb@[::1]:1080":  "socks5h://ada:a%2Fb@[::1]:1080",
		"socks5://ada:a@b@proxy.example":  "socks5://ada:a%40b@proxy.example",
		"":                                "",
		"ftp://ada:s3cret@proxy.example":  "",
		"ada:s3cret/x@proxy.example":      "",
		"ada:12#s3cret@proxy.example":     "",
		"ada:s3cret%@proxy.example":       "",
		"proxy.example:3128:ada:s3cret":   "",
		"ada:s3cret@proxy.example:700000": "",
	} {
		u, err := ParseProxy(text)
		switch {
		case want != "" && (err != nil || u.String() != want):
			t.Errorf("%q: got %v, %v", text, u, err)
		case want == "" && (hint.Of(err) == "" || strings.Contains(err.Error(), "s3cret")):
			t.Errorf("%q: got %v, %v", text, u, err)
		}
	}
}

// eachWay runs test for Go's requests and for Chrome's, to both kinds of site, through every kind of proxy.
// For Chrome's, fetch returns the forwarder's error in place of the dropped connection.
func eachWay(t *testing.T, test func(t *testing.T, scheme string, proxy *testProxy, fetch func(*Route, string) (string, error))) {
	for _, proxyScheme := range proxySchemes {
		for _, scheme := range []string{"http", "https"} {
			t.Run(scheme+" by "+proxyScheme, func(t *testing.T) {
				test(t, scheme, startProxy(t, proxyScheme), func(r *Route, address string) (string, error) {
					return get(r.Transport(), address)
				})
			})
			t.Run(scheme+" by forwarder and "+proxyScheme, func(t *testing.T) {
				test(t, scheme, startProxy(t, proxyScheme), func(r *Route, address string) (string, error) {
					f := forward(t, r)
					body, err := get(through(t, f), address)
					if err != nil {
						return "", f.Err()
					}
					return body, nil
				})
			})
		}
	}
}

func TestEverythingGoesThroughTheProxy(t *testing.T) {
	eachWay(t, func(t *testing.T, scheme string, proxy *testProxy, fetch func(*Route, string) (string, error)) {
		site := serve(t, scheme, echo)
		if body, err := fetch(newRoute(t, site.URL, proxy.url), site.URL+"/a%2Fb?c=|"); err != nil || body != "/a%2Fb?c=|" {
			t.Errorf("got %q, %v", body, err)
		}
		used := &proxy.tunnels
		if scheme == "http" && strings.HasPrefix(proxy.url.Scheme, "http") {
			used = &proxy.requests
		}
		if used.Load() != 1 {
			t.Errorf("the proxy saw %d tunnels and %d requests", proxy.tunnels.Load(), proxy.requests.Load())
		}
	})
}

func TestFailingProxyNeverLeadsToADirectRequest(t *testing.T) {
	eachWay(t, func(t *testing.T, scheme string, proxy *testProxy, fetch func(*Route, string) (string, error)) {
		site := serve(t, scheme, func(http.ResponseWriter, *http.Request) { t.Error("the site was reached") })
		wrongPassword, hangsUp := *proxy.url, *proxy.url
		wrongPassword.User = url.UserPassword("ada", "s3cret but wrong")
		hangsUp.Host = listen(t, func(bufferedConn) {})
		unreachable := url.URL{Scheme: proxy.url.Scheme, Host: "proxy.example"}
		for _, failing := range []url.URL{wrongPassword, hangsUp, unreachable} {
			_, err := fetch(newRoute(t, site.URL, &failing), site.URL)
			if cause.Of(err) != cause.Proxy || hint.Of(err) == "" || strings.Contains(err.Error(), "s3cret") {
				t.Errorf("%s: got %v", failing.Redacted(), err)
			}
		}
	})
}

func TestGuardHoldsBehindEveryProxy(t *testing.T) {
	eachWay(t, func(t *testing.T, scheme string, proxy *testProxy, fetch func(*Route, string) (string, error)) {
		inside := serve(t, scheme, func(http.ResponseWriter, *http.Request) { t.Error("the private site was reached") })
		if _, err := fetch(newRoute(t, "https://shop.example", proxy.url), inside.URL); cause.Of(err) != cause.Unsafe {
			t.Errorf("got %v", err)
		}
	})
}

func TestPathGoesOutAsWritten(t *testing.T) {
	const target = "/a|b/{c}%2f%7E/../d?e={f}"
	for _, proxy := range []*url.URL{nil, startProxy(t, "http").url} {
		for _, scheme := range []string{"http", "https"} {
			site := serve(t, scheme, echo)
			if body, err := get(newRoute(t, site.URL, proxy).Transport(), site.URL+target); err != nil || body != target {
				t.Errorf("%s by %v: got %q, %v", scheme, proxy, body, err)
			}
		}
	}
}

func TestTransportSpeaksHTTP2AndAsksForNoCompression(t *testing.T) {
	site := serve(t, "https", func(_ http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 || r.Header.Get("Accept-Encoding") != "" {
			t.Errorf("got %s with %v", r.Proto, r.Header)
		}
	})
	r := newRoute(t, site.URL, nil)
	if _, err := get(r.Transport(), site.URL); err != nil {
		t.Error(err)
	}
}
