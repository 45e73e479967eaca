package profile_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
)

var update = flag.Bool("update", false, "rewrite the messages in testdata")

func mistakes(t *testing.T, text string) string {
	t.Helper()
	_, err := profile.Parse("p", []byte(text))
	if err == nil {
		return "no mistake"
	} else if hint.Of(err) == "" {
		t.Errorf("%v has no hint", err)
	}
	return err.Error()
}

// Each file in testdata has profiles under "== title", each followed by all its messages under "--".
func TestMistakes(t *testing.T) {
	t.Setenv("EMPTY", "")
	t.Setenv("SECRET", "hush[(")
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var updated string
		for _, example := range strings.Split("\n"+string(file), "\n== ")[1:] {
			title, rest, _ := strings.Cut(example, "\n")
			text, want, _ := strings.Cut(rest, "\n--\n")
			text = strings.TrimSuffix(text, "\n")
			got := mistakes(t, text+"\n")
			if updated += fmt.Sprintf("\n== %s\n%s\n--\n%s\n", title, text, got); got != strings.TrimSpace(want) && !*update {
				t.Errorf("%s, %s: got\n%s\nwant\n%s", path, title, got, want)
			}
		}
		if *update {
			if err := os.WriteFile(path, []byte(updated[1:]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestOtherPackagesMistakesHaveTheirPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"locale: german\nfields:\n  a: {css: a, regex: '(', type: number, min: x}":        "2:9 4:22",
		"fields:\n  a: {css: a, type: int, map: {One: 1, Two: zwei}, default: x, max: y}": "3:45 3:61 3:69",
	} {
		got := mistakes(t, urlLine+text)
		if places := regexp.MustCompile(`p:(\d+:\d+): .*\n?`).ReplaceAllString(got, "$1 "); places != want+" " {
			t.Errorf("got\n%s\nwant the places %s", got, want)
		}
	}
}

func TestMistakesInTheFileItself(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	const deep = "this is nested far deeper than any profile, or an alias holds itself"
	for text, want := range map[string]string{
		"":               "p:1:1: the profile is empty; it needs at least url",
		"PK\x03\x04\x00": "p:1:1: this is no text in UTF-8 or UTF-16; save the profile as plain text in UTF-8",
		urlLine + "card: .caf\xe9\nmore: \x93scroll\x94\ndelay: 2": "p:2:11: the byte 0xE9 is no UTF-8; the file may be in Windows-1252 or the like, so save it as UTF-8\n" +
			"p:4:8: 2 is no length of time; write it with a unit, such as 500ms, 2s or 1h",
		urlLine + "card: a\u2028b":                 `p:2:8: YAML does not take the invisible character U+2028; remove it, or write \u2028 inside double quotes`,
		urlLine + "fields:\n\u00a0\u00a0title: h2": "p:3:1: this line is indented with no-break spaces, as text copied from a page may be; use plain spaces",
		bomb:                                   "p:15:12: the aliases up to here repeat more than 100000 values, which no profile needs",
		"url: &a [*a]":                         "p:1:10: " + deep,
		"url: " + strings.Repeat("[", 100_000): "p:1:10006: " + deep,
		"url: " + strings.Repeat("[", 99) + strings.Repeat("]", 99): "p:1:38: " + deep,
	} {
		if got := mistakes(t, text); got != want {
			t.Errorf("%.40q: got\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestNoMessageQuotesAVariable(t *testing.T) {
	const text = everyKey + `proxy: p
api:
  url: https://shop.test/api
  method: GET
  records: $.a
  total: $.b
  session: [header.A]
  cards: {card: li}
  count: [{at: query.p, by: page, start: 1}]
  carry: [{at: query.c, from: $.c, as: unix}]
`
	values := regexp.MustCompile(`(?:: \[?|, )([^\s,{}\[\]&*]+)(?:[,}\]\n])`).FindAllStringSubmatchIndex(text, -1)
	for _, secret := range []string{"hush", "$.hush[hush", "(hush\\q", "http://a:hush", "href.a:hush", "\"hush\n"} {
		t.Setenv("SECRET", secret)
		for _, at := range values {
			if got := mistakes(t, text[:at[2]]+"'${SECRET}'"+text[at[3]:]); strings.Contains(strings.ToLower(got), "hush") {
				t.Error(got)
			}
		}
	}
}
