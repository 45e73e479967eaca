package dom_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

func TestQueriesAreInThePagesCharset(t *testing.T) {
	for _, c := range []struct{ charset, reference, want string }{
		{"windows-1251", "/я?q=чай&n=%FF#я", "/%D1%8F?q=%F7%E0%E9&n=%FF#%D1%8F"},
		{"windows-1251", "/a#?я", "/a#?%D1%8F"},
		{"windows-1252", "/?q=é茶", "/?q=%E9%26%2333590%3B"},
		{"shift_jis", "/?q=日本", "/?q=%93%FA%96{"},
		{"utf-16le", "/?q=é", "/?q=%C3%A9"},
		{"", "/?q=é", "/?q=%C3%A9"},
	} {
		page := dom.Blank("https://shop.test/")
		page.Charset = c.charset
		if got := page.Resolve(c.reference).String(); got != "https://shop.test"+c.want {
			t.Errorf("%s in %s: got %s, want %s", c.reference, c.charset, got, c.want)
		}
	}
}
