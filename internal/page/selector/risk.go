package selector

import (
	"regexp"
	"slices"
	"strings"
)

// Risk is how likely a selector is to break. The risks of its parts add up.
type Risk int

// The risk of each way to name an element. Two or three sturdy names together are still safer than one fragile name.
const (
	byAttribute      Risk = 1
	byMeaningfulTag  Risk = 2
	byWordClass      Risk = 3
	byModuleStem     Risk = 4
	byPosition       Risk = 5
	byCommonTag      Risk = 7
	byUtilityClass   Risk = Fragile
	byGeneratedClass Risk = 2 * Fragile

	// Fragile is the risk from which a rebuild of the site's styles may well break a selector.
	Fragile Risk = 15
)

var (
	classInSelector = regexp.MustCompile(`\.[\w-]+`)
	stepInSelector  = regexp.MustCompile(`[^\s>,]+`)
)

// RiskOf returns the risk of a path of tags, classes and positions, such as a found selector or a place.
func RiskOf(path string) (risk Risk) {
	for _, step := range stepInSelector.FindAllString(path, -1) {
		classes := classInSelector.FindAllString(step, -1)
		for _, class := range classes {
			risk += riskOfClass(class[1:])
		}
		switch {
		case strings.Contains(step, ":nth"):
			risk += byPosition
		case classes == nil && !strings.HasPrefix(step, ":scope"):
			risk += byMeaningfulTag
		}
	}
	return risk
}

func riskOfClass(class string) Risk {
	switch {
	case generatedPrefix.MatchString(class) || moduleStem(class) != "" || slices.ContainsFunc(strings.FieldsFunc(class, isSeparator), isHash):
		return byGeneratedClass
	case utilityClass.MatchString(class):
		return byUtilityClass
	}
	return byWordClass
}

func isSeparator(r rune) bool { return r == '-' || r == '_' }

var (
	// generatedPrefix starts the classes of Emotion, styled-components, styled-jsx, Svelte, Astro and JSS.
	generatedPrefix = regexp.MustCompile(`^(css|sc|jsx|svelte|astro|emotion)-|^jss\d`)
	// utilityClass matches the classes of Tailwind, Bootstrap and their like, which say how an element looks.
	utilityClass = regexp.MustCompile(`^([mp][trblxyse]?|[whzd]|min|max|gap|space|col|text|font|fw|fs|bg|border|rounded|shadow|flex|grid|items|justify|align|` +
		`self|leading|tracking|line|object|overflow|opacity|aspect|float|top|left|right|bottom|inline|tw|u)-|` +
		`^(flex|grid|block|inline|relative|absolute|truncate|border|rounded|shadow|row|col|group|bold|italic|uppercase|underline|small|clearfix)$`)
	// hashLike matches a digit before a letter, several digits, or capitals that start no words, as in "kXyTzq".
	hashLike = regexp.MustCompile(`\d[A-Za-z]|\d{3}|[a-z][A-Z]{2}|^[a-z][A-Z]|[A-Z][a-z]?[A-Z][a-z]?([A-Z]|$)`)
	// moduleClass matches the classes of CSS modules, as Next.js, Vite and webpack or styled-components write them:
	// Card_title__x7Kq2, _title_1x7kq_12, Card-module__title--x7Kq2 and Card__Title-sc-1x7kq-0.
	moduleClass = regexp.MustCompile(`^(?:([A-Za-z][A-Za-z-]*_[A-Za-z][A-Za-z-]*_)_[\w-]{5}|(_[A-Za-z][A-Za-z-]+_)[a-z\d]{5}_\d+|([A-Za-z][A-Za-z_-]+-sc-)[\w-]+)$`)
	hashAtEnd   = regexp.MustCompile(`^([A-Za-z][A-Za-z_-]{2,}[_-])([A-Za-z\d]+)$`)
)

// minHashLength keeps sizes such as "2xl" from being taken for hashes.
const minHashLength = 5

func isHash(word string) bool { return len(word) >= minHashLength && hashLike.MatchString(word) }

// moduleStem returns the part of a generated class that its author wrote, with the separator after it, or "".
func moduleStem(class string) string {
	if found := moduleClass.FindStringSubmatch(class); found != nil {
		return strings.Join(found[1:], "")
	}
	if found := hashAtEnd.FindStringSubmatch(class); found != nil && isHash(found[2]) && !generatedPrefix.MatchString(class) {
		return found[1]
	}
	return ""
}
