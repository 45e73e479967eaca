package profile_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestAPastedAddressIsTheSameSite(t *testing.T) {
	for want, spellings := range map[string][]string{
		"https://shop.example/teas": {
			`"https://shop.example/teas"`, "<https://shop.example/teas>", " https://shop.example/teas\r", "“https://shop.example/teas”\u200b", "shop.example/teas",
			"'<shop.example/teas>'", "//shop.example/teas", "https://shop.example/teas#top", "https://shop.example/teas?utm_source=mail&fbclid=x#:~:text=tea",
		},
		"https://shop.example/teas?q=a%20b&n=2": {"https://shop.example/teas?q=a%20b&UTM_medium=x&n=2#"},
		"https://shop.example/#/teas":           {"shop.example/?gclid=1#/teas"},
		"https://shop.example/teas#green":       nil,
		"https://shop.example/teas?":            nil,
		"https://bücher.example":                {"bücher.example"},
		"http://localhost:8080/teas.html":       {"localhost:8080/teas.html"},
		"http://127.0.0.1/teas":                 {"127.0.0.1/teas"},
	} {
		for _, spelling := range append(spellings, want) {
			if site, err := profile.Load(spelling); err != nil || site.URL[0] != want || site.Name != profile.NameFor(want) {
				t.Errorf("%q gives %v and %s, %v", spelling, site.URL, site.Name, err)
			}
		}
	}
	for _, file := range []string{"shop.yaml", "my.sites/shop.yml", "saved.html", "shop", "sites/shop"} {
		if site, err := profile.Load(file); err == nil {
			t.Errorf("the missing file %s is taken for %v", file, site.URL)
		}
	}
}

func TestAProfileTakesAPastedAddress(t *testing.T) {
	t.Setenv("LIST", "https://shop.example/a\r")
	site, err := profile.Parse("p.yaml", []byte("url: [\"${LIST}\", <https://shop.example/b>, shop.example/c]"))
	if got := site.Lists(); err != nil || len(got) != 3 || got[0]+got[1]+got[2] != "https://shop.example/ahttps://shop.example/bhttps://shop.example/c" {
		t.Errorf("got %q, %v", got, err)
	}
}
