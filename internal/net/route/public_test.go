package route

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
)

// The stand-in network sends no packet, so these addresses are only judged.
func TestPublicOnlyRefusesAPrivateStart(t *testing.T) {
	for name, proxy := range map[string]*url.URL{"direct": nil, "http proxy": parse("http://127.0.0.1:1"), "socks proxy": parse("socks5://127.0.0.1:1")} {
		for _, start := range []string{"http://10.0.0.1", "https://[fe80::1]", "http://localhost", "http://2130706433", "https://inside.example", "http://inside.example"} {
			r := New(parse(start), proxy)
			r.PublicOnly = true
			dialled := standIn(r, map[string][]string{"inside.example": {"192.168.0.1"}})
			if _, err := get(r.Transport(), start); cause.Of(err) != cause.Unsafe || len(*dialled) > 0 || r.Direct(t.Context()) {
				t.Errorf("%s, %s: got %v, and dialled %v", name, start, err, *dialled)
			}
		}
	}
}

func TestPublicOnlyDialsOnlyThePublicAddressesOfAName(t *testing.T) {
	r := New(parse("http://start.example"), nil)
	r.PublicOnly = true
	dialled := standIn(r, map[string][]string{"start.example": {"10.0.0.1 203.0.113.7", "10.0.0.1"}})
	_, _ = get(r.Transport(), "http://start.example")
	_, err := get(r.Transport(), "http://start.example")
	if cause.Of(err) != cause.Unsafe || !slices.Equal(*dialled, []string{"203.0.113.7:80"}) {
		t.Errorf("got %v, and dialled %v", err, *dialled)
	}
}

func TestPublicOnlyHoldsForChrome(t *testing.T) {
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer site.Close()
	r := New(parse(site.URL), nil)
	r.PublicOnly = true
	forwarder, err := r.Forward()
	if err != nil {
		t.Fatal(err)
	}
	defer forwarder.Close()
	proxy := parse(forwarder.Address)
	proxy.User = url.UserPassword(forwarder.User, forwarder.Password)
	_, err = get(&http.Transport{Proxy: http.ProxyURL(proxy)}, site.URL)
	if err == nil || cause.Of(forwarder.Err()) != cause.Unsafe || requests.Load() > 0 {
		t.Errorf("got %v and %v, and the site %d requests", err, forwarder.Err(), requests.Load())
	}
}
