package capture_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/netcapture"
)

func all(netcapture.Call) bool { return true }

// feed returns a call for each query. Each answer has three records, and names the query that follows.
func feed(queries ...string) (calls []netcapture.Call) {
	for i, query := range queries {
		_, next, _ := strings.Cut(append(queries, "=c9f1e2d3b4a5f6e7d8")[i+1], "=")
		calls = append(calls, netcapture.Call{
			Number: i + 1, Kind: netcapture.XHR, Method: "GET", URL: "https://shop.example/api?" + query, Status: 200,
			RequestHeader: http.Header{"Referer": {"https://shop.example/catalog"}}, Header: http.Header{},
			Body: fmt.Appendf(nil, `{"items":[{"id":"a%[1]d"},{"id":"b%[1]d"},{"id":"c%[1]d"}],"nextToken":%q}`, i, next),
		})
	}
	for i := range calls {
		if !strings.Contains(queries[len(queries)-1], "token") {
			calls[i].Body = append(calls[i].Body[:bytes.Index(calls[i].Body, []byte(`,"next`))], '}')
		}
	}
	return calls
}

func TestAnalyseSaysWhenTheStartIsAGuess(t *testing.T) {
	for _, c := range []struct {
		queries, first string
		gap            bool
	}{
		{"page=1 page=2 page=3", "?page=1", false},
		{"page=3 page=4 page=5", "?page=1", true},
		{"from=6 from=9 from=12", "?from=0", true},
		{"from=4 from=7 from=10", "?from=1", true},
		{"n token=kq81zmw7x token=p0c4hh2ry", "/api", false},
		{"token=u7dn3ka9e token=kq81zmw7x token=p0c4hh2ry", "/api", true},
		{"page=1", "?page=1", true},
	} {
		got := capture.Analyse(feed(strings.Fields(c.queries)...), all)
		if got.Recipe == nil {
			t.Fatalf("%s: %s", c.queries, got.Why)
		}
		first, err := got.Recipe.Ask(recipe.Position{}, got.Session)
		if err != nil || !strings.HasSuffix(first.URL, c.first) || (got.Gap != "") != c.gap || got.Proved || got.Address != "https://shop.example/catalog" {
			t.Errorf("%s: starts at %s (%v), gap %q, proved %t, page %s", c.queries, first.URL, err, got.Gap, got.Proved, got.Address)
		}
	}
}

func TestAnalyseOffersNoCallThatWrites(t *testing.T) {
	calls := feed("page=1", "page=2")
	calls[0].Method, calls[1].Method = "DELETE", "DELETE"
	if got := capture.Analyse(calls, all); got.Recipe != nil || !strings.Contains(got.Why, "may change something") {
		t.Errorf("got %+v", got)
	}
}

func TestRedactTakesOutSecretsAndKeepsThePaging(t *testing.T) {
	calls := feed("n", "token=a1b2c3d4e5f6a7b8c9", "token=f0e1d2c3b4a5968778")
	for _, call := range calls {
		call.RequestHeader.Set("Authorization", "Bearer s3cr3t-bearer-value")
		call.RequestHeader.Set("Cookie", "sid=s3cr3t-cookie; s=s3cr3")
	}
	calls = append(calls, netcapture.Call{
		Number: 4, Kind: netcapture.XHR, Method: "POST", URL: "https://me:s3cr3t@shop.example/login?api_key=s3cr3", Status: 200,
		RequestHeader: http.Header{}, RequestBody: []byte(`{"user":"me","password":"s3cr3 t!"}`),
		Header: http.Header{"Set-Cookie": {"fresh=s3cr3t-fresh; Path=/"}},
		Body:   []byte(`{"echo":"s3cr3t-bearer-value","also":"s3cr3t-fresh","session_id":12345678}`),
	})
	c := capture.Analyse(calls, all)
	c.Redact(true)
	var file bytes.Buffer
	if err := netcapture.WriteHAR(&file, c.Calls); err != nil {
		t.Fatal(err)
	}
	if text := fmt.Sprint(file.String(), c.Recipe, c.Session, c.Evidence); strings.Contains(text, "s3cr3") || strings.Contains(text, "12345678") {
		t.Errorf("a secret is left in %s", text)
	}
	if !json.Valid(c.Calls[3].Body) {
		t.Errorf("no longer JSON: %s", c.Calls[3].Body)
	}
	if again := capture.Analyse(c.Calls, all); again.Recipe == nil || again.Recipe.Describe() != "query.token comes from $.nextToken" {
		t.Errorf("the redacted calls no longer show their paging: %+v", again)
	}
}

func TestFoldGroupsCallsAndCountsNoise(t *testing.T) {
	calls := append(feed("page=1", "page=2"),
		netcapture.Call{Number: 3, Kind: netcapture.XHR, URL: "https://stats.example/hit", Status: 200, Body: []byte(`{"ok":true}`)},
		netcapture.Call{Number: 4, Kind: netcapture.XHR, URL: "https://stats.example/hit", Status: 500},
		netcapture.Call{Number: 5, Kind: netcapture.Other, URL: "https://shop.example/logo.png", Status: 200})
	rows, noise := capture.Analyse(calls, all).Fold(calls)
	if len(rows) != 2 || rows[0].Count != 2 || !rows[0].Feeds || rows[1].Status != 500 || noise != (capture.Noise{Assets: 1, Beacons: 1}) {
		t.Errorf("got %+v, %+v", rows, noise)
	}
}

func TestAnalyseNamesTheListsThatItPassedOver(t *testing.T) {
	calls := feed("page=1", "page=2", "page=3")
	for _, call := range feed("page=1", "page=2") {
		call.Number, call.URL = call.Number+3, strings.Replace(call.URL, "api", "promoted", 1)
		calls = append(calls, call)
	}
	countries := `[{"code":"XX"}`
	for n := range 50 {
		countries += fmt.Sprintf(`,{"code":"C%d"}`, n)
	}
	calls = append(calls, netcapture.Call{Number: 6, Kind: netcapture.XHR, Method: "GET", URL: "https://shop.example/countries", Status: 200, Body: []byte(countries + "]")})
	if got := capture.Analyse(calls, all).Rivals; len(got) != 1 || got[0] != "https://shop.example/promoted" {
		t.Errorf("got %q", got)
	}
	got := capture.Analyse(calls, func(call netcapture.Call) bool { return strings.Contains(call.URL, "promoted") })
	if !strings.Contains(got.Recipe.URL, "promoted") || len(got.Rivals) > 0 {
		t.Errorf("got %s beside %q", got.Recipe.URL, got.Rivals)
	}
}

func TestAnalyseStartsAChainAtItsFirstPage(t *testing.T) {
	var calls []netcapture.Call
	for i, path := range []string{"/books", "/books/page-2.html", "/books/page-3.html"} {
		page := "<html><body><main>"
		for n := 10 * i; n < 10*i+10; n++ {
			page += fmt.Sprintf(`<article class="book"><h3><a href="/b/%[1]d">The history of volume %[1]d</a></h3><p>£1%[1]d.50</p></article>`, n)
		}
		calls = append(calls, netcapture.Call{
			Number: i + 1, Kind: netcapture.Document, Method: "GET", URL: "https://shop.example" + path, Status: 200,
			Body: fmt.Appendf([]byte(page), `</main><a rel="next" href="/books/page-%d.html">Next</a>`, i+2),
		})
	}
	if got := capture.Analyse(calls, all); got.Recipe == nil || !got.Recipe.FollowsLinks() || got.Recipe.URL != calls[0].URL || got.Gap != "" {
		t.Errorf("got %+v: %s%s", got.Recipe, got.Why, got.Gap)
	}
}
