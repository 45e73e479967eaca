package fields

import (
	"regexp"
	"slices"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// dropFurniture sets aside the columns that belong to the page and not to the records: buttons, share links, icons,
// captions and repeats of another column. A text that merely is the same on every sample, such as "In stock", stays.
func (t *table) dropFurniture() {
	captions := t.findCaptions()
	isCaption := func(c *column) bool { return slices.Contains(captions, c) }
	for _, isFurniture := range []func(*column) bool{t.isControl, t.isDecoration, isCaption} {
		for _, c := range filter(t.columns, isFurniture) {
			t.drop(c)
		}
	}
	// One at a time, so that one of two equal columns stays.
	for _, c := range slices.Backward(slices.Clone(t.columns)) {
		if c.isRepeat = t.repeatsAnother(c); c.isRepeat {
			t.drop(c)
		}
	}
}

func (t *table) drop(c *column) {
	if isLastColumn := len(t.columns) == 1 && len(t.known) == 0; !isLastColumn && !t.isUnderHeading(c) {
		t.columns, t.furniture = filter(t.columns, func(other *column) bool { return other != c }), append(t.furniture, c)
	}
}

// isUnderHeading reports whether the column is all the text that is left under a heading or a label.
func (t *table) isUnderHeading(c *column) bool {
	return c.heading != "" && c.attr == textOf && !t.has(func(other *column) bool {
		return other != c && other.heading == c.heading && other.attr == textOf
	}) && !c.mostlyIn(isButton)
}

var buttonWords = dom.Set("btn button")

func isButton(n *node) bool {
	isDeadLink := isLink(n) && n.link == "" && dom.HasAttr(n.element, "href")
	return (n.tag == "button" || isDeadLink || n.attr("role") == "button" || n.tag == "span" && n.attr("onclick") != "") && !n.contains(func(inner *node) bool { return isHeading(inner) || isNamedBlock(inner) && inner != n })
}

var shareLink = regexp.MustCompile(`(?i)^(mailto:\?|whatsapp:)|/(sharer|share(article)?|sharing|intent/(tweet|post)|pin/create|submit)\b[^?]*\?(.*&)?(u|url|text|link)=|wa\.me/\?`)

// maxButtonStates is how many labels a button may have, such as "Follow" and "Following".
const maxButtonStates = 2

// isControl reports whether the column is a button or a share link, or the label or the icon of one.
func (t *table) isControl(c *column) bool {
	isShare := func(n *node) bool { return shareLink.MatchString(n.link) }
	if c.mostlyIn(isShare) {
		return true
	}
	if c.attr == linkIn {
		return t.isLinkOfButton(c)
	}
	if c.attr != textOf || !most(c.firsts, func(m match) bool { return m.linkAround() != nil || m.closest(isButton) != nil || m.contains(isButton) }) {
		return false
	}
	hasFewStates := c.distinct() <= maxButtonStates && (len(c.texts) > c.distinct() || len(t.known) > 0) && c.kind == wordsKind
	isCommand := every(c.texts, isCommand) && (c.distinct() <= maxButtonStates || c.mostlyIn(isButton)) && !c.mostlyIn(isHeading)
	leadsToRecordsOwnPage := t.has(func(link *column) bool { return link.isLinkOf(c) && link.distinct() > 1 })
	looksLikeButton := c.mostlyIn(isButton) || c.mostlyIn(func(n *node) bool { return isLink(n) && n.hasClassWord(buttonWords) })
	return isCommand && (len(c.texts) > c.distinct() || looksLikeButton) || hasFewStates && c.mostlyIn(isButton) && !c.mostlyIn(isHeading) ||
		c.isConstant() && !hasDigit(c.texts[0]) && (looksLikeButton || leadsToRecordsOwnPage && !c.mostlyIn(isHeading))
}

func isCommand(text string) bool {
	meaning := labels.Of(text)
	return meaning == labels.Risky || meaning == labels.Elsewhere || meaning == labels.More
}

// actionWords in a link's address show that it acts on the record, and does not lead to anything.
var actionWords = dom.Set("add cart basket wishlist compare reply newreply quote report abuse like vote bookmark login signin edit delete print")

// isLinkOfButton reports whether the links act on the records, or lead all of them to one page and have no text that is kept.
// A card's only link is kept whatever it says.
func (t *table) isLinkOfButton(c *column) bool {
	isOnlyLink := len(t.known) == 0 && !t.has(func(other *column) bool { return other != c && other.attr == linkIn })
	showsValue := t.has(func(other *column) bool {
		return other.attr == textOf && c.isLinkOf(other) && !t.isControl(other) || other.attr == imageIn && c.isLinkOf(other) && !t.isDecoration(other) && !c.isConstant()
	})
	acts := most(c.firsts, func(m match) bool {
		return hasAny(wordsOf(m.value+" "+m.node.attr("class")), actionWords) || m.text() == "" && !m.contains(func(n *node) bool { return n.image != "" }) && isCommand(m.node.attr("title"))
	})
	return !showsValue && (c.isConstant() || acts && !isOnlyLink)
}

// isDecoration reports whether the column is icons, separators, or the alternative text of pictures beside a text.
func (t *table) isDecoration(c *column) bool {
	switch c.attr {
	case imageIn:
		hasOtherImage := t.has(func(other *column) bool { return other != c && other.attr == imageIn })
		isRepeated := c.distinct() < len(c.texts) || len(c.texts) < minRegular
		return c.mostly(isIconImage) && (isRepeated || c.isList) || c.isConstant() && hasOtherImage
	case altOf:
		return len(t.known) > 0 || c.isConstant() || t.has(func(other *column) bool {
			return other.attr == textOf && other.kind == wordsKind && other.isCommon() && !other.isConstant()
		})
	case textOf:
		isSameSymbol := c.isConstant() && c.firsts[0].icon == symbol
		return !slices.ContainsFunc(c.texts, hasWords) || isSameSymbol || c.mostlyIn(isForScreenReaders) && t.has(c.spellsOut) || c.isInitials()
	}
	return false
}

var avatarWords = dom.Set("avatar")

// isInitials reports whether the column is the letters that stand in for a missing portrait.
func (c *column) isInitials() bool {
	return c.meanLength() <= 2 && c.mostlyIn(func(n *node) bool { return n.hasClassWord(avatarWords) })
}

// furniturePlaces returns what a layout stores in order to leave the column out.
func (c *column) furniturePlaces() []string {
	words := filter(slices.Collect(c.firsts[0].all()), isWords)
	isShort := func(n *node) bool { return len(n.data) <= maxCaptionBytes }
	switch {
	case c.attr == altOf, c.attr == textOf && !slices.ContainsFunc(c.texts, hasWords):
		return nil // neither an alternative text nor a separator counts as unread
	case c.isRepeat:
		return mapped(c.places, func(p place) string { return repeatPrefix + p.String() })
	case c.attr == textOf && c.distinct() == 1 && every(words, isShort) && c.places[0].label == "":
		return mapped(words, func(n *node) string { return captionPrefix + captionName(n.data) })
	}
	return mapped(c.places, place.String)
}
