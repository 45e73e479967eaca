package markdown_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/markdown"
)

func TestMarkupPastALimitIsRefused(t *testing.T) {
	wideRow := func(cells int) string { return "<table><tr>" + strings.Repeat("<td colspan=10>a", cells) }
	for name, c := range map[string]struct {
		markup    string
		isRefused bool
	}{
		"50 levels":               {strings.Repeat("<blockquote><ul><li>a", 25), false},
		"51 levels":               {"<blockquote>" + strings.Repeat("<blockquote><ul><li>a", 25), true},
		"1,000 columns":           {wideRow(100), false},
		"1,010 columns":           {wideRow(101), true},
		"columns from rows above": {"<table>" + strings.Repeat("<tr><td colspan=32 rowspan=32>a", 32), true},
		"short rows under a wide": {wideRow(100) + strings.Repeat("<tr><td>a", 1000), true},
		"cells in several tables": {strings.Repeat(wideRow(100)+strings.Repeat("<tr>", 500)+"</table>", 2), true},
	} {
		if _, err := markdown.From(c.markup, dom.Blank("")); (err != nil) != c.isRefused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// FuzzFrom holds that Markdown is valid text, in which every link has its address back.
func FuzzFrom(f *testing.F) {
	f.Add(`<h1>Tea</h1><p>A <b>green</b> <a href="/a?p=(1);b">tea <img data-src="i.png" alt="a]"></a><s>old</s>`)
	f.Add(`<table><tr><th colspan=99>a<tr><td rowspan=2><ul><li><a href="mailto:a@b">b</a></ul><td hidden>c</table>`)
	f.Add("<blockquote><ol start=9><li><pre><code class=language-go>```\n</code></pre><a href=javascript:x>é</a>")
	f.Fuzz(func(t *testing.T, markup string) {
		if !utf8.ValidString(markup) || strings.Contains(markup, "pagedrain") {
			return
		}
		text, err := markdown.From(markup, dom.Blank("https://shop.test/teas/"))
		if err == nil && (!utf8.ValidString(text) || strings.Contains(text, "pagedrain-link")) {
			t.Errorf("got %q", text)
		}
	})
}
