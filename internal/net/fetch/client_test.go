package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const userAgent = "pagedrain/1.0 (test)"

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// newClient fills in what options lack, for a list that starts on loopback.
func newClient(t *testing.T, options Options) *Client {
	if options.Route == nil {
		options.Route = route.New(&url.URL{Host: "127.0.0.1"}, nil)
	}
	t.Cleanup(options.Route.Close)
	if options.Pacer == nil {
		options.Pacer = pace.New(nil)
	}
	options.UserAgent = userAgent
	return New(options)
}

func bareClient(t *testing.T) *Client { return newClient(t, Options{IgnoreRobots: true}) }

func do(t *testing.T, c *Client, request message.Request) message.Response {
	t.Helper()
	response, err := c.Do(t.Context(), request)
	if err != nil {
		t.Error(err)
	}
	return response
}

func get(t *testing.T, c *Client, address string) string {
	t.Helper()
	return string(do(t, c, message.Request{URL: address}).Body)
}

// wantFailure also checks what every error promises: a hint, and no secret.
func wantFailure(t *testing.T, c *Client, address string, want cause.Cause) error {
	t.Helper()
	_, err := c.Do(t.Context(), message.Request{URL: address})
	if cause.Of(err) != want || hint.Of(err) == "" || strings.Contains(err.Error(), "s3cret") {
		t.Fatalf("got %v (%s), want the cause %s", err, cause.Of(err), want)
	}
	return err
}

// raw answers with bytes that need not be HTTP, and hangs up.
func raw(answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, answer)
		_ = conn.Close()
	}
}

func TestRequestGoesOutAsGiven(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusTeapot)
		_, _ = fmt.Fprintln(w, r.Method, r.RequestURI, string(body), r.Header)
	})
	request := message.Request{
		Method: "POST", URL: strings.Replace(site, "//", "//a:b@", 1) + "/a|b%2f/../é?q={x} y&&%zz#top", Body: "{}",
		Headers: map[string]string{"X-Token": "t", "Accept-Encoding": "dcb", "Content-Length": "9", ":path": "/"},
	}
	want := "POST /a|b%2f/../%C3%A9?q={x}%20y&&%zz {} map[Accept:[" + defaultAccept + "] Accept-Encoding:[gzip, br, zstd] " +
		"Authorization:[Basic YTpi] Content-Length:[2] User-Agent:[" + userAgent + "] X-Token:[t]]\n"
	if got := do(t, bareClient(t), request); got.Status != http.StatusTeapot || string(got.Body) != want || got.URL != request.URL {
		t.Errorf("got %d from %s: %s", got.Status, got.URL, got.Body)
	}
}

func TestFailuresKeepSecrets(t *testing.T) {
	for _, answer := range []string{
		"",
		"GET /?token=s3cret HTTP/1.1\r\n\r\n",
		"HTTP/1.1 s3cret\r\n\r\n",
		"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nSet-Cookie s3cret\r\n\r\n",
		"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf",
		"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n",
	} {
		site := strings.Replace(serve(t, raw(answer)), "//", "//ada:s3cret@", 1)
		t.Log(wantFailure(t, bareClient(t), site+"/?token=s3cret", cause.Network))
	}
}

func TestOnlyHTTPIsFetched(t *testing.T) {
	for _, address := range []string{"file:///s3cret", "javascript:s3cret", "/s3cret", "http://", "http://a:s3cret/"} {
		_ = wantFailure(t, bareClient(t), address, cause.Unsafe)
		if err := bareClient(t).Allow(t.Context(), address); cause.Of(err) != cause.Unsafe {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestUntrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if err := wantFailure(t, newClient(t, Options{}), server.URL, cause.Network); !strings.Contains(err.Error(), "certificate") {
		t.Error(err)
	}
}

func TestEndOfContextIsItsOwnError(t *testing.T) {
	for _, ignoreRobots := range []bool{true, false} {
		ctx, cancel := context.WithCancel(t.Context())
		site := serve(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
		if _, err := newClient(t, Options{IgnoreRobots: ignoreRobots}).Do(ctx, message.Request{URL: site}); err != context.Canceled {
			t.Errorf("got %v", err)
		}
	}
}

func TestRetryAfterCountsEvenIfTheBodyIsCut(t *testing.T) {
	site := serve(t, raw("HTTP/1.1 429 Slow down\r\nRetry-After: 3600\r\nContent-Length: 9\r\n\r\n"))
	c := bareClient(t)
	_ = wantFailure(t, c, site, cause.Network)
	if err := wantFailure(t, c.Fresh(), site, cause.RateLimit); !errors.Is(err, pace.ErrTooLong) {
		t.Error(err)
	}
}

func TestBrowserSharesThePace(t *testing.T) {
	c := bareClient(t)
	for _, address := range []string{"data:,", "https://SHOP.example/api"} {
		if err := c.Observe(t.Context(), message.Response{URL: address, Status: 429, Header: http.Header{"Retry-After": {"3600"}}}); err != nil {
			t.Error(err)
		}
	}
	if err := c.Wait(t.Context(), "https://shop.example:443/"); !errors.Is(err, pace.ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestResendTakesATurn(t *testing.T) {
	const delay = 50 * time.Millisecond
	var requests atomic.Int64
	var connections sync.Map
	var hasHungUp atomic.Bool
	// A request is sent again only if its connection was used before, and a busy client may not reuse the first one.
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if _, isReused := connections.LoadOrStore(r.RemoteAddr, true); isReused && !hasHungUp.Swap(true) {
			raw("")(w, r)
		}
	})
	c, start, gets := newClient(t, Options{IgnoreRobots: true, Delay: delay}), time.Now(), int64(0)
	for ; !hasHungUp.Load() && gets < 100; gets++ {
		get(t, c, site)
	}
	if took := time.Since(start); requests.Load() != gets+1 || took < time.Duration(gets)*delay {
		t.Errorf("%d calls made %d requests, which took %s", gets, requests.Load(), took)
	}
}

func BenchmarkDo(b *testing.B) {
	body := make([]byte, 50<<10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }))
	defer server.Close()
	c := New(Options{Route: route.New(&url.URL{Host: "127.0.0.1"}, nil), Pacer: pace.New(nil), UserAgent: userAgent})
	for b.Loop() {
		if _, err := c.Do(b.Context(), message.Request{URL: server.URL + "/api/items?page=2"}); err != nil {
			b.Fatal(err)
		}
	}
}
