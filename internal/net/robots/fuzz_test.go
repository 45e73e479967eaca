package robots_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/net/robots"
)

func FuzzParse(f *testing.F) {
	f.Add("\ufeffUser-agent: *\nDisallow: /a*b$\nAllow: /%61?x=%2F\nCrawl-delay: 1.5", "/a/b", "x=/")
	f.Add("User-agent: PageDrain/1\r\nUser-agent: owl\rDisallow: /ç # note\nSitemap: /s", "/ç", "")
	f.Fuzz(func(t *testing.T, text, path, query string) {
		address := &url.URL{Path: "/" + path, RawQuery: query}
		allows := func(text string) bool { return robots.Parse([]byte(text), "pagedrain").Allows(address) }
		rules := robots.Parse([]byte(text), "pagedrain")
		if rules.Delay < 0 || rules.Delay > 24*time.Hour || !rules.Allows(&url.URL{Path: "/robots.txt"}) {
			t.Fatalf("got %+v", rules)
		}
		allowed := rules.Allows(address)
		if allows(strings.ReplaceAll(text, "\n", " # note\r\n")) != allowed {
			t.Fatal("comments change the answer")
		}
		if allows("User-agent: owl\nDisallow: /\n"+strings.TrimPrefix(text, "\ufeff")) != allowed {
			t.Fatal("another agent's group changes the answer")
		}
		own := &url.URL{Path: address.Path}
		if rule := "User-agent: *\nDisallow: " + own.EscapedPath(); own.Path != "/robots.txt" &&
			!strings.HasSuffix(rule, "$") && robots.Parse([]byte(rule), "pagedrain").Allows(own) {
			t.Fatalf("%q allows its own path", rule)
		}
	})
}
