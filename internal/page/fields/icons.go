package fields

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// An icon is a kind of picture that stands for a value.
type icon int

const (
	noIcon icon = iota
	stars       // a rating
	symbol      // a tick, a cross, or another small picture that is all there is in a table's cell
)

// spellIcons replaces each picture of a value with the value in words, so that the rest of the package sees only text.
func spellIcons(n *node) {
	for _, child := range n.children {
		if child.isText() {
			continue
		}
		text, kind := ratingOf(child), stars
		if text == "" && (cellTags[child.tag] || child.tag == "dd" || strings.HasSuffix(child.attr("role"), "cell")) {
			text, kind = symbolIn(child), symbol
		}
		if text == "" {
			spellIcons(child)
			continue
		}
		child.icon, child.image = kind, ""
		child.children = []*node{{element: child.element, data: text, parent: child, order: child.order}}
	}
}

var (
	ratingWords   = dom.Set("star stars rating ratings rated")
	ratingInWords = regexp.MustCompile(`^\D*?(\d\d?(?:[.,]\d\d?)?)(?:\D|$)`)
	ratingInClass = regexp.MustCompile(`(?i)(?:stars?|rating|rated)[-_]*(?:[a-z]+[-_])?([0-5])(?:[-_]?(\d))?(?:\s|$)`)
	ratingInStyle = regexp.MustCompile(`--[\w-]*(?:rating|value|stars|score)\s*:\s*(\d(?:\.\d+)?)\s*(?:;|$)`)
	filledWidth   = regexp.MustCompile(`(?:^|[;\s])width\s*:\s*([\d.]+)%`)
	numberWords   = strings.Fields("zero one two three four five")
)

const maxStars = 5

// ratingOf returns the number that a row of stars shows, or "" if n is none.
func ratingOf(n *node) string {
	isNoStar := func(inner *node) bool {
		return isWords(inner) || inner.tag == "button" || inner.tag == "input" || inner != n && inner.link != "" || inner.image != "" && !isIconImage(inner)
	}
	if n.contains(isNoStar) {
		return ""
	}
	isNamed := n.hasClassWord(ratingWords)
	if stated := statedRating(n, isNamed); stated != "" {
		return stated
	}
	if isNamed {
		// The filled bar lies in or over one of full width.
		var percents []float64
		for inner := range n.all() {
			if width := filledWidth.FindStringSubmatch(inner.attr("style")); width != nil {
				percent, _ := strconv.ParseFloat(width[1], 64) // the pattern admits only a number
				percents = append(percents, percent)
			}
		}
		if percents != nil {
			return formatStars(slices.Min(percents) * maxStars / 100)
		}
	}
	return countStars(n, isNamed)
}

// statedRating returns the rating that an element's attributes give in figures or in a word.
func statedRating(n *node, isNamed bool) string {
	for _, name := range []string{"data-rating", "aria-label", "title", "alt"} {
		text := n.attr(name)
		speaksOfStars := isNamed || name == "data-rating" || slices.ContainsFunc(wordsOf(text), func(word string) bool { return ratingWords[word] })
		if number := ratingInWords.FindStringSubmatch(text); number != nil && speaksOfStars && (n.tag != "img" || isIconImage(n)) {
			return strings.Replace(number[1], ",", ".", 1)
		}
	}
	if !isNamed {
		return ""
	}
	if variable := ratingInStyle.FindStringSubmatch(n.attr("style")); variable != nil {
		return variable[1]
	}
	if digits := ratingInClass.FindStringSubmatch(n.attr("class")); digits != nil {
		return strings.TrimSuffix(strings.TrimSuffix(digits[1]+"."+digits[2], ".0"), ".")
	}
	for _, word := range wordsOf(n.attr("class")) {
		if number := slices.Index(numberWords, word); number >= 0 && n.hasClassWord(halfStarWords) {
			return strconv.Itoa(number) + ".5"
		} else if number >= 0 {
			return strconv.Itoa(number)
		}
	}
	return ""
}

var (
	emptyStarWords  = dom.Set("empty off o far outline outlined regular border inactive gray grey muted blank unfilled")
	filledStarWords = dom.Set("full filled fill on active checked yellow amber gold")
	halfStarWords   = dom.Set("half")
)

// countStars counts the filled stars among the children of n, which are glyphs or icons.
func countStars(n *node, isNamed bool) string {
	icons := filter(n.children, func(child *node) bool { return !child.isText() })
	glyphs := n.part(filter(n.children, (*node).isText)).text()
	isGreyedOut := func(star *node) bool { return star.hasClassWord(emptyStarWords) }
	if len(icons) == 0 || glyphs != "" && every(icons, isGreyedOut) {
		filled := strings.Count(glyphs, "★") + strings.Count(glyphs, "⭐")
		// One star is a rating only if the markup says so; otherwise it is as likely to mark a favourite.
		if total := filled + strings.Count(glyphs, "☆") + len(icons); total > 1 || total == 1 && isNamed {
			return strconv.Itoa(filled)
		}
		return ""
	}
	isStar := func(star *node) bool {
		return star.hasClassWord(ratingWords) || strings.ContainsAny(star.text(), "★☆")
	}
	areStars := len(icons) > 1 && every(icons, isStar)
	areDrawings := len(icons) == maxStars && icons[0].tag == "svg" && (isNamed || icons[0].hasClassWord(filledStarWords))
	isRowOfRows := slices.ContainsFunc(icons, func(star *node) bool { return len(star.children) > 1 })
	if !areStars && !areDrawings || len(icons) > 2*maxStars || isRowOfRows {
		return ""
	}
	return filledStars(icons)
}

// filledStars returns "" if the stars differ in a way that it cannot read.
func filledStars(icons []*node) string {
	marksFilled := slices.ContainsFunc(icons, func(star *node) bool { return star.hasClassWord(filledStarWords) })
	filled := 0.0
	for _, star := range icons {
		switch {
		case star.hasClassWord(halfStarWords):
			filled += 0.5
		case star.hasClassWord(emptyStarWords), star.text() == "☆", marksFilled && !star.hasClassWord(filledStarWords):
		case star.attr("class") != icons[0].attr("class") || star.image != icons[0].image:
			return ""
		default:
			filled++
		}
	}
	return formatStars(filled)
}

func formatStars(number float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(number, 'f', 1, 64), ".0")
}

var (
	tickWords  = dom.Set("check checkmark checked tick ok yes true done")
	crossWords = dom.Set("times cross x xmark close no false")
)

// symbolIn returns the meaning of a cell that shows only a symbol: "yes", "no", or what the symbol's tooltip says.
func symbolIn(cell *node) string {
	if cell.hasWords() || cell.contains(func(n *node) bool { return isLink(n) || n.tag == "button" || n.image != "" && !isIconImage(n) }) {
		return ""
	}
	switch text := cell.text(); {
	case strings.ContainsAny(text, "✓✔✅☑"):
		return "yes"
	case strings.ContainsAny(text, "✗✘✕✖❌☐"):
		return "no"
	}
	var meanings []string
	for n := range cell.all() {
		if meaning := meaningOf(n); n != cell && !n.isText() && meaning != "" && !slices.Contains(meanings, meaning) {
			meanings = append(meanings, meaning)
		}
	}
	return strings.Join(meanings, ", ")
}

func meaningOf(n *node) string {
	tooltip := cmp.Or(n.attr("aria-label"), n.attr("alt"), n.attr("title"))
	switch {
	case n.tag == "input" && (n.attr("type") != "checkbox" || !dom.HasAttr(n.element, "disabled")):
		return "" // a box that can be ticked selects the row
	case n.tag == "input" && dom.HasAttr(n.element, "checked"):
		return "yes"
	case n.tag == "input":
		return "no"
	case tooltip != "":
		return tooltip
	}
	words := wordsOf(n.attr("class") + " " + n.attr("data-icon") + " " + fileName(n.image))
	switch isLeaf := !slices.ContainsFunc(n.children, func(child *node) bool { return !child.isText() }); {
	case isLeaf && hasAny(words, tickWords):
		return "yes"
	case isLeaf && n.tag != "div" && hasAny(words, crossWords):
		return "no"
	}
	return ""
}

// maxIconPixels is the size of a large icon. The smallest thumbnails and avatars are larger.
const maxIconPixels = 24

var iconWords = dom.Set(`icon icons ico sprite sprites emoji emoticon smilie smilies smiley
	spacer pixel blank clear transparent button buttons arrow star stars`)

// isIconImage reports whether an image is a part of the site's design, and no picture of the record.
func isIconImage(n *node) bool {
	for _, name := range []string{"width", "height"} {
		if pixels, err := strconv.Atoi(strings.TrimSuffix(n.attr(name), "px")); err == nil && pixels <= maxIconPixels {
			return true
		}
	}
	path, _, _ := strings.Cut(n.image, "?")
	isPhoto := strings.HasSuffix(path, ".jpg") || strings.HasSuffix(path, ".jpeg") || strings.HasSuffix(path, ".webp")
	return !isPhoto && (n.hasClassWord(iconWords) || hasAny(wordsOf(path), iconWords))
}

func fileName(address string) string { return address[strings.LastIndexByte(address, '/')+1:] }
