package cards

import (
	"encoding/json"
	"slices"
	"strconv"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// outsideAttr is the attribute in which a card carries the parts of its record that stand outside it, as JSON.
// An attribute is stored with the card's markup, and changes nothing that a profile's CSS selectors find.
const outsideAttr = "data-pagedrain"

// outsideParts are the parts of a record that its card does not hold. The JSON names are a stored format.
type outsideParts struct {
	Before string `json:"before,omitempty"` // markup: the start of the card's line
	After  string `json:"after,omitempty"`  // markup: the end of the card's line, or the siblings that continue it
	Group  string `json:"group,omitempty"`  // the text of the heading over the card's group
	Above  Above  `json:"above,omitempty"`  // for a profile's fields

	Spanning map[int]string `json:"spanning,omitempty"` // the markup of [Context.Spanning]
	Aligns   bool           `json:"aligns,omitempty"`   // the card is a table row that a colspan or a rowspan affects
	Wraps    bool           `json:"wraps,omitempty"`    // the other parts go beside the card, and not into it
}

// Assemble returns a card as a record that can be read and stored without its page. That is the card itself if
// nothing outside belongs to it, and else a copy which carries those parts.
func (l *Layout) Assemble(card *html.Node, context Context) *html.Node {
	var parts outsideParts
	for _, selector := range l.Above {
		if match := firstNodeIn(context.Above[selector]); match != nil {
			parts.Above = Above{selector: l.Markup(match)}.Or(parts.Above)
		}
	}
	if l.assembles() {
		parts.Before, parts.After = l.besideCard(card, context)
		parts.Group = groupText(context.Above[l.Group])
		parts.Spanning = l.spanningMarkup(context.Spanning)
		parts.Aligns = len(parts.Spanning) > 0 || hasColspan(card)
		parts.Wraps = isOneText(card) && (l.ReadsSiblings() || l.Group != "")
	}
	encoded, _ := json.Marshal(parts) // strings always encode
	if string(encoded) == "{}" {
		return card
	}
	record := copyInPlace(card)
	record.Attr = slices.Insert(record.Attr, 0, html.Attribute{Key: outsideAttr, Val: string(encoded)})
	return record
}

// assembles reports whether the layout's found fields reach outside the card. Those of version 1 do not.
func (l *Layout) assembles() bool { return l.Version > 1 }

// isOneText reports whether whatever is put into a card would read as more of its text.
func isOneText(card *html.Node) bool { return isTitle(card) || card.Data == "a" || card.Data == "p" }

func (l *Layout) besideCard(card *html.Node, context Context) (before, after string) {
	if l.Line != "" {
		return l.markupOfAll(l.Line.start(context.Before)), l.markupOfAll(l.Line.end(context.After))
	}
	return "", l.markupOfAll(shapes{}.restOf(card, context.After, l.Rest))
}

func (l *Layout) markupOfAll(nodes []*html.Node) (markup string) {
	for _, n := range nodes {
		markup += l.Markup(n)
	}
	return markup
}

// maxSpanningBytes is the most markup that is repeated in each row that a cell spans. A larger cell is a sidebar
// in a table that lays out the page, and only keeps its column.
const maxSpanningBytes = 4000

func (l *Layout) spanningMarkup(cells map[int]*html.Node) map[int]string {
	markup := make(map[int]string, len(cells))
	for column, cell := range cells {
		if markup[column] = l.Markup(cell); len(markup[column]) > maxSpanningBytes {
			markup[column] = "<" + cell.Data + " colspan=" + strconv.Itoa(colspanOf(cell)) + ">"
		}
	}
	return markup
}

func outsidePartsOf(record *html.Node) (parts outsideParts) {
	if encoded := dom.Attr(record, outsideAttr); encoded != "" {
		_ = json.Unmarshal([]byte(encoded), &parts) // a site's own attribute of this name gives no parts
	}
	return parts
}
