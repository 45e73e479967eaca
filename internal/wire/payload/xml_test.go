package payload_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

const rssFeed = `<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?><rss xmlns:atom="a" xmlns:g="g"><channel><link>/</link><atom:link href="/feed"/>
<item><title><![CDATA[Tea & cake]]></title><guid isPermaLink="false">7</guid><g:price>3.50</g:price><tag>a</tag><tag id="2">b</tag></item></channel></rss>`

func TestListsInXML(t *testing.T) {
	for _, c := range []struct {
		body string
		path jsonpath.Path
		want string // "" if there is no list
	}{
		{rssFeed, "$.xml.rss.channel.item", `[{"title":"Tea & cake","guid":"7","guid_isPermaLink":"false","price":"3.50","tag":["a",{"id":"2","text":"b"}]}]`},
		{rssFeed, "$.xml.rss.channel.atom_link", `[{"href":"/feed"}]`},
		{`<feed><entry><title type="text"/><content type="application/xml"><m:properties><d:ID m:type="Edm.Int64">9007199254740993</d:ID>` +
			`<d:Sold m:null="true"/></m:properties></content></entry></feed>`, "$.xml.feed.entry", `[{"title":"","content":{"ID":"9007199254740993","Sold":null}}]`},
		{`<teas><tea id="1"/><tea id="2"/></teas>`, "$.xml.teas.tea", `[{"id":"1"},{"id":"2"}]`},
		{`<teas> </teas>`, "$.xml.teas.tea", `[]`},
		{`<feed><title>Teas</title></feed>`, "$.xml.feed.entry", `[]`},
		{`<teas><message>Try later</message></teas>`, "$.xml.teas.tea", ``},
		{`<teas><tea id="1"/><tea id="2"/>`, "$.xml.teas.tea", ``},
		{`<!DOCTYPE teas [<!ENTITY a "b">]><teas><tea id="&a;"/></teas>`, "$.xml.teas.tea", ``},
	} {
		document, err := payload.Decode(response("application/xml", c.body))
		got := ""
		for _, list := range payload.Lists(c.path, document) {
			got += list.Raw
		}
		if err != nil || got != c.want {
			t.Errorf("%s in %s: got %s, %v; want %s", c.path, c.body, got, err, c.want)
		}
	}
}
