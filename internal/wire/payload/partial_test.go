package payload_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/testkit/property"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

func faces(changes string) string {
	return `<?xml version='1.0' encoding='ISO-8859-1'?><partial-response id="j_id1"><changes>` + changes + `</changes></partial-response>`
}

func deltaEntry(kind, id, content string) string {
	return fmt.Sprintf("%d|%s|%s|%s|", len(utf16.Encode([]rune(content))), kind, id, content)
}

const facesState = `<update id="j_id1:jakarta.faces.ViewState:0"><![CDATA[-1:2]]></update>`

func TestMarkupOfPartialResponses(t *testing.T) {
	const stateInput = `<input type="hidden" name="jakarta.faces.ViewState" value="-1:2">`
	for body, want := range map[string]string{
		faces(`<update id="m"><![CDATA[<p>é</p>]]></update><update id="t"><![CDATA[<tr><td>a</td></tr>]]></update>` + facesState +
			`<extension ln="primefaces">{"totalRecords":3}</extension>`): `<p>é</p><table><tr><td>a</td></tr></table>` + stateInput,
		faces(`<update id="t"><![CDATA[]]></update>` + facesState):                                    stateInput,
		`<?xml version="1.0"?><r><error/><rows>&lt;li&gt;a&lt;/li&gt;</rows><more>a&amp;b</more></r>`: `<li>a</li><input type="hidden" name="more" value="a&amp;b">`,
		"1|#||4|" + deltaEntry("updatePanel", "up", "<p>a|😀</p>") + deltaEntry("hiddenField", "__VIEWSTATE", "/w+=") +
			deltaEntry("pageTitle", "", "Hats"): `<p>a|😀</p><input type="hidden" name="__VIEWSTATE" value="/w+=">`,
	} {
		if got, partial, err := payload.Markup(response("text/xml; charset=utf-8", body)); got != want || !partial || err != nil {
			t.Errorf("%s\ngives %s (%v)", body, got, err)
		}
	}
}

func TestAPartialResponseWithoutAnUpdateIsNoEmptyBatch(t *testing.T) {
	for _, body := range []string{
		faces(facesState),
		faces(""),
		`<partial-response><error><error-name>ViewExpiredException</error-name><error-message/></error></partial-response>`,
		`<partial-response><redirect url="/login"/></partial-response>`,
		faces(strings.Repeat("<a>", 600) + strings.Repeat("</a>", 600)),
		deltaEntry("pageRedirect", "", "/login"),
		deltaEntry("error", "500", "Invalid postback"),
		deltaEntry("hiddenField", "__VIEWSTATE", "a"),
	} {
		if got, _, err := payload.Markup(response("", body)); err == nil {
			t.Errorf("%.200s is read as %q", body, got)
		}
	}
}

func TestXHTMLIsNoPartialResponse(t *testing.T) {
	for _, body := range []string{
		`<?xml version="1.0"?><html><script><![CDATA[a()]]></script></html>`,
		`<?xml version="1.0"?><items><li><code>&lt;b&gt;</code></li></items>`,
		`12|Felt hat|red|`,
	} {
		if got, partial, err := payload.Markup(response("text/xml", body)); got != body || partial || err != nil {
			t.Errorf("%s is read as %q (%v)", body, got, err)
		}
	}
}

func TestAPieceComesWholeOrNotAtAll(t *testing.T) {
	property.Check(t, 300, func(t *rapid.T) {
		piece := "<p>" + rapid.StringOf(rapid.SampledFrom([]rune("a1|<>&]é😀 \n"))).Draw(t, "text") + "</p>"
		body := rapid.SampledFrom([]string{
			deltaEntry("updatePanel", "up", piece),
			faces(`<update id="t"><![CDATA[` + strings.ReplaceAll(piece, "]]>", "]]]]><![CDATA[>") + `]]></update>`),
		}).Draw(t, "body")
		if got, _, err := payload.Markup(response("text/xml; charset=utf-8", body)); got != piece || err != nil {
			t.Fatalf("got %q (%v)", got, err)
		}
		cut := body[:rapid.IntRange(0, len(body)-1).Draw(t, "cut")]
		if got, partial, err := payload.Markup(response("text/xml; charset=utf-8", cut)); partial && err == nil {
			t.Fatalf("%q is read as %q", cut, got)
		}
	})
}

func FuzzMarkup(f *testing.F) {
	f.Add(faces(`<update id="t"><![CDATA[<tr><td>a]]></update>` + facesState))
	f.Add("1|#||4|" + deltaEntry("updatePanel", "up", "<p>😀</p>") + deltaEntry("hiddenField", "a", "b"))
	f.Fuzz(func(t *testing.T, body string) {
		const maxGrowth = 20 // <a>b</a> becomes a hidden input
		if got, _, _ := payload.Markup(response("text/xml", body)); len(got) > maxGrowth*len(body) {
			t.Fatalf("%d bytes become %d", len(body), len(got))
		}
	})
}
