package fetch

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// redirector sends /302?ADDRESS on to the address, with that status and a cookie. At any other path it tells what it got.
func redirector(w http.ResponseWriter, r *http.Request) {
	if status, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
		w.Header().Set("Location", r.URL.RawQuery)
		w.Header().Set("Set-Cookie", "set=1")
		w.WriteHeader(status)
		return
	}
	body, _ := io.ReadAll(r.Body)
	got := []string{r.Method, string(body)}
	for _, name := range []string{"Content-Type", "Authorization", "X-Token", "Cookie", "Accept"} {
		got = append(got, r.Header.Get(name))
	}
	_, _ = fmt.Fprint(w, strings.Join(strings.Fields(strings.Join(got, " ")), " "))
}

func TestRedirects(t *testing.T) {
	site, other := serve(t, redirector), serve(t, redirector)
	for path, want := range map[string]string{
		"/301?/end":              "GET auth token own=1; set=1 accept",
		"/302?end":               "GET auth token own=1; set=1 accept",
		"/303?" + site + "/end":  "GET auth token own=1; set=1 accept",
		"/307?/308?/end":         "POST body type auth token own=1; set=1 accept",
		"/302?" + other + "/end": "GET accept",
		"/302?" + other + "/307?" + site + "/end": "GET set=1 accept",
	} {
		response := do(t, bareClient(t), message.Request{Method: "POST", URL: site + path, Body: "body", Headers: map[string]string{
			"Content-Type": "type", "Authorization": "auth", "X-Token": "token", "Cookie": "own=1", "Accept": "accept",
		}})
		if string(response.Body) != want || response.URL != site+"/end" && response.URL != other+"/end" {
			t.Errorf("%s: got %q from %s, want %q", path, response.Body, response.URL, want)
		}
	}
}

func TestBodyIsNeitherLeakedNorDropped(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other origin was asked") })
	request := message.Request{Method: "POST", URL: serve(t, redirector) + "/308?" + other + "/end", Body: "page=2"}
	if _, err := bareClient(t).Do(t.Context(), request); cause.Of(err) != cause.Refused || !strings.Contains(err.Error(), other+"/end") {
		t.Errorf("got %v", err)
	}
}

func TestResolveKeepsThePathAsWritten(t *testing.T) {
	base, err := parseTarget("https://shop.example/a%2Fb|/c/d?e")
	if err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		"../100%/{x}?y=%zz#top": "https://shop.example/a%2Fb|/100%/{x}?y=%zz",
		"?page=2":               "https://shop.example/a%2Fb|/c/d?page=2",
		"//other.example/a b":   "https://other.example/a%20b",
		"HTTP://other.example?": "http://other.example?",
	} {
		if got, err := base.resolve(location); err != nil || got.address() != want {
			t.Errorf("%s: got %s, %v", location, got.address(), err)
		}
	}
}

func TestRedirectsAreLimited(t *testing.T) {
	site, c := serve(t, redirector), bareClient(t)
	get(t, c, site+strings.Repeat("/302?", maxRedirects)+"/end")
	_ = wantFailure(t, c, site+strings.Repeat("/302?", maxRedirects+1)+"/s3cret", cause.Server)
	_ = wantFailure(t, c, site+"/302?file:///s3cret", cause.Unsafe)
	_ = wantFailure(t, c, site+"/302?http://[s3cret", cause.Server)
	if response := do(t, c, message.Request{URL: site + "/302"}); response.Status != http.StatusFound {
		t.Errorf("a redirect to nowhere gave %d", response.Status)
	}
}

func TestEveryHopTakesATurn(t *testing.T) {
	const delay = 30 * time.Millisecond
	start := time.Now()
	get(t, newClient(t, Options{Delay: delay}), serve(t, redirector)+"/302?/302?/end")
	if took := time.Since(start); took < 2*delay {
		t.Errorf("three hops took %s", took)
	}
}

func TestPublicSiteCannotRedirectInside(t *testing.T) {
	inside := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the private site was reached") })
	// The proxy answers for the public site itself, so no packet leaves loopback.
	proxy, err := route.ParseProxy(serve(t, redirector))
	if err != nil {
		t.Fatal(err)
	}
	for _, ignoreRobots := range []bool{true, false} {
		c := newClient(t, Options{Route: route.New(&url.URL{Host: "203.0.113.7"}, proxy), IgnoreRobots: ignoreRobots})
		_ = wantFailure(t, c, "http://203.0.113.7/302?"+inside+"/?s3cret", cause.Unsafe)
	}
}
