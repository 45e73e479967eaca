package fields

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// isControl reports whether the column is a button or a share link, or the label or the icon of one.
func (t *table) isControl(c *column) bool {
	switch {
	case c.mostlyIn(isShareLink), c.mostlyIn(isToolbar) && (!c.isBareNumber() || c.mostlyIn(isLink)): // a count of shares is a value
		return true
	case c.attr == textOf && c.isConstant() && c.kind == wordsKind && slices.ContainsFunc(c.owners(), isNamedAsAction) && !c.isStatusOnButton():
		return true
	case c.attr == textOf && c.isConstant() && slices.Contains([]labels.Meaning{labels.Next, labels.Previous, labels.More}, labels.Of(c.texts[0])):
		return true // of a carousel, or of a text that folds
	case c.attr == linkIn:
		return t.isLinkOfControl(c)
	}
	return c.attr == textOf && t.isLabelOfControl(c)
}

var shareLink = regexp.MustCompile(`(?i)^(mailto:\?|whatsapp:)|wa\.me/\?|` +
	`/(sharer|share(article)?|sharing|intent/(tweet|post)|pin/create|submit)\b[^?]*\?(.*&)?(u|url|text|link)=`)

func isShareLink(n *node) bool { return shareLink.MatchString(n.link) }

var toolbarClass = regexp.MustCompile(`(?i)^(sharedaddy|addthis|addtoany)|^(social-?)?(share|sharing)([-_]?(buttons?|links?|bar|icons?|tools|title|label))?$|` +
	`pager$|pagination$|^dropdown-menu$|^popupbody$`)

// isToolbar reports whether n is a block of share buttons, page numbers or menu items.
func isToolbar(n *node) bool {
	return !n.isText() && (n.attr("role") == "menu" || slices.ContainsFunc(n.classes, toolbarClass.MatchString))
}

// isButton reports whether n acts on the page when it is pressed. A button around a heading or a block is the card's body.
func isButton(n *node) bool {
	isDeadLink := isLink(n) && n.link == "" && (dom.HasAttr(n.element, "href") || n.attr("onclick") != "")
	acts := n.tag == "button" || isDeadLink || n.attr("role") == "button" || n.tag == "span" && n.attr("onclick") != ""
	return acts && !n.isText() && !n.contains(func(inner *node) bool { return inner != n && isNamedBlock(inner) })
}

var buttonWords = dom.Set("btn bttn button")

func looksLikeButton(n *node) bool { return isButton(n) || isLink(n) && n.hasClassWord(buttonWords) }

// maxButtonStates is how many labels a button may have, such as "Add to cart", "Select options" and "Read more".
const maxButtonStates = 3

func (t *table) isLabelOfControl(c *column) bool {
	isButtons := c.mostlyIn(looksLikeButton) || c.mostly(func(n *node) bool { return len(partsOf(n)) == 1 && looksLikeButton(partsOf(n)[0]) })
	isLinks := most(c.firsts, func(m match) bool {
		link := m.linkAround()
		return link != nil && link.withoutAttachments().text() == m.value
	})
	if !isButtons && !isLinks || c.mostlyIn(isHeading) || c.saysUnavailable() || c.isStatusOnButton() {
		return false
	}
	// One later card cannot show that its label repeats.
	repeats := c.distinct() < len(c.texts) || len(t.known) > 0
	hasFewStates := repeats && c.distinct() <= maxButtonStates && c.kind == wordsKind
	hasOwnTargets := t.has(func(link *column) bool { return link.isLinkOf(c) && link.distinct() > c.distinct() })
	switch {
	case isButtons && every(c.texts, isCommand):
		return true
	case hasFewStates && (c.mostlyIn(isButton) && !c.mostlyIn(isMarkedAsItem) || most(c.texts, isCommand)):
		return true
	}
	// A category links all its records to one page. Fixed words that lead each record elsewhere only name the link.
	return c.isConstant() && !hasDigit(c.texts[0]) && (isButtons || hasOwnTargets)
}

// isStatusOnButton reports whether the column is a button that leads nowhere, gives no command, and is on only some cards.
// That tells something of those records, as "Fully booked" does.
func (c *column) isStatusOnButton() bool {
	isOnSome := len(c.cells) >= minRegular && 3*len(c.texts) <= 2*len(c.cells)
	return isOnSome && c.isConstant() && c.mostlyIn(isButton) && labels.Of(c.texts[0]) == labels.Unknown
}

// saysUnavailable reports whether some of the column's buttons are disabled and say why, as "Sold out" does.
func (c *column) saysUnavailable() bool {
	return slices.ContainsFunc(c.firsts, func(m match) bool {
		button := m.closest(isButton)
		return button != nil && dom.HasAttr(button.element, "disabled") && !isCommand(m.value)
	})
}

func isCommand(text string) bool {
	meaning := labels.Of(text)
	return meaning == labels.Risky || meaning == labels.Elsewhere || meaning == labels.More
}

// isLinkOfControl reports whether links that show no value act on the records, or lead all of them to one page.
// A card's only link is kept whatever it does, since it may be all that tells the records apart.
func (t *table) isLinkOfControl(c *column) bool {
	showsValue := t.has(func(other *column) bool {
		if other.attr == textOf {
			return c.isLinkOf(other) && !t.isControl(other) && !other.mostlyIn(isForScreenReaders)
		}
		return other.attr == imageIn && c.isLinkOf(other) && !t.isDecoration(other) && !c.isConstant()
	})
	isOnlyLink := len(t.known) == 0 && !t.has(func(other *column) bool { return other != c && other.attr == linkIn })
	return !showsValue && (c.isConstant() || t.has(c.leadsIntoPagesOf) || !isOnlyLink && c.mostly(isAction))
}

// leadsIntoPagesOf reports whether the links lead to some part of the pages that the other's lead to, as "#more-12" does.
func (c *column) leadsIntoPagesOf(other *column) bool {
	for card, cell := range c.cells {
		if page, _, hasFragment := strings.Cut(c.textOn(card), "#"); len(cell) > 0 && (!hasFragment || page != other.textOn(card)) {
			return false
		}
	}
	return other.attr == linkIn && other.distinct() >= c.distinct()
}

var actionWords = dom.Set("add addcart buy cart basket wishlist compare reply newreply quote report abuse like vote hide bookmark login signin edit delete print")

func isNamedAsAction(n *node) bool { return n.hasClassWord(buttonWords) || n.hasClassWord(actionWords) }

// isAction reports whether a link acts on its record. A word in a title's slug or in a file's name is no sign of that.
func isAction(link *node) bool {
	address, err := url.Parse(link.link)
	if err != nil {
		return false
	}
	words := wordsOf(link.attr("class") + " " + address.RawQuery)
	for part := range strings.SplitSeq(address.Path, "/") {
		words = append(words, strings.ToLower(strings.TrimSuffix(part, path.Ext(part))))
	}
	return hasAny(words, actionWords)
}
