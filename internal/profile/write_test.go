package profile_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestWrittenProfileReadsBack(t *testing.T) {
	want, err := profile.Parse("shop.yaml", []byte(`
url: https://shop.example/catalog
card: '#list > li'
more: scroll
delay: 1.5s
api:
  url: https://shop.example/api
  body: "{\"q\": \"a: b # \e\",\r\n \"after\": \"1\"}"
  carry: [{at: body, from: $.next, first: none}]
  records: $["odd key"]
`))
	if err != nil {
		t.Fatal(err)
	}
	text, err := profile.Write(want)
	if err != nil || strings.Contains(string(text), "\x1b") {
		t.Fatalf("%q, %v", text, err)
	}
	if got, err := profile.Parse("other.yaml", text); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s\nread back as %+v, %v", text, got, err)
	}
}

func TestWriteLetsNoSiteNameAVariable(t *testing.T) {
	p := profile.Profile{URL: profile.Strings{"https://shop.example/?q=${PATH}"}}
	if text, err := profile.Write(p); err != nil || !strings.Contains(string(text), "q=$%7BPATH}") {
		t.Errorf("got %s, %v", text, err)
	}
	p.Card = `[title="${PATH}"]`
	if _, err := profile.Write(p); !errors.Is(err, profile.ErrVariable) {
		t.Errorf("got %v", err)
	}
}
