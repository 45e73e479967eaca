package notify

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestATestAlertIsMarkedInEveryFormat(t *testing.T) {
	bodies := make(chan []byte, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
	}))
	defer receiver.Close()
	for path, textKey := range map[string]string{"/plain": "text", "/services/T1/B1/x": "text", "/api/webhooks/1/x": "content"} {
		if err := SendTest(t.Context(), "teas", profile.Webhook{URL: receiver.URL + path}); err != nil {
			t.Fatal(err)
		}
		body := gjson.ParseBytes(<-bodies)
		isMarked := strings.HasPrefix(body.Get(textKey).Str, "teas: this is a test alert")
		if hasEvent := body.Get("events").Raw == `["test"]`; !isMarked || hasEvent != (path == "/plain") {
			t.Errorf("%s got %s", path, body)
		}
	}
}

func TestAFailedTestAlertSaysWhyAndQuotesNothing(t *testing.T) {
	answers := func(response string) string {
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(connection, response)
			_ = connection.Close()
		}))
		t.Cleanup(receiver.Close)
		return receiver.URL
	}
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	addresses := map[string]string{
		"404 Not Found; check":  answers("HTTP/1.1 404 secret\r\n\r\nsecret"),
		"another format":        answers("HTTP/1.1 400 secret\r\n\r\nsecret"),
		"follow no redirect":    answers("HTTP/1.1 302 secret\r\nLocation: /secret\r\n\r\n"),
		"try again later":       answers("HTTP/1.1 503 secret\r\n\r\n"),
		"gave no proper answer": answers("secret\r\n"),
		"is not trusted":        untrusted.URL,
	}
	for want, address := range addresses {
		err := SendTest(t.Context(), "teas", profile.Webhook{URL: address + "/secret"})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
