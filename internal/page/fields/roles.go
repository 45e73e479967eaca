package fields

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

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
	case t.clashes(name, c):
		return false
	case isFirst && len(t.known) == 0:
		return true
	case name == "title":
		return c.mostlyIn(isHeading) || c.markupName == "title" || c.mostlyIn(isLink) && t.comesFirst(c)
	case name == "url":
		return slices.ContainsFunc(t.named["title"], c.isLinkOf)
	}
	return c.heading == "" && (c.caption == "" || name == "price" && c.places[0].label != "")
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

// mayBeTitle is true of words that are no address, time or poster's name.
func (t *table) mayBeTitle(c *column) bool {
	isWords := most(c.texts, hasLetter) && (c.kind == wordsKind || c.kind == numberKind && c.mostlyIn(isTitleMarkup))
	isBadge := !c.isCommon() && (c.isConstant() || len(c.texts) == 1 && !c.mostlyIn(isHeading) && c.markupName != "title")
	isNoteInTable := c.heading == "" && c.isLong() && t.has(func(other *column) bool { return other.heading != "" && other.places[0].label == "" })
	isSomethingElse := isBadge || isNoteInTable || c.markupName == "comment" || c.isShownAddress() || t.isPosters(c) || most(c.texts, value.IsRelativeTime)
	return isWords && c.attr != tooltipOf && !c.isList && !isSomethingElse
}

func (t *table) titleScore(c *column) float64 {
	if !t.mayBeTitle(c) {
		return 0
	}
	length, name := c.meanLength(), cmp.Or(c.places[0].label, c.markupName)
	isNamedTitle := name == "title" || name == "name"
	inLink := most(c.firsts, func(m match) bool {
		link := m.linkAround()
		return link != nil && (link.parent != nil || t.comesFirst(c))
	})
	if !c.mostlyIn(isHeading) && !isNamedTitle {
		isUnlikely := length > maxPlainTitleLength || !c.isCommon()
		isOwnLink := inLink && c.isCommon() && c.distinct() == len(c.texts)
		if isUnlikely && !inLink || t.hasPosts() && !isOwnLink {
			return 0
		}
	}
	score := float64(c.distinct()) * math.Sqrt(float64(min(length, fullTitleLength)))
	for _, sign := range []struct {
		holds  bool
		weight float64
	}{
		{c.mostlyIn(isHeading) || c.mostlyIn(isTerm), titleInHeading},
		{isNamedTitle, titleByName},
		{inLink, titleInLink},
		{c.mostlyIn(func(n *node) bool { return n.tag == "b" || n.tag == "strong" }), titleInBold},
		{t.comesFirst(c), titleComesFirst},
		{length > maxPlainTitleLength, titleIsLong},
		{name != "" && !isNamedTitle || c.caption != "", titleNamedElse},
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

var profileLink = regexp.MustCompile(`(?i)(^|/)(users?|members?|profiles?|authors?|editors?|people|u)(/|\.\w+\?)|(^|/)@\w+/?$|[?&](author|user|member)(_?id|_?name)?=`)

// isAuthor reports whether the column holds the names of users, or the links to their profiles.
func (c *column) isAuthor() bool {
	if c.attr == linkIn {
		return most(c.texts, profileLink.MatchString) && c.mostly(func(n *node) bool { return len(n.text()) <= maxNameLength })
	}
	linksToProfile := most(c.firsts, func(m match) bool {
		link := m.linkAround()
		return link != nil && link.parent != nil && (profileLink.MatchString(link.link) || link.attr("rel") == "author")
	})
	isNamed := c.markupName == "author" || slices.Contains([]string{"by", "posted_by", "written_by", "submitted_by"}, Name(c.caption)) ||
		most(c.texts, func(text string) bool { return strings.HasPrefix(strings.ToLower(text), "by ") })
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
	case t.leadsToOtherThanRecord(c):
		return 0
	case c.isAuthor():
		return score * linkOfAuthor
	case c.caption != "":
		return score * linkOfButton
	}
	return score
}

// leadsToOtherThanRecord reports whether the links are those of the records' authors or categories.
func (t *table) leadsToOtherThanRecord(c *column) bool {
	text := t.find(func(other *column) bool { return other.attr == textOf && c.isLinkOf(other) })
	if text == nil {
		return c.isAuthor() && c.distinct() < len(c.texts)
	}
	isCategory := slices.Contains([]string{"category", "tag"}, c.linkTargetName())
	return t.isPosters(text) || isCategory && c.heading == "" && len(t.named["title"]) > 0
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
