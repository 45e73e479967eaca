package dom_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/page/dom"
)

func parse(t *testing.T, markup string) *dom.Page {
	t.Helper()
	page, err := dom.Parse(markup, "https://shop.test/hats/felt?page=2")
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestHidden(t *testing.T) {
	for markup, want := range map[string]bool{
		`<p id=x>`:             false,
		`<p id=x hidden>`:      true,
		`<div hidden><p id=x>`: true,
		`<p id=x style="color:red; DISPLAY: none">`: true,
		`<p id=x style="visibility:hidden">`:        true,
		`<p id=x style="left:-9999px">`:             true,
		`<p id=x style="left:-2px">`:                false,
		`<p id=x class="note d-none">`:              true,
		`<p id=x class="hidden md:block">`:          false,
		`<p id=x class="overflow-hidden">`:          false,
		`<body style="display:none"><p id=x>`:       false,

		`<style>.a{display:none}</style><p id=x class=a>`:                         true,
		`<style>@import "b.css"; .a{display:none}</style><p id=x class=a>`:        true,
		`<style>p{display:block} .a{display:none}</style><p id=x class=a>`:        true,
		`<style>.a{display:none} .a.b{display:flex}</style><p id=x class="a b">`:  false,
		`<style>.a{display:none}</style><p id=x class=a style="display:block">`:   false,
		`<style>.c, div > p#x:first-child{display:none}</style><div><p id=x>`:     true,
		`<style>.a p{display:none}</style><div class=a><p id=x>`:                  true,
		`<style>p:not(.a){display:none}</style><p id=x>`:                          true,
		`<style>.a\:b{display:none}</style><p id=x class=a:b>`:                    true,
		`<style>.b .a{display:none}</style><p id=x class=a>`:                      false,
		`<style>/* .a{display:none} */</style><p id=x class=a>`:                   false,
		`<style>@media (max-width:9em){.a{display:none}}</style><p id=x class=a>`: false,
		`<style media=print>.a{display:none}</style><p id=x class=a>`:             false,
		`<style>}} .a:::{display:none} {</style><p id=x class=a>`:                 false,
	} {
		if got := dom.Hidden(parse(t, markup).Find("#x").Get(0)); got != want {
			t.Errorf("%s: hidden = %v, want %v", markup, got, want)
		}
	}
}

func TestText(t *testing.T) {
	for markup, want := range map[string]string{
		"<p> Felt \n\t&nbsp;hat </p>":                           "Felt hat",
		`<b>12</b><small>.50</small>`:                           "12.50",
		`<p>Felt</p><p>hat<br>box</p>`:                          "Felt hat box",
		`Felt<span hidden>!</span><script>x()</script><!--y-->`: "Felt",
		"\ufeff<title>Shop</title>Felt":                         "Felt",
	} {
		if got := dom.Text(parse(t, markup).Root()); got != want {
			t.Errorf("%s: text = %q, want %q", markup, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, test := range []struct{ markup, reference, want string }{
		{"", "straw", "https://shop.test/hats/straw"},
		{"", "?page=3", "https://shop.test/hats/felt?page=3"},
		{"", "//cdn.test/a", "https://cdn.test/a"},
		{"", " /a\n/b ", "https://shop.test/a/b"},
		{"", "/50%-off", "https://shop.test/50%25-off"},
		{"", "/?q=çay bardağı", "https://shop.test/?q=%C3%A7ay%20barda%C4%9F%C4%B1"},
		{`<base href="/caps/">`, "wool", "https://shop.test/caps/wool"},
		{"", `..\caps\2?a=\`, `https://shop.test/caps/2?a=\`},
		{"", "javascript:next()", ""},
		{"", "mailto:ann@shop.test", ""},
		{"", "http://[bad", ""},
	} {
		got := ""
		if resolved := parse(t, test.markup).Resolve(test.reference); resolved != nil {
			got = resolved.String()
		}
		if got != test.want {
			t.Errorf("Resolve(%q) = %q, want %q", test.reference, got, test.want)
		}
	}
}

func TestParseFragment(t *testing.T) {
	for markup, selector := range map[string]string{
		`<tr><td>Felt</td></tr>`:                           "tr > td",
		`<li>Felt</li>`:                                    "li",
		`<!doctype html><body class=shop>Felt`:             "body.shop",
		`<?xml version="1.0"?><html><body class=shop>Felt`: "body.shop",
		"<!-- saved\ntoday --><html><body class=shop>Felt": "body.shop",
	} {
		page, err := dom.ParseFragment(markup, "https://shop.test/")
		if err != nil {
			t.Fatal(err)
		}
		if got := page.Find(selector).Text(); got != "Felt" {
			t.Errorf("%s: %s holds %q", markup, selector, got)
		}
	}
}

func TestParseRefusesBadAddress(t *testing.T) {
	if _, err := dom.Parse("<p>", "http://[bad"); err == nil {
		t.Error("no error")
	}
}

func TestLimits(t *testing.T) {
	for want, markup := range map[string]string{
		"":                  strings.Repeat("<div>", 500),
		"512 elements deep": strings.Repeat("<div>", 513),
		"2 million tags":    strings.Repeat("<p>", 2_000_001),
	} {
		for _, parse := range []func(string, string) (*dom.Page, error){dom.Parse, dom.ParseFragment} {
			_, err := parse(markup, "https://shop.test/")
			refused := cause.Of(err) == cause.TooLarge && strings.Contains(err.Error(), want) && hint.Of(err) != ""
			if want == "" && err != nil || want != "" && !refused {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestWalksLeaveOutHiddenElements(t *testing.T) {
	list := parse(t, `<ul><li id=a><b id=b></b><li hidden><b id=no></b><li id=c></ul>`).Find("ul").Get(0)
	var children, elements []string
	for n := range dom.Children(list) {
		children = append(children, dom.Attr(n, "id"))
	}
	for n := range dom.Elements(list) {
		elements = append(elements, dom.Attr(n, "id"))
	}
	if !slices.Equal(children, []string{"a", "c"}) || !slices.Equal(elements, []string{"a", "b", "c"}) {
		t.Errorf("children = %q, elements = %q", children, elements)
	}
}

func TestAttributes(t *testing.T) {
	const markup = `<p class=" a  b" title="">x &amp; y</p>`
	n := parse(t, markup).Find("p").Get(0)
	if !dom.HasAttr(n, "title") || dom.HasAttr(n, "id") || dom.Attr(n, "id") != "" {
		t.Error("an empty attribute and a missing one are confused")
	}
	if got := dom.Classes(n); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("classes = %q", got)
	}
	if got := dom.HTML(n); got != markup {
		t.Errorf("HTML = %s", got)
	}
}
