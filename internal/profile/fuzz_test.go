package profile_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

const everyOtherKey = `url: ['https://shop.test/[1-3]?a={from}&b={to}']
split: {range: [0, 9.99], cap: 100}
before: [{fill: '#q', value: ''}, {press: Enter}, {wait: 2s}]
logged_in: a.account
headers: {X-Key: $${KEY}}
proxy: [http://a:b@127.0.0.1:1]
schedule: 30 3 * * fri-7
timezone: Europe/Istanbul
output: shop-{date}.csv
notify: [{url: 'http://127.0.0.1:1/', format: slack, when: [new, {field: price, drop: 5%}]}]
api:
  url: https://shop.test/api?a={from}&b={to}
  body: '{"after": ""}'
  count: [{at: query.p, by: page, start: 1}]
  carry: [{at: body.after, from: $.next, first: none}]
  refresh: [{at: header.X-Token, from: header.X-Token}]
  size: {at: query.n, value: 50}
  records: $.items
  columns: [id, '']
  cards: {card: li, fields: [{name: '', place: ''}]}
`

// FuzzParse holds that a text is refused with the places of its mistakes, or is a profile that can be used and written.
func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	f.Add(everyOtherKey)
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, example := range regexp.MustCompile(`(?ms)^== .*?\n(.*?)^--$`).FindAllStringSubmatch(string(file), -1) {
			f.Add(example[1])
		}
	}
	placed := regexp.MustCompile(`^(p(:\d+:\d+)?: (\PC|\x{200c}|\x{200d})+(\n|$))+$`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ReplaceAll(text, "\x00", ""), "auth") {
			return // it could name any file of this machine
		}
		p, err := profile.Parse("p", []byte(text))
		if err != nil {
			if !placed.MatchString(err.Error()) || !placed.MatchString(profile.Public(err)) {
				t.Errorf("the message is %q", err)
			}
			return
		}
		use(t, p)
		written, err := profile.Write(p)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := profile.Parse("p", written)
		rewritten, err := profile.Write(again)
		if err != nil || string(rewritten) != string(written) || !reflect.DeepEqual(again.Fields, p.Fields) || !reflect.DeepEqual(again.API, p.API) {
			t.Errorf("%+v is written as\n%s\nand read back as %+v, %v", p, written, again, err)
		}
	})
}

// use calls what relies on a profile's having been checked.
func use(t *testing.T, p profile.Profile) {
	now := time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)
	spec := transform.Spec{Locale: p.Locale, Fields: p.Fields, Key: p.Key}
	if p.Detail != nil {
		spec.Detail = p.Detail.Fields
	}
	if _, err := transform.Compile(spec); err != nil {
		t.Error(err)
	}
	if len(p.Lists()) == 0 || len(p.Steps()) != len(p.Before) {
		t.Errorf("the lists are %q, and the steps %v", p.Lists(), p.Steps())
	}
	if p.Schedule != "" && !p.Times().Next(now).After(now) {
		t.Errorf("the next run is at %s", p.Times().Next(now))
	}
	if p.Split != nil && p.Split.Whole(time.Now()).Point() {
		t.Error("the range cannot be halved")
	}
	p.Scrubber().Scrub(p.OutputOf(1, now))
}
