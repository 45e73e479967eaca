package companion

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

// exactAttributes may spell out what an element's text leaves open. The most exact comes first.
var exactAttributes = []string{"datetime", "content", "title"}

// markup is a card's HTML, which may be empty. It is parsed only once a text needs its attributes.
type markup struct {
	html   string
	parsed bool
	byText map[string][]string // the exact attributes, by the text of their elements
	codes  []string            // the currencies that the card's microdata states
}

// attributesOf returns the exact attributes of the elements that show a text.
func (m *markup) attributesOf(text string) []string {
	m.parse()
	if text == "" {
		return nil
	}
	return m.byText[text]
}

func (m *markup) currencies() []string {
	if strings.Contains(m.html, "priceCurrency") {
		m.parse()
	}
	return m.codes
}

// mayHaveAttributes reports whether the card may have one of the exactAttributes, without parsing it.
func (m *markup) mayHaveAttributes() bool {
	return m.html != "" && slices.ContainsFunc(exactAttributes, func(name string) bool { return strings.Contains(m.html, " "+name+"=") })
}

func (m *markup) parse() {
	if m.parsed || !m.mayHaveAttributes() {
		return
	}
	m.parsed, m.byText = true, map[string][]string{}
	page, err := dom.ParseFragment(m.html, "")
	if err != nil {
		return
	}
	var unclear []string // texts such as "2 days ago" that two elements show, each for another time
	for _, name := range exactAttributes {
		seen := map[string]string{}
		for n := range page.Root().Descendants() {
			switch attribute := strings.TrimSpace(dom.Attr(n, name)); {
			case attribute == "":
			case dom.Attr(n, "itemprop") == "priceCurrency":
				m.codes = append(m.codes, attribute)
			default:
				text := textOf(n)
				if earlier := seen[text]; earlier != attribute && value.IsDate(earlier) && value.IsDate(attribute) {
					unclear = append(unclear, text)
				}
				seen[text], m.byText[text] = attribute, append(m.byText[text], attribute)
			}
		}
	}
	for _, text := range unclear {
		delete(m.byText, text)
	}
}

// textOf returns the text that an element's attributes are about. A meta element has none, and speaks for its parent.
func textOf(n *html.Node) string {
	if n.Data == "meta" && n.Parent != nil {
		n = n.Parent
	}
	return value.Clean(dom.Text(n))
}
