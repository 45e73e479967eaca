package detailfields

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/value"
)

// repeats reports whether a candidate has only ever had the value of a column that is taken.
func (l *Learner) repeats(c *candidate, taken map[string]bool) bool {
	if c.field.Name == "currency" && l.listShowsCurrency() { // the list's price gets a companion of this name
		return true
	}
	if c.field.Name == mainTextName && !c.saysMore { // the pages have no prose, and describe a record by its title
		return true
	}
	for id := range c.repeated {
		name, source := id, facts.Source("")
		if at := slices.IndexFunc(l.candidates, func(other *candidate) bool { return other.id() == id }); at >= 0 {
			name, source = l.candidates[at].field.Name, l.candidates[at].source
		}
		// Two values may agree by chance: "Vegan: Yes" beside "Organic: Yes", or one author who is also the last editor.
		areTwoLabels := c.source == facts.Labels && source == facts.Labels
		isDistinctive := strings.ContainsFunc(c.first, unicode.IsLetter) && !isYesOrNo(c.first) && (c.source != facts.Labels || source == facts.Schema)
		isNoChance := name == c.field.Name || !areTwoLabels && (c.varies || isDistinctive)
		if taken[id] && isNoChance {
			return true
		}
	}
	return false
}

// maxWordsAroundTitle is enough for a site's name, as in "Kettle | Pots and Pans". More words may be a description.
const maxWordsAroundTitle = 3

var (
	ticketNumber = regexp.MustCompile(`#\d+`)
	word         = regexp.MustCompile(`[\pL\pN]+`)
)

// compareWithTitle notes whether a page's text is more than the record's title with a few words that every page has.
// Call it before the page is counted.
func (c *candidate) compareWithTitle(text, title string) {
	if c.saysMore {
		return
	}
	before, after, hasTitle := strings.Cut(text, title)
	words := word.FindAllString(ticketNumber.ReplaceAllString(before+" "+after, ""), maxWordsAroundTitle+1)
	around := strings.Join(words, " ")
	if c.pages == 0 {
		c.aroundTitle = strings.Clone(around)
	}
	c.saysMore = title == "" || !hasTitle || len(words) > maxWordsAroundTitle || around != c.aroundTitle
}

// listShowsCurrency reports whether the list's prices tell their currency for certain, which a bare $ may not.
func (l *Learner) listShowsCurrency() bool {
	noAttributes := func() []string { return nil }
	return value.Convention{Page: l.pageLocale}.Currency(value.ParseLonePrice(l.listPrice), noAttributes) != ""
}

func isYesOrNo(text string) bool {
	_, err := value.Bool(text)
	return err == nil
}

// A text of this many bytes does not turn up inside another by chance.
const minExcerptBytes = 20

// addsNothing reports whether a candidate's text says no more than another text on its page or in its row.
func (c *candidate) addsNothing(text, other string) bool {
	if other == "" {
		return false
	}
	if number, isNumber := value.MachineNumber(text); isNumber { // 19.5 beside "$19.50"
		shown, isLone := value.LoneNumber(other)
		return text == other || isLone && shown.Equal(number)
	}
	folded, otherFolded := facts.Fold(text), facts.Fold(other)
	isExcerpt := len(folded) >= minExcerptBytes && strings.Contains(otherFolded, folded)
	// Sites add their name to a page's title, as in "Kettle | Shop".
	isDecoratedTitle := c.field.Name == "title" && len(text) > len(other) && hasPart(text, other)
	isSameText := folded == otherFolded || c.field.All && hasSameItems(text, other)
	return isSameText || isExcerpt || isDecoratedTitle || isSameMoment(text, other)
}

// hasPart reports whether a part is at one end of a title, and set off from the rest by more than a space.
func hasPart(title, part string) bool {
	const separators = "|-–—·:»"
	after, isAtStart := strings.CutPrefix(title, part+" ")
	before, isAtEnd := strings.CutSuffix(title, " "+part)
	return isAtStart && strings.TrimLeft(after, separators) != after || isAtEnd && strings.TrimRight(before, separators) != before
}

// isSameMoment reports whether a timestamp of structured data is the date, or the minute, that another text writes out.
func isSameMoment(timestamp, other string) bool {
	if !value.StartsWithISODate(timestamp) || !value.IsDate(other) {
		return false
	}
	moment, err := value.Locale{}.Moment(other, time.Time{})
	layout := time.DateOnly
	if moment.HasClock && len(timestamp) > len(time.DateOnly) {
		layout = "2006-01-02T15:04"
	}
	return err == nil && strings.HasPrefix(timestamp, moment.Format(layout))
}

// hasSameItems reports whether two lists, such as of tags, differ at most in their order.
func hasSameItems(a, b string) bool {
	items := func(list string) (folded []string) {
		for item := range strings.SplitSeq(list, ",") {
			folded = append(folded, facts.Fold(item))
		}
		slices.Sort(folded)
		return folded
	}
	return slices.Equal(items(a), items(b))
}

// shortenedInLists are the values of which a list shows a short or a small form.
var shortenedInLists = []string{"title", "description", "text", "image"}

// freeName returns the name, or if a column has that, the next best one.
func (l *Learner) freeName(learned Learned, name string) string {
	options := []string{name}
	switch {
	case l.columns[name] && slices.Contains(shortenedInLists, name):
		options = append(options, "full_"+name)
	case l.columns[name]:
		options = append(options, "detail_"+name)
	}
	if name == mainTextName {
		options = append(options, "text", "full_text")
	}
	for number := 2; ; number++ {
		if at := slices.IndexFunc(options, func(option string) bool { return !l.columns[option] && !learned.hasName(option) }); at >= 0 {
			return options[at]
		}
		options = []string{name + "_" + strconv.Itoa(number)}
	}
}
