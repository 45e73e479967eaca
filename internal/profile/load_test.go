package profile_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
)

const urlLine = "url: https://shop.test/\n"

const everyKey = urlLine + `card: '#café li'
more: scroll
key: [名前, $.id]
locale: de
fields:
  名前: .товар h2
  link: {attr: data-href, type: url}
  price: &amount {css: .now, type: money, min: 0.10, required: true}
  was: {<<: *amount, css: del, required: false, default: 1.50}
  sold: {css: .sold, map: {1: ja, true: 0.10, No: ~, null: }}
  sizes: {css: option, all: true, regex: '\d+', max: 3}
  maker: $.maker.name
detail:
  follow: link
  refresh: new
  fields:
    about: '#about' # a comment
track: [price, about]
gate: {max_drop: 7%}
delay: 1.5s #slowly
robots: ignore
`

var noLocale value.Locale

func parse(t *testing.T, text string) profile.Profile {
	t.Helper()
	p, err := profile.Parse("sites/shop.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryKeyInEveryEncoding(t *testing.T) {
	want := profile.Profile{
		Name: "my shop", URL: profile.Strings{"https://shop.test/"}, Card: "#café li", More: profile.More{Scroll: true},
		Key: profile.Strings{"名前", "$.id"}, Locale: "de",
		Fields: profile.Fields{
			{Name: "名前", CSS: ".товар h2"},
			{Name: "link", Attr: "data-href", Type: transform.URL},
			{Name: "price", CSS: ".now", Type: transform.Money, Min: new("0.10"), Required: true},
			{Name: "was", CSS: "del", Type: transform.Money, Min: new("0.10"), Default: new("1.50")},
			{Name: "sold", CSS: ".sold", Map: map[string]string{"1": "ja", "true": "0.10", "No": "", "null": ""}},
			{Name: "sizes", CSS: "option", All: true, Regex: `\d+`, Max: new("3")},
			{Name: "maker", JSON: "$.maker.name"},
		},
		Detail: &profile.Detail{Follow: "link", Refresh: profile.New, Fields: profile.Fields{{Name: "about", CSS: "#about"}}},
		Track:  profile.Strings{"price", "about"}, Gate: &profile.Gate{MaxDrop: new(profile.Share(0.07))},
		Delay: new(profile.Duration(1500 * time.Millisecond)), Robots: "ignore",
	}
	windows := strings.ReplaceAll(everyKey, "\n", "\r\n")
	files := []string{everyKey, "\ufeff" + windows, strings.ReplaceAll(everyKey, "\n", "\r"), "---\n" + everyKey + "---\n"}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(windows)
			files = append(files, encoded)
		}
	}
	path := filepath.Join(t.TempDir(), "my shop.yaml")
	for _, file := range files {
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := profile.Load(path); !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q is read as %+v, %v", file, got, err)
		}
	}
}

func TestGate(t *testing.T) {
	for text, want := range map[string]transform.Gate{
		"":                        transform.DefaultGate,
		"gate: true":              transform.DefaultGate,
		"gate: false":             {Off: true, MaxRejected: 0.1, MaxDrop: 0.5},
		"gate: {max_rejected: 0}": {MaxDrop: 0.5},
		"gate: {max_rejected: 2.5 %, max_drop: 1}": {MaxRejected: 0.025, MaxDrop: 1},
	} {
		if got := parse(t, urlLine+text).GateOrDefault(); got != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestVariables(t *testing.T) {
	t.Setenv("TEXT", "a, b: ${TEXT} # c")
	t.Setenv("FLOOR", "0.50")
	t.Setenv("STRICT", "true")
	p := parse(t, urlLine+"name: ${TEXT} $${TEXT}\nfields:\n  a:\n    css: b\n    type: number\n    min: ${FLOOR}\n    required: ${STRICT}\ngate: {max_drop: '${FLOOR}'}")
	if p.Name != "a, b: ${TEXT} # c ${TEXT}" || *p.Fields[0].Min != "0.50" || !p.Fields[0].Required || *p.Gate.MaxDrop != 0.5 {
		t.Errorf("got %+v", p)
	}
}

func TestMergesKeepTheirOrderAndRank(t *testing.T) {
	p := parse(t, urlLine+"fields:\n  a: &a {css: a, attr: x}\n  <<: {b: &b {css: b, all: true}, a: z}\n  c: {attr: y, <<: [*b, *a]}")
	want := profile.Fields{{Name: "a", CSS: "a", Attr: "x"}, {Name: "b", CSS: "b", All: true}, {Name: "c", CSS: "b", Attr: "y", All: true}}
	if !reflect.DeepEqual(p.Fields, want) {
		t.Errorf("got %+v", p.Fields)
	}
}

func TestLoad(t *testing.T) {
	hats, err := profile.Load("https://www.Shop.test/hats/?sort=new")
	if err != nil || !regexp.MustCompile(`^shop\.test-hats-[0-9a-f]{6}$`).MatchString(hats.Name) || hats.Name == profile.NameFor("https://www.Shop.test/hats/") {
		t.Errorf("got %+v, %v", hats, err)
	}
	for _, argument := range []string{"shop/hats", "ftp://shop.test", "https://", "http://a b", t.TempDir()} {
		if _, err := profile.Load(argument); hint.Of(err) == "" {
			t.Errorf("%s: got %v", argument, err)
		}
	}
}
