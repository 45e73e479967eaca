package fields

import (
	"cmp"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// nameInVocabulary returns what a name such as product-title or authorName calls a value, or "". The last word that
// is known decides, but "name" only says of what: authorName is an author.
func nameInVocabulary(name string) (found string) {
	words := wordsOf(name)
	if len(words) == 0 || isUtility(name) {
		return ""
	}
	words = mapped(words, withoutGluedPrefix)
	endsInKnownWord := false
	for i, word := range words {
		known := vocabulary[word]
		if i > 0 {
			known = cmp.Or(vocabulary[words[i-1]+word], known) // "user-title" is "usertitle"
		}
		if endsInKnownWord = known != ""; endsInKnownWord && (known != "name" || found == "" || found == "body") {
			found = known
		}
	}
	// In "price-note" the value is no price. But "price-wrapper" and "price-2" hold one.
	if last := words[len(words)-1]; !endsInKnownWord && !fillerWords[last] && !hasDigit(last) {
		return ""
	}
	return found
}

// gluedEnding matches a name that is written as one word, such as newstitle and postdate.
var gluedEnding = regexp.MustCompile(`^\w{3,}(title|price|author|description|summary|category|rating|signature)$|` +
	`^(?:post|pub|news|msg|\w{3,}ed)(date)$`)

func withoutGluedPrefix(word string) string {
	if found := gluedEnding.FindStringSubmatch(word); found != nil && vocabulary[word] == "" {
		return found[1] + found[2]
	}
	return word
}

var (
	// utilityClass matches the classes that only say how something looks.
	utilityClass = regexp.MustCompile(`^(u|text|font|bg|col|row|flex|grid|d|[mp][trblxyse]?|w|h|min|max|gap|space|align|float|pull|` +
		`justify|items|border|rounded|line|leading|tracking|shadow|overflow|display|object|aspect|break|color|whitespace|place|` +
		`fw|fs|lh|fa|icon|btn|hover|transition|a-(size|color|text|spacing))(-|$)|(?i)typography|mantine|chakra`)
	// fillerWords say nothing of what an element holds.
	fillerWords = dom.Set(`link links text txt value val label content container wrapper wrap inner outer holder box block area
		item items list cell field info data meta card product post entry result results search listing article main js el element
		root left right top bottom primary secondary small large big sm md lg xl bold strong light dark muted
		grey gray red green blue white black inline clearfix truncate ellipsis clamp center first last new default normal full
		line row col column columns span count number num img image images current final sale now views footer header
		relative absolute group uppercase lowercase capitalize italic underline nowrap button icon emphasis upper lower
		disabled enabled modal track chunk clear width height grid view ui styles style smalltext
		one two three four five six seven eight nine ten eleven twelve half third quarter`)
)

func isUtility(class string) bool { return utilityClass.MatchString(class) }

// isWord reports whether people can say a word, which tells it from an abbreviation or a hash.
func isWord(word string) bool {
	const minLetters = 3
	return len(word) >= minLetters && !hasDigit(word) && strings.ContainsAny(word, "aeiouy") && !consonantRun.MatchString(word)
}

var consonantRun = regexp.MustCompile(`^[^aeiouy]{4}|[^aeiouy]{5}|^(b[^aeiouylr]|[dfgp][^aeiouylrhsw]|[jlmnqrvxz][^aeiouy])`)

// generatedClass matches what build tools make up: css-1x2y3z, sc-bdVaJa, BNeawe.
var generatedClass = regexp.MustCompile(`^(css|sc|jsx|svelte|ng|emotion)-|^_|\d\D|\p{Lu}{2}\p{Ll}|\p{Lu}\p{Ll}?\p{Lu}|\p{Ll}\p{Lu}$`)

// moduleHash matches the end of a class of CSS modules, as in Card_title__x7Kq2.
var moduleHash = regexp.MustCompile(`__?[\w-]{0,7}(\d|\p{Ll}\p{Lu}\w?\p{Lu})[\w-]{0,7}$`)

// tellingWords returns the words of a class that say what its element is. It returns none for a generated class.
func tellingWords(class string) []string {
	class = moduleHash.ReplaceAllString(class, "")
	if block, _, _ := strings.Cut(class, "--"); !fillerWords[block] { // a modifier counts only if the block says nothing
		class = block
	}
	if isUtility(class) || generatedClass.MatchString(class) {
		return nil
	}
	if at := strings.LastIndex(class, "__"); at >= 0 {
		class = class[at:]
	}
	return filter(wordsOf(class), func(word string) bool { return !fillerWords[word] && isWord(word) })
}

// classRank is higher for a class that is likelier to outlive a rebuild of the site's styles.
func classRank(class string) int {
	switch {
	case generatedClass.MatchString(class):
		return 0
	case isUtility(class):
		return 1
	case nameInVocabulary(class) != "":
		return 3
	}
	return 2
}

// namesOf returns what the markup calls an element, the most reliable first.
func namesOf(n *node) []string {
	if n.tag == lineTag {
		return nil
	}
	// With underscores, a test id such as text-location is not taken for a utility class.
	names := mapped([]string{"itemprop", "data-field", "data-testid", "data-test"}, func(attr string) string {
		return strings.ReplaceAll(n.attr(attr), "-", "_")
	})
	classes := mapped(n.classes, func(class string) string { return moduleHash.ReplaceAllString(class, "") })
	return filter(append(names, classes...), func(name string) bool { return name != "" })
}

// maxNameLevels is how far out a name may stand. Beyond that, it names a block and not a value.
const maxNameLevels = 3

// owners returns the column's element, and those around it that hold no other text. Their names are the column's.
func (c *column) owners() (owners []*node) {
	first := c.firsts[0].node
	if inner := filter(first.children, (*node).hasWords); len(inner) == 1 && !inner[0].isText() && c.attr == textOf {
		owners = append(owners, inner[0])
	}
	room := len(first.text()) + maxLineLength // for the texts beside a link or an image
	switch {
	case c.isList:
		room = math.MaxInt
	case c.isText() && slices.ContainsFunc(first.classes, func(class string) bool { return len(tellingWords(class)) > 0 }):
		room = len(first.text())
	case c.isText():
		room = 2*len(first.text()) + len("posted by") // for a caption
	}
	for n := first; n.parent != nil && len(owners) <= maxNameLevels && len(n.text()) <= room; n = n.parent {
		owners = append(owners, n)
	}
	return owners
}

// needDigits are the names that fit no column without a digit, whatever its class says.
var needDigits = dom.Set("price date time year phone score rank views likes votes")

// vocabularyName returns the column's name in the vocabulary, or "".
func (c *column) vocabularyName() (found string) {
	for _, n := range c.owners() {
		for _, name := range namesOf(n) {
			known := nameInVocabulary(name)
			if known == "body" && c.meanLength() < maxNameLength || needDigits[known] && c.attr == textOf && !slices.ContainsFunc(c.texts, hasDigit) {
				continue
			}
			if known == "name" || known == "title" && found == "name" {
				found = known // an element further out may say whose name it is
			} else if known != "" && (found == "" || known != "body") {
				return known
			}
		}
	}
	return found
}

// maxTellingClasses is how many classes an element may have for one to be its name. More are there for styling.
const maxTellingClasses = 2

// className returns a name from a class that is made of words, or "".
func (c *column) className() string {
	const maxWords = 3
	for _, n := range c.owners() {
		if len(n.classes) > maxTellingClasses {
			continue
		}
		for _, name := range namesOf(n) {
			if words := tellingWords(name); len(words) > 0 {
				return strings.Join(words[max(len(words)-maxWords, 0):], "_")
			}
		}
	}
	return ""
}

// lastClassName returns the words of the element's last class, which sets it apart from the like elements beside it.
func (c *column) lastClassName() string {
	classes := c.firsts[0].classes
	if len(classes) == 0 {
		return ""
	}
	return strings.Join(tellingWords(classes[len(classes)-1]), "_")
}

// qualifiers returns words for what is around the column, from the nearest.
func (c *column) qualifiers() (words []string) {
	for n := c.firsts[0].node; n.parent != nil; n = n.parent {
		for _, name := range namesOf(n) {
			words = append(words, tellingWords(name)...)
		}
	}
	return words
}

// linkTargetName returns what the column's links lead to, such as "category" for /category/tea, or "".
func (c *column) linkTargetName() string {
	name, times := commonest(mapped(c.firsts, func(m match) string {
		link := m.linkAround()
		if link == nil || link.parent == nil {
			return ""
		}
		address, err := url.Parse(link.link)
		if err != nil {
			return ""
		}
		parts := strings.Split(strings.Trim(address.Path, "/"), "/")
		if len(address.Query()) == 1 {
			key, _, _ := strings.Cut(address.RawQuery, "=")
			parts = append(parts, key)
		}
		for _, part := range slices.Backward(parts) {
			if words := wordsOf(part); len(words) > 0 && len(words) <= 2 && vocabulary[words[len(words)-1]] != "" {
				return vocabulary[words[len(words)-1]]
			}
		}
		return ""
	}))
	if 2*times <= len(c.firsts) {
		return ""
	}
	return name
}
