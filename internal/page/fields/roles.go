package fields

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
)

// The weights for choosing the title. A column's score is its number of distinct values, times the square root
// of its mean length, times each of these that applies.
const (
	titleInHeading  = 4
	titleByName     = 3 // a class or itemprop says title or name
	titleInLink     = 2
	titleInBold     = 1.5
	titleIsLong     = 0.3  // as long as a description
	titleComesFirst = 1.5  // no other words stand before it
	titleNamedElse  = 0.25 // the markup or a caption calls it something else

	fullTitleLength     = 30  // beyond this, a longer text is no likelier to be the title
	maxPlainTitleLength = 120 // a longer text is a description, unless it is a heading or a link

	// A link's score as the record's url is its number of distinct values, times these.
	linkOfTitle  = 1.5 // so that it wins even if a few cards share it
	linkOfAuthor = 0.2
	linkOfButton = 0.9 // "Comments" or "Cached"
)

// A role is a column that most lists have, and whose name is promised.
type role struct {
	name  string
	score func(*column) float64 // 0 for a column that cannot have the role
}

// giveRoles names the best column for each role. Cards that lack that column give the role to the best of theirs.
func (t *table) giveRoles() {
	for _, r := range []role{{"title", t.titleScore}, {"url", t.linkScore}, {"image", imageScore}, {"price", priceScore}, {"date", dateScore}} {
		for isFirst := true; ; isFirst = false {
			c := bestColumn(filter(t.columns, func(c *column) bool { return c.name == "" && t.mayHaveRole(c, r.name, isFirst) }), r.score)
			if c == nil || c.heading != "" && c.isText() {
				break // a heading is a better name than any role
			}
			t.give(c, r.name)
		}
	}
}

// mayHaveRole asks more of a column that only stands in for another, since a card may rightly lack a title or a link.
func (t *table) mayHaveRole(c *column, name string, isFirst bool) bool {
	switch {
	case t.isTaken(name, c):
		return false
	case isFirst && len(t.known) == 0:
		return true
	case name == "title":
		return c.mostlyIn(isHeading) || c.markupName == "title" || c.mostlyIn(isLink) && t.comesFirst(c)
	case name == "url":
		return slices.ContainsFunc(t.named["title"], c.isLinkOf)
	}
	return c.caption == "" && c.heading == ""
}

// bestColumn returns the first column with the highest score above 0, or nil.
func bestColumn(columns []*column, score func(*column) float64) (found *column) {
	highest := 0.0
	for _, c := range columns {
		if s := score(c); s > highest {
			found, highest = c, s
		}
	}
	return found
}

func (t *table) titleScore(c *column) float64 {
	isWords := most(c.texts, hasLetter) && (c.kind == wordsKind || c.kind == numberKind && c.mostlyIn(isTitleMarkup))
	if c.attr == tooltipOf || !isWords || c.isList || c.isConstant() && !c.isCommon() || c.isShownAddress() || t.isPosters(c) || most(c.texts, value.IsRelativeTime) {
		return 0
	}
	length, name := c.meanLength(), c.markupName
	inLink := most(c.firsts, func(m match) bool {
		link := m.linkAround()
		return link != nil && (link.parent != nil || t.comesFirst(c))
	})
	isMarked := c.mostlyIn(isHeading) || name == "title" || name == "name"
	if !isMarked && (!inLink && length > maxPlainTitleLength || !c.isCommon() && len(t.known) == 0 && !inLink || t.hasPosts() && !(inLink && c.isCommon() && c.distinct() == len(c.texts))) {
		return 0
	}
	score := float64(c.distinct()) * math.Sqrt(float64(min(length, fullTitleLength)))
	for _, sign := range []struct {
		holds  bool
		weight float64
	}{
		{c.mostlyIn(isHeading) || c.mostlyIn(isTerm), titleInHeading},
		{name == "title" || name == "name", titleByName},
		{inLink, titleInLink},
		{c.mostlyIn(func(n *node) bool { return n.tag == "b" || n.tag == "strong" }), titleInBold},
		{t.comesFirst(c), titleComesFirst},
		{length > maxPlainTitleLength, titleIsLong},
		{name != "" && name != "title" && name != "name" || c.caption != "", titleNamedElse},
	} {
		if sign.holds {
			score *= sign.weight
		}
	}
	return score
}

// comesFirst reports whether no column of words stands before this one on its cards.
func (t *table) comesFirst(c *column) bool {
	return !slices.ContainsFunc(t.columns[:slices.Index(t.columns, c)], func(other *column) bool {
		return other.kind == wordsKind && other.sharesCardWith(c)
	})
}

// hasPosts reports whether the cards are what people have written, such as comments. Those need no title.
func (t *table) hasPosts() bool {
	return t.has(func(c *column) bool { return c.isAuthor() && c.isCommon() && t.comesFirst(c) }) &&
		t.has((*column).isLong)
}

// isPosters reports whether the column tells of whoever wrote the record. In a list of people, the name is the title.
func (t *table) isPosters(c *column) bool {
	isAboutUser := c.isAuthor() || c.markupName == "user_title" || c.markupName == "job_title" && t.hasPosts()
	return isAboutUser && (t.hasPosts() || c.distinct() < len(c.texts) || !t.comesFirst(c))
}

var profileLink = regexp.MustCompile(`(?i)(^|/)(users?|members?|profiles?|authors?|people|u)(/|\.\w+\?)|(^|/)@\w+/?$|[?&](author|user|member)(_?id)?=`)

// isAuthor reports whether the column holds the names of users, or the links to their profiles.
func (c *column) isAuthor() bool {
	if c.attr == linkIn {
		return most(c.texts, profileLink.MatchString) && c.mostly(func(n *node) bool { return len(n.text()) <= maxNameLength })
	}
	linksToProfile := most(c.firsts, func(m match) bool {
		link := m.linkAround()
		return link != nil && link.parent != nil && (profileLink.MatchString(link.link) || link.attr("rel") == "author")
	})
	isNamed := c.markupName == "author" || slices.Contains([]string{"by", "posted_by", "written_by", "submitted_by"}, Name(c.caption))
	return c.attr == textOf && c.kind == wordsKind && c.meanLength() <= maxNameLength && (isNamed || linksToProfile && c.markupName != "title")
}

// maxNameLength is the length of a long name of a person.
const maxNameLength = 30

func (c *column) isLong() bool { return c.attr == textOf && c.meanLength() >= proseLength }

func (t *table) linkScore(c *column) float64 {
	if c.attr != linkIn || c.isList {
		return 0
	}
	score := float64(c.distinct())
	switch {
	case slices.ContainsFunc(t.named["title"], c.isLinkOf):
		return score * linkOfTitle
	case c.isAuthor() && c.distinct() < len(c.texts), t.has(func(text *column) bool { return c.isLinkOf(text) && t.isPosters(text) }):
		return 0
	case len(t.named["title"]) > 0 && c.heading == "" && slices.Contains([]string{"category", "tag"}, c.linkTargetName()) && c.mostly((*node).hasWords) && c.caption == "":
		return 0
	case c.isAuthor():
		return score * linkOfAuthor
	case c.caption != "":
		return score * linkOfButton
	}
	return score
}

func imageScore(c *column) float64 {
	if c.attr != imageIn || c.isList && !c.isCommon() {
		return 0
	}
	if c.markupName == "avatar" || c.markupName == "author" || c.markupName == "logo" {
		return float64(c.distinct()) / namedForRole
	}
	return float64(c.distinct())
}

// holdsPrices is also true of an amount with a few words, such as "From £5" and "$40,000 a year".
func (c *column) holdsPrices() bool {
	const maxRunes = 30
	return c.attr == textOf && (c.kind == priceKind || c.meanLength() <= maxRunes && most(c.texts, func(text string) bool {
		_, afterFirstWord, _ := strings.Cut(text, " ")
		return hasDigit(text) && value.HasPrice(text) || value.IsPrice(afterFirstWord)
	}))
}

var oldPriceWords = dom.Set("del old was before original compare strike strikethrough through crossed rrp msrp list previous")

func (c *column) isOldPrice() bool {
	if !c.isPrice {
		return false
	}
	isStruck := func(n *node) bool {
		return struckTags[n.tag] || n.isInline() && n.hasClassWord(oldPriceWords) || slices.ContainsFunc(n.classes, func(class string) bool {
			words := wordsOf(class)
			return hasAny(words, oldPriceWords) && (len(words) == 1 && class != "list" || slices.Contains(words, "price") && words[0] != "list" || class == "line-through")
		})
	}
	words := append(wordsOf(c.caption), wordsOf(c.texts[0])...)
	return c.mostlyIn(isStruck) || c.places[0].last().nth < -1 || hasAny(words, oldPriceWords)
}

// isFormerPrice reports whether the column is an old price that the markup does not call one: some cards
// have it right beside their price, and it is dearer on all of them.
func (t *table) isFormerPrice(c *column) bool {
	if c.kind != priceKind || c.heading != "" || len(t.named["price"]) == 0 || len(c.texts) < 2 {
		return false
	}
	price := t.named["price"][0]
	for card, cell := range c.cells {
		if len(cell) > 0 && !isDearer(cell[0].value, price.textOn(card)) {
			return false
		}
	}
	distance := slices.Index(t.columns, c) - slices.Index(t.columns, price)
	return len(c.texts) < len(price.texts) && (distance == 1 || distance == -1)
}

// A role's own class or itemprop outweighs a column that a few more cards have.
const namedForRole = 2

func priceScore(c *column) float64 {
	name := c.markupName
	isBareNumber := c.kind == numberKind && name == "price"
	if !c.isPrice && !isBareNumber || c.isOldPrice() || c.isList || slices.Contains([]string{"salary", "shipping"}, name) || c.valueName() == "discount" {
		return 0
	}
	score := float64(len(c.texts))
	if name == "price" {
		score *= namedForRole
	} else if name == "discount" {
		score /= namedForRole
	}
	if c.kind == priceKind {
		score *= namedForRole
	}
	return score
}

func (c *column) isDate() bool {
	return c.attr == textOf && (c.kind == dateKind || c.mostly(func(n *node) bool { return n.tag == "time" }) || most(c.texts, endsInDate) || most(c.texts, dayAndTime.MatchString))
}

var dayAndTime = regexp.MustCompile(`^\d\d?[/.-]\d\d?,? \d\d?:\d\d$`)

// endsInDate reports whether a text is a date after a word or two, as in "Posted on 3 May 2024".
func endsInDate(text string) bool {
	const maxCaptionWords = 2
	for range maxCaptionWords {
		if _, text, _ = strings.Cut(text, " "); value.IsDate(text) {
			return true
		}
	}
	return false
}

func dateScore(c *column) float64 {
	isNamed := c.markupName == "date" && most(c.texts, hasDigit)
	if !c.isDate() && !isNamed || c.isList || c.places[0].label != "" {
		return 0
	}
	score := float64(len(c.texts))
	if c.caption == "" || linkingWords[wordsOf(c.caption + " on")[0]] {
		score *= namedForRole
	}
	return score
}
