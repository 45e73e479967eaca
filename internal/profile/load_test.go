package profile_test

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/pagedrain/pagedrain/internal/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
)

const urlLine = "url: https://shop.test/\n"

func parse(t *testing.T, text string) profile.Profile {
	t.Helper()
	p, err := profile.Parse("sites/shop.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEncodings(t *testing.T) {
	const text = urlLine + "card: '#café li'\nmore: scroll\nkey: [a, b]\ndelay: 1.5s\nrobots: ignore\n"
	want := profile.Profile{Name: "shop", URL: profile.Strings{"https://shop.test/"}, Card: "#café li", More: profile.More{Scroll: true},
		Key: profile.Strings{"a", "b"}, Delay: new(profile.Duration(1500 * time.Millisecond)), Robots: "ignore"}
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, encoded := range []string{text, "\ufeff" + windows, little, big} {
		if got := parse(t, encoded); !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read as %+v", encoded, got)
		}
	}
}

func TestAVariableStaysText(t *testing.T) {
	t.Setenv("SITE", "a\nrobots: ignore # ${SITE}")
	if p := parse(t, urlLine+"name: ${SITE}"); p.Name != "a\nrobots: ignore # ${SITE}" || p.IgnoresRobots() {
		t.Errorf("got %+v", p)
	}
}

func TestMistakes(t *testing.T) {
	const api = urlLine + "api:\n  url: https://shop.test/api\n  records: $\n"
	for text, want := range map[string]string{
		"":                                    `1:1: the profile is empty`,
		"# nothing":                           `1:1: the profile is empty`,
		"https://shop.test/":                  `1:1: a profile is keys with values`,
		"name: shop":                          `1:1: url: .*missing`,
		"url: shop.test":                      `1:6: url: .*does not start with http`,
		"url: https://me:pw@shop.test":        `1:6: url: .*user name or password`,
		"url: [http://a.test, http://a.test]": `1:6: url: .*twice`,
		urlLine + "cards: li":                 `2:1: there is no key cards$`,
		urlLine + urlLine:                     `2:1: .*already defined`,
		urlLine + "---\n" + urlLine:           `\d:1: .*document`,
		urlLine + "card: #list":               `2:\d+: card: .*in quotes`,
		urlLine + "card: 'li['":               `2:7: card: .*no CSS selector`,
		urlLine + "card: caf\xe9":             `\d+:\d+: .*UTF-8`,
		urlLine + "more: click":               `2:7: more must be scroll`,
		urlLine + "more: {clik: a}":           `2:8: there is no key clik$`,
		urlLine + "more:\n  click: #more":     `3:\d+: more: .*in quotes`,
		urlLine + "more:\n\tclick: a":         `3:1: .*not tabs`,
		urlLine + "key: {a: b}":               `2:6: expected a list of texts`,
		urlLine + "delay: 2":                  `2:8: .*with a unit`,
		urlLine + "delay: -1s":                `2:8: .*no length of time`,
		urlLine + "robots: no":                `2:9: robots: .*neither obey nor ignore`,
		urlLine + "proxy: ftp://a.test":       `2:8: proxy: .*scheme`,
		urlLine + "name: ${PAGEDRAIN_UNSET}":  `2:7: .*not set in the environment`,
		urlLine + "delay: 2\nrobots: no":      `2:8: .*\nshop.yaml:3:9: robots`,
		api + "  total: count":                `3:3: api: count is no place`,
		api + "  cursor: $.c":                 `5:3: there is no key cursor$`,
		api + "  size: 20":                    `5:9: expected keys with values`,
		api + "  body: {a: 1}":                `5:9: expected a text; put quotes`,
		// Many servers answer page 0 with page 1, and a batch that repeats would end the list.
		api + "  count: [{at: query.page, by: page}]": `5:11: api: .*start: 1`,
	} {
		_, err := profile.Parse("shop.yaml", []byte(text))
		if err == nil || !regexp.MustCompile(`^shop.yaml:`+want+`.*$`).MatchString(err.Error()) || hint.Of(err) == "" {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLoad(t *testing.T) {
	hats, err := profile.Load("https://www.Shop.test/hats/?sort=new")
	if err != nil || !regexp.MustCompile(`^shop\.test-hats-[0-9a-f]{6}$`).MatchString(hats.Name) || hats.Name == profile.NameFor("https://www.Shop.test/hats/") {
		t.Errorf("got %+v, %v", hats, err)
	}
	for _, argument := range []string{"shop.test/hats", "ftp://shop.test", "https://", "http://a b", t.TempDir()} {
		if _, err := profile.Load(argument); hint.Of(err) == "" {
			t.Errorf("%s: got %v", argument, err)
		}
	}
}

func TestAnyTextGivesAProfileOrAPlace(t *testing.T) {
	pieces := strings.Split(urlLine+"|url: |more: |key: |api: |count: |carry: |cards: |size: |delay: |at: |from: |{|}|[|]|, |\n|\n  |\n\t|- |&a |*a|<<: |~|1|$|'|\xff", "|")
	place := regexp.MustCompile(`^p:\d+:\d+: `)
	for seed := range uint64(3000) {
		random, text := rand.New(rand.NewPCG(seed, 1)), ""
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		if p, err := profile.Parse("p", []byte(text)); err == nil && len(p.URL) == 0 || err != nil && !place.MatchString(err.Error()) {
			t.Fatalf("%q gives %+v, %v", text, p, err)
		}
	}
}
