package markdown_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/markdown"
)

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
