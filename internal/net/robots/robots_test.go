package robots_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/net/robots"
)

func allows(t interface{ Fatal(...any) }, text, agent, path string) bool {
	u, err := url.Parse("http://shop.test" + path)
	if err != nil {
		t.Fatal(err)
	}
	return robots.Parse([]byte(text), agent).Allows(u)
}

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		name, rules, path string
		want              bool
	}{
		{"prefix", "Disallow: /cart", "/carts/7", false},
		{"not from the start", "Disallow: /cart", "/my/cart", true},
		{"case counts", "Disallow: /cart", "/Cart", true},
		{"empty rule", "Disallow:", "/", true},
		{"empty path", "Disallow: /", "", false},
		{"query", "Disallow: /*?sort=", "/hats?sort=price", false},
		{"empty query", "Disallow: /*?", "/hats?", false},
		{"fragment", "Disallow: /hats$", "/hats#top", false},
		{"anchored", "Disallow: /*.pdf$", "/a.pdf/b.pdf", false},
		{"past the anchor", "Disallow: /*.pdf$", "/a.pdf?x", true},
		{"pieces do not overlap", "Disallow: /ab*ba$", "/aba", true},
		{"dollar inside", "Disallow: /a$b", "/a$b", false},
		{"escaped star", "Disallow: /a%2A", "/a*", false},
		{"escaped star is no wildcard", "Disallow: /a%2A", "/ab", true},
		{"longer wins", "Allow: /shop/hats\nDisallow: /shop", "/shop/hats/1", true},
		{"allow wins a tie", "Allow: /shop\nDisallow: /shop", "/shop", true},
		{"escapes add no length", "Disallow: /%73hop\nAllow: /shop", "/shop", true},
		{"raw rule, escaped path", "Disallow: /çay", "/%c3%a7ay", false},
		{"escaped rule, raw query", "Disallow: /*?q=%C3%A7", "/?q=çay", false},
		{"brackets", "Disallow: /*size[", "/?size%5B%5D=9", false},
		{"escaped slash", "Disallow: /a/b", "/a%2Fb", true},
		{"address in a rule's query", "Disallow: /go?to=https://a.example", "/go?to=https%3A%2F%2Fa.example", false},
		{"address in the query", "Disallow: /*?*to=https%3A%2F%2Fa.example", "/go?to=https://a.example", false},
		{"escaped slash before a query", "Disallow: /a/b?", "/a%2Fb?c", true},
		{"rule for a path, slash in the query", "Disallow: /*/cart", "/go?to=%2Fcart", true},
		{"star first", "Disallow: *.gif$", "/a/b.gif", false},
		{"escaped dollar", "Disallow: /a-%24", "/a-$", false},
		{"stray percent", "Disallow: /100%", "/100%25", false},
		{"comment", "Disallow: /cart # private", "/cart", false},
		{"the file itself", "Disallow: /", "/robots.txt", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := allows(t, "User-agent: *\n"+test.rules, "pagedrain", test.path); got != test.want {
				t.Errorf("allows %q = %v, want %v", test.path, got, test.want)
			}
		})
	}
}

func TestGroups(t *testing.T) {
	for _, test := range []struct {
		name, text, agent string
		want              bool
	}{
		{"no file", "", "pagedrain", true},
		{"no group", "Disallow: /", "pagedrain", true},
		{"own group outranks the star", "User-agent: *\nDisallow: /\nUser-agent: PageDrain\nDisallow:", "pagedrain", true},
		{"own group without rules", "User-agent: *\nDisallow: /\nUser-agent: pagedrain", "pagedrain", true},
		{"shared group", "User-agent: pagedrain\n\nUser-agent: owl\nDisallow: /", "pagedrain", false},
		{"groups merge", "User-agent: owl\nDisallow: /x\nUser-agent: cat\nAllow: /\nUser-agent: owl\nDisallow: /", "owl", false},
		{"other lines end nothing", "User-agent: owl\nSitemap: /s\nCrawl-delay: 1\nUser-agent: cat\nDisallow: /", "owl", false},
		{"version", "User-agent: pagedrain/2.0\nDisallow: /", "pagedrain", false},
		{"digits and dashes", "User-agent: r2_d2-bot\nDisallow: /", "R2_D2-bot", false},
		{"longer name", "User-agent: pagedrain-news\nDisallow: /", "pagedrain", true},
		{"shorter name", "User-agent: page\nDisallow: /", "pagedrain", true},
		{"no name", "User-agent:\nDisallow: /", "", true},
		{"byte order mark and CR", "\ufeffuser-agent : *\rDISALLOW:\t/\r", "pagedrain", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := allows(t, test.text, test.agent, "/hats"); got != test.want {
				t.Errorf("allows = %v, want %v", got, test.want)
			}
		})
	}
}

func TestDelay(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"Crawl-delay: 2":                                         2 * time.Second,
		"Disallow: /a\nCrawl-delay: 0.3":                         300 * time.Millisecond,
		"Crawl-delay: 4\nCrawl-delay: 1":                         4 * time.Second,
		"Crawl-delay: 1e30":                                      24 * time.Hour,
		"Crawl-delay: soon":                                      0,
		"Crawl-delay: -3":                                        0,
		"Crawl-delay: NaN":                                       0,
		"Crawl-delay: Inf":                                       0,
		"Crawl-delay: 1\nUser-agent: owl\nCrawl-delay: 60":       time.Second,
		"Crawl-delay: 60\nUser-agent: pagedrain\nCrawl-delay: 1": time.Second,
	} {
		if got := robots.Parse([]byte("User-agent: *\n"+text), "pagedrain").Delay; got != want {
			t.Errorf("%q: delay = %v, want %v", text, got, want)
		}
	}
}

func TestManyWildcardsFinish(t *testing.T) {
	text := "User-agent: *\nDisallow: /" + strings.Repeat("*a", 5000) + "*b"
	if !allows(t, text, "pagedrain", "/"+strings.Repeat("a", 100_000)) {
		t.Error("a path with no b is disallowed")
	}
}

func TestZeroRulesAllowAll(t *testing.T) {
	if !(robots.Rules{}).Allows(&url.URL{Path: "/hats"}) {
		t.Error("the zero Rules disallow")
	}
}
