package demo

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// openShop returns a function that sends the shop a request, and checks the answer's status.
func openShop(t *testing.T) func(method, path, body string, status int) string {
	shop, err := Serve("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(shop.Close)
	return func(method, path, body string, status int) string {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, strings.TrimSuffix(shop.Address, "/catalog")+path, strings.NewReader(body))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(response.Body)
		if response.StatusCode != status {
			t.Errorf("%s %s answers %s, want %d", method, path, response.Status, status)
		}
		return string(text)
	}
}

func TestASaleLastsADay(t *testing.T) {
	ask := openShop(t)
	for _, price := range []string{"£4.50", "£3.60", "£4.50"} {
		if page := ask("GET", "/products/10007", "", 200); !strings.Contains(page, price) {
			t.Errorf("the price is not %s:\n%s", price, page)
		}
		ask("POST", "/next-day", "", 200)
	}
	for _, id := range []string{"10006", "10008", "17207", "-1", "tray"} {
		ask("GET", "/products/"+id, "", 404)
	}
}

func TestTheInboxKeepsTheLatestAlertsAsText(t *testing.T) {
	ask := openShop(t)
	for _, body := range []string{"", "{}", "text", `{"text": "` + strings.Repeat("a", maxAlertBytes) + `"}`} {
		ask("POST", "/alerts", body, 400)
	}
	for n := range maxAlerts + 1 {
		ask("POST", "/alerts", fmt.Sprintf(`{"text": "alert %d\n\u001b[2J"}`, n), 200)
	}
	if got := ask("GET", "/alerts", "", 200); !strings.HasPrefix(got, "alert 1\n\ufffd[2J\n\nalert 2\n") {
		t.Errorf("got %q", got)
	}
}
