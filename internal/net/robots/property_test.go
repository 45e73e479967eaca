package robots_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/net/robots"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

func TestAgreesWithRegularExpressions(t *testing.T) {
	property.Check(t, 2000, func(t *rapid.T) {
		path := rapid.StringMatching(`/[ab/]{0,6}`).Draw(t, "path")
		newline := rapid.SampledFrom([]string{"\n", "\r", "\r\n", " # note\n\n"}).Draw(t, "newline")
		text := "User-agent: owl" + newline + "Disallow: /" + newline + "User-agent: *" + newline
		longest := map[string]int{}
		for _, pattern := range rapid.SliceOfN(rapid.StringMatching(`/[ab/*]{0,4}\$?`), 0, 6).Draw(t, "patterns") {
			key := rapid.SampledFrom([]string{"Allow", "Disallow"}).Draw(t, "key")
			spelling := rapid.SampledFrom([]string{"a", "%61"}).Draw(t, "spelling")
			text += key + ": " + strings.ReplaceAll(pattern, "a", spelling) + newline
			if regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path) {
				longest[key] = max(longest[key], len(pattern))
			}
		}
		if got, want := allows(t, text, "pagedrain", path), longest["Allow"] >= longest["Disallow"]; got != want {
			t.Fatalf("%q allows %s = %v, want %v", text, path, got, want)
		}
	})
}

func TestSurvivesAnyBytes(t *testing.T) {
	key := rapid.SampledFrom([]string{"", "User-agent:", "Allow:", "Disallow:", "Disallow:/%", "Crawl-delay:"})
	property.Check(t, 2000, func(t *rapid.T) {
		text := []byte("User-agent: *")
		for _, value := range rapid.SliceOf(rapid.SliceOf(rapid.Byte())).Draw(t, "values") {
			text = append(append(text, "\n"+key.Draw(t, "key")...), value...)
		}
		rules := robots.Parse(text, "pagedrain")
		rules.Allows(&url.URL{Path: rapid.String().Draw(t, "path"), RawQuery: rapid.String().Draw(t, "query")})
		if rules.Delay < 0 || rules.Delay > 24*time.Hour {
			t.Fatalf("delay = %v", rules.Delay)
		}
	})
}
