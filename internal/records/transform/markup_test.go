package transform_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

func TestTextKeepsItsShape(t *testing.T) {
	const code, asMarkdown = "if tea {\n\tbrew()\n\n\n}", `{css: section, type: markdown}`
	for _, c := range []struct{ field, markup, want string }{
		{`{css: section, type: html}`, "<p>a\n b</p>\n<pre class=x>" + code + "</pre>  <pre> 2\n</pre>", `<p>a b</p> <pre class="x">` + code + "</pre> <pre> 2\n</pre>"},
		{`{css: pre, type: html}`, "<pre>  " + code + "</pre>", "  " + code},
		{`{css: code, type: html}`, "<pre><code>" + code + "</code></pre>", code},
		{`{css: pre, type: html, regex: '\{(.*)\}'}`, "<pre>" + code + "</pre>", "brew()"},
		{"{css: pre, type: html}\nkey: v", "<pre>" + code + "</pre>", "if tea { brew() }"},
		{asMarkdown, "<h2>Tea</h2><p>One\n <b>two</b></p><p hidden>no</p><ul><li>a<li>b</ul>", "## Tea\n\nOne **two**\n\n- a\n- b"},
		{asMarkdown, `<pre><code class="language-go">` + code + "</code></pre>", "```go\n" + code + "\n```"},
		{asMarkdown, `<a href="../git?p=tea;a=log(1)">log</a> <a href="javascript:go()">go</a> <a href="mailto:a@b.example">mail</a>`,
			"[log](https://shop.example/git?p=tea;a=log%281%29) go [mail](mailto:a@b.example)"},
		{asMarkdown, `<img alt="cup" src="data:image/gif;base64,AA" data-src="cup.png"><img src="data:image/gif;base64,AA">`, "![cup](https://shop.example/list/cup.png)"},
		{asMarkdown, "<table><tr><th>Tea<th>g<tr><td>Sencha<td>50</table>", "| Tea | g |\n|---|---|\n| Sencha | 50 |"},
		{asMarkdown, "<table><tr><td>Sencha<td>50<tr><td colspan=999999999 rowspan=999999999><ul><li>a</ul></table>", "Sencha 50\n\n- a"},
		{`{css: ol, type: markdown}`, "<ol><li>boil<li>pour</ol>", "1. boil\n2. pour"},
		{`{css: code, type: markdown}`, "<pre><code>" + code + "</code></pre>", "```\n" + code + "\n```"},
		{`{css: section, type: markdown, default: '*none*'}`, "<p> </p>", "*none*"},
	} {
		r := readOne(t, compile(t, "fields:\n  v: "+c.field), record.Scheme{}, card("<section>"+c.markup+"</section>"))
		if got := gjson.Get(r.Fields, "v").Str; got != c.want {
			t.Errorf("%s on %q:\n got %q\nwant %q", c.field, c.markup, got, c.want)
		}
	}
}

func TestMarkdownFromAnAPI(t *testing.T) {
	for text, want := range map[string]string{
		`<p>See <a href="/tea">this</a></p><p>Then</p>`: "See [this](https://shop.example/tea)\n\nThen",
		"# Tea\n\n- 1 < 2\n- *hot*":                     "# Tea\n\n- 1 < 2\n- *hot*",
	} {
		r := readOne(t, compile(t, "fields:\n  v: {json: $.body, type: markdown}"), record.Scheme{}, record.Raw{JSON: `{"body":` + jsonpath.Quote(text) + `}`})
		if got := gjson.Get(r.Fields, "v").Str; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPreformattedTextIsDerivedFromTheAPI(t *testing.T) {
	for _, c := range []struct{ field, body, onCard, want string }{
		{`{css: section, type: html}`, "<p>a\n b</p><pre>x\n  %d</pre>", "<section>%s</section>", "<p>a b</p><pre>x\n  9</pre>"},
		{`{css: pre, type: html}`, "x\n  %d", "<pre>%s</pre>", "x\n  9"},
		{`{css: section, type: markdown}`, "<p>a</p><pre>x\n  %d</pre>", "<section>%s</section>", "a\n\n```\nx\n  9\n```"},
	} {
		object := func(n int) string { return `{"body":` + jsonpath.Quote(fmt.Sprintf(c.body, n)) + `}` }
		samples := &transform.Samples{Address: address}
		for n := range 6 {
			pair := card(fmt.Sprintf(c.onCard, fmt.Sprintf(c.body, n)))
			pair.JSON = object(n)
			samples.Pairs = append(samples.Pairs, pair)
		}
		records, _, err := compile(t, "fields:\n  v: "+c.field).Reader(address, record.Scheme{}, samples).Read([]record.Raw{{JSON: object(9)}}, fetched)
		if err != nil {
			t.Errorf("%s: %v", c.field, err)
		} else if got := gjson.Get(records[0].Fields, "v").Str; got != c.want {
			t.Errorf("%s: got %q, want %q", c.field, got, c.want)
		}
	}
}
