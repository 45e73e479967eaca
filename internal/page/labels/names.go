package labels

import (
	"slices"
	"strings"
	"unicode"
)

// nameRules are tried in order. A name must have a word from each of a rule's sets, whose words are
// separated by spaces.
var nameRules = []struct {
	meaning Meaning
	sets    []string
}{
	{Risky, []string{"buy addtocart checkout subscribe signup signin login logout delete download trash remove"}},
	{Risky, []string{"add", "cart basket bag"}},
	{Elsewhere, []string{"readmore learnmore moreinfo"}},
	{Elsewhere, []string{
		"next prev previous more",
		"carousel slider slide slides slideshow swiper slick owl flex bx glide splide flickity lightbox gallery " +
			"calendar datepicker month step wizard filter filters facet",
	}},
	{Elsewhere, []string{"next prev previous", "post article story image photo chapter"}},
	{Reject, []string{"reject decline deny refuse disagree rejectall"}},
	{Accept, []string{"accept agree acceptall"}},
	{Previous, []string{"prev previous prevpage previouspage pageprev newer"}},
	{Next, []string{"next nextpage pagenext nextlink nextbtn btnnext nextpostslink older"}},
	{More, []string{"loadmore showmore viewmore seemore moreresults"}},
	{First, []string{"firstpage"}},
	{First, []string{"first", "page pager pagination paging"}},
	{Last, []string{"lastpage"}},
	{Last, []string{"last", "page pager pagination paging"}},
}

// OfName returns the meaning of a class or an id, such as "load-more", "pager__next" or "btnPrev".
// A bare "more", "first" or "last" means nothing: pages use these for styling.
func OfName(name string) Meaning {
	words := splitName(name)
	if slices.Contains(words, "prev") && slices.Contains(words, "next") {
		return Unknown // it names the container of both buttons
	}
	known := make(map[string]bool, 2*len(words))
	for i, word := range words {
		known[word] = true
		if i > 0 {
			known[words[i-1]+word] = true // "load-more" is "loadmore"
		}
	}
	for _, rule := range nameRules {
		if !slices.ContainsFunc(rule.sets, func(set string) bool { return !hasAny(known, set) }) {
			return rule.meaning
		}
	}
	return Unknown
}

func hasAny(known map[string]bool, set string) bool {
	for word := range strings.FieldsSeq(set) {
		if known[word] {
			return true
		}
	}
	return false
}

// splitName returns the words of a name in lower case. It splits at camelCase and at anything but a letter.
func splitName(name string) []string {
	var spaced strings.Builder
	var before rune
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		before = r
	}
	return strings.Fields(spaced.String())
}
