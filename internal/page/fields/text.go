package fields

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

// text returns what a person reads in n. A piece of a line loses the separators at its ends.
func (n *node) text() string {
	var text strings.Builder
	n.writeText(&text)
	clean := value.Clean(text.String())
	// An inline element may have its separator inside it. A title keeps what it has, and a colon marks a label.
	mayHaveSeparator := (n.isInline() || strings.HasSuffix(clean, " -")) && n.parent != nil
	isPiece := n.isPartial || mayHaveSeparator && !strings.HasSuffix(clean, ":") && n.closest(isTitleMarkup) == nil
	if isPiece && hasWords(clean) {
		return trimSeparators(emptyBrackets.ReplaceAllString(clean, ""))
	}
	return clean
}

func (n *node) writeText(text *strings.Builder) {
	text.WriteString(n.data)
	isSpaced := len(n.children) > 2 && every(n.children, isWordInSpan)
	for _, child := range n.children {
		switch {
		case child.isRaisedAfter(text.String()):
			text.WriteString(value.Superscript(child.children[0].data))
		case child.isText() || dom.IsInline(child.tag) && !isSpaced:
			child.writeText(text)
		default:
			text.WriteByte(' ')
			child.writeText(text)
			text.WriteByte(' ')
		}
	}
}

// isWordInSpan reports whether n is a bare span with a word in it. A style sheet keeps a row of those apart.
func isWordInSpan(n *node) bool {
	return n.tag == "span" && len(n.classes) == 0 && len(n.children) == 1 && lengthOf(n.children[0].data) > 2 && hasLetter(n.children[0].data)
}

var onlyDigits = regexp.MustCompile(`^\d+$`)

// isRaisedAfter reports whether n is digits that are drawn raised after a number: cents, or the mark of a footnote.
// They are written as superscript, so that $19 and 99 do not run together as $1999.
func (n *node) isRaisedAfter(before string) bool {
	if len(n.children) != 1 || before == "" || !hasDigit(before[len(before)-1:]) || !onlyDigits.MatchString(n.children[0].data) {
		return false
	}
	isCents := len(n.children[0].data) == 2 && !isHighlight(n) && (n.tag == "span" || n.tag == "small")
	return n.tag == "sup" || isCents
}

// emptyBrackets are what is left of "(<a>more</a>)" without the link. In "main()" there is no space between them.
var emptyBrackets = regexp.MustCompile(` ?[(（\[] [)）\]]`)

// trimSeparators removes what stood between a text and its neighbours. A minus sign and a path's slash stay.
func trimSeparators(text string) string {
	const separators = " ·•|»,:;–—"
	for {
		trimmed := strings.Trim(text, separators)
		for _, sign := range []string{"-", "/", "~"} {
			trimmed = strings.TrimSuffix(strings.TrimPrefix(trimmed, sign+" "), " "+sign)
		}
		if trimmed == text {
			return text
		}
		text = trimmed
	}
}

var (
	badgeWords     = dom.Set("badge badges pill chip label tag flag sticker ribbon decoration")
	highlightWords = regexp.MustCompile(`(?i)highlight|hilite|match|keyword|search-?(term|word)|(^|[-_])(hl|hit|mark|term|query)($|[-_])`)
	emphasisTags   = dom.Set("b strong i em u mark font span sub sup abbr code bdi nobr wbr")
)

// isHighlight reports whether the markup says that n is a word that was searched for.
func isHighlight(n *node) bool {
	return n.tag == "mark" || n.isInline() && slices.ContainsFunc(n.classes, highlightWords.MatchString)
}

// isEmphasis reports whether n only changes how its words look.
func isEmphasis(n *node) bool { return emphasisTags[n.tag] && len(n.classes) == 0 || isHighlight(n) }

func isForScreenReaders(n *node) bool {
	return slices.ContainsFunc(n.classes, dom.IsScreenReaderClass)
}

// isAttachment reports whether n is pinned to a text without being a part of it: a badge, a button, an old price.
func isAttachment(n *node) bool {
	if n.isText() || isHighlight(n) {
		return false
	}
	return n.tag == "button" || struckTags[n.tag] || n.icon != noIcon || n.hasClassWord(badgeWords) || isForScreenReaders(n)
}

// withoutAttachments returns n without the attachments before and after its words. One in the middle is
// a part of the sentence, and one that stands alone is the value. The rule needs no samples, so that
// it also holds for a badge that first appears on a later page.
func (n *node) withoutAttachments() *node {
	isMain := func(child *node) bool { return !isAttachment(child) && child.hasWords() }
	first := slices.IndexFunc(n.children, isMain)
	if first < 0 {
		return n
	}
	last := len(n.children) - 1
	for !isMain(n.children[last]) {
		last--
	}
	isDetached := func(i int) bool {
		return (i < first || i > last) && isAttachment(n.children[i]) && n.children[i].hasWords()
	}
	var kept []*node
	for i, child := range n.children {
		if !isDetached(i) {
			kept = append(kept, child)
		}
	}
	if len(kept) == len(n.children) {
		return n
	}
	return n.part(kept)
}

// linkOf returns where a link leads, or "" if the element is no link or only acts on the page.
func linkOf(element, card *html.Node) string {
	if element.Data != "a" {
		return ""
	}
	href := strings.TrimSpace(dom.Attr(element, "href"))
	if fragment, isLocal := strings.CutPrefix(href, "#"); isLocal && !isRoute(fragment) && !isPermalink(element, fragment, card) {
		return ""
	}
	if strings.HasPrefix(strings.ToLower(href), "javascript:") {
		return ""
	}
	return href
}

// isRoute reports whether a fragment is the address of a view in a single-page application.
func isRoute(fragment string) bool {
	path := strings.TrimPrefix(fragment, "!")
	return strings.HasPrefix(path, "/") && len(path) > 1
}

// recordNumber is long enough to be a record's id, and not its position on the page.
var recordNumber = regexp.MustCompile(`\d{4}`)

// isPermalink reports whether a link such as #post-1234 leads to its own card. One that leads to a part
// of the card without being in it opens that part.
func isPermalink(link *html.Node, fragment string, card *html.Node) bool {
	number := strings.TrimLeftFunc(fragment, func(r rune) bool { return r < '0' || r > '9' })
	if !recordNumber.MatchString(number) || dom.HasAttr(link, "aria-controls") || dom.HasAttr(link, "onclick") {
		return false
	}
	for around := link; around != card.Parent; around = around.Parent {
		if strings.HasSuffix(dom.Attr(around, "id"), number) || dom.Attr(around, "name") == fragment {
			return true
		}
	}
	return strings.HasSuffix(dom.Text(link), number)
}

// elementText is the text of the element as the page has it, with any labelled values that were lifted out of n.
func elementText(n *node) string { return value.Clean(dom.Text(n.element)) }
