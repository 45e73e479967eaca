package pager

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// The parts of the regular expressions for notices such as "Showing 21-40 of 485 results".
const (
	figure = `(\d{1,3}(?:[,. '’]\d{3}){1,2}\b|\d{1,9})`
	of     = `(?:of|out of|of a total of|von|sur|de|di|van|av|af|z|ze|din|dari|из|з|із|από|trên|/)`
	to     = `(?:[-–—~～〜]|to|through|bis|à|a|al|tot|t/m|до|по)`
	things = `(?:results?|products?|items?|records|entries|listings|matches|jobs|` +
		`ergebnisse|treffer|produkte|artikel|résultats|produits|articles trouvés|annonces|resultados|productos|artículos|produtos|itens|` +
		`risultati|prodotti|resultaten|producten|resultat|resultater|produkter|träffar|tulosta|tuotetta|wyników|produktów|výsledků|produktů|` +
		`találat|rezultate|produse|sonuç|ürün|kayıt|αποτελέσματα|προϊόντα|результат(?:а|ов|ів|и)?|товар(?:а|ов|ів|и)?|hasil|produk|kết quả|sản phẩm)`
	inAll = `(?:total|in total|totale|totaal|gesamt|insgesamt|au total|en total|toplam|всего)`
	found = `(?:found|in total|total|available|gefunden|trouvés|encontrados|trovati|gevonden|bulundu|listeleniyor)`
)

// The patterns are large, so they are compiled when first needed. All expect lower case.
var (
	pageThenPages = patterns(
		`(?:^|\PL)`+pageWords+`:? ?`+figure+` ?`+of+` ?`+figure,
		`第 ?`+figure+` ?[页頁]?[ ,，]*(?:/|共|/ ?共) ?`+figure+` ?[页頁]`,
		figure+` ?/ ?`+figure+` ?(?:ページ|페이지|[页頁])`,
	)
	rangeThenTotal = patterns(
		figure+` ?`+to+` ?`+figure+` (?:`+things+` )?\(?`+of+` `+figure,
		figure+` ?`+to+` ?`+figure+`[,;.]? \(?`+inAll+`:? `+figure,
		figure+` ?`+to+` ?`+figure+`[,;.]? \(?`+figure+` (?:`+things+` |rows )?`+inAll,
	)
	totalThenRange = patterns(figure + ` ?件中 ?` + figure + ` ?件?目? ?` + to + ` ?` + figure)
	shownThenTotal = patterns(`(?:^|\pL:? )` + figure + ` ` + of + ` ` + figure + ` ` + things + `(?:\PL|$)`)
	bareCount      = patterns(
		`^(?:(?:we )?found |showing all |total:? |toplam |найдено:? |знайдено:? )?\(?`+figure+` `+things+`(?: `+found+`)?(?:[.:!)]?$| (?:for|für|pour|para|per|voor) ["“„«'‘])`,
		`^(?:total )?`+things+`(?: `+found+`)?: ?`+figure+`$`,
		`^(?:共|共有|全|総数|検索結果[:：]?|총) ?`+figure+` ?(?:件|条|條|筆|个|個|건|개)(?:结果|結果|商品|记录|資料)?$`,
	)
	estimate = patterns(`(?:^|\PL)(?:about|approx\pL*|around|over|more than|at least|up to|top|etwa|ungefähr|ca|über|mehr als|environ|plus de|` +
		`aproximadamente|cerca de|más de|mais de|circa|oltre|ongeveer|meer dan|yaklaşık|около|примерно|более)\.? \d|[约約약] ?\d|` +
		`\d ?\+|以上|\d[.,]\d\d?(?:\D|$)|\d ?(?:k|m|million|thousand)(?:\PL|$)`)
)

// patterns returns a function that gives the figures of the first pattern to match a text, or nil.
func patterns(sources ...string) func(text string) []int {
	compiled := sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, source := range sources {
			all = append(all, regexp.MustCompile(source))
		}
		return all
	})
	return func(text string) []int {
		for _, pattern := range compiled() {
			if match := pattern.FindStringSubmatch(strings.ToLower(text)); match != nil {
				figures := []int{}
				for _, group := range match[1:] {
					figures = append(figures, integer(group))
				}
				return figures
			}
		}
		return nil
	}
}

// readPageOf reads "Page 2 of 50".
func readPageOf(text string) (page, pages int, ok bool) {
	if f := pageThenPages(text); f != nil && f[0] >= 1 && f[0] <= f[1] && estimate(text) == nil {
		return f[0], f[1], true
	}
	return 0, 0, false
}

// timeTaken matches "0.0004 seconds", which would make the total beside it look like an estimate.
var timeTaken = regexp.MustCompile(`(?i)\d+[.,]\d+ ?(?:ms|s|sec|seconds?)\b`)

// rangeTolerance is the factor by which a range may differ from the number of cards, since some cards may be
// adverts and others not drawn yet.
const rangeTolerance = 2

// readRange reads the place of the first card and the total in "Showing 21-40 of 485" or "20 of 485 products".
// A range much wider or narrower than the cards is about some other list.
func readRange(text string, cards int) (from, total int, ok bool) {
	from, to := 1, 0
	text = timeTaken.ReplaceAllString(text, "")
	if f := rangeThenTotal(text); f != nil {
		from, to, total = f[0], f[1], f[2]
	} else if f := totalThenRange(text); f != nil {
		total, from, to = f[0], f[1], f[2]
	} else if f := shownThenTotal(text); f != nil {
		to, total = f[0], f[1]
	} else {
		return 0, 0, false
	}
	if from == 0 && to > 0 { // the site counts from zero
		from, to = 1, to+1
	}
	shown := min(to, total) - from + 1
	fits := cards == 0 || cards <= rangeTolerance*to && shown <= rangeTolerance*cards
	return from, total, shown > 0 && fits && estimate(text) == nil
}

// readCount reads a text that is no more than "485 products".
func readCount(text string) (total int, ok bool) {
	if f := bareCount(text); f != nil && f[0] > 0 && estimate(text) == nil {
		return f[0], true
	}
	return 0, false
}

// clauseBreak matches what parts two statements on one line. A comma without a space may be inside a figure.
var clauseBreak = regexp.MustCompile(`[\[\]()（）|·•，]|[,;] `)

// readCountBesidePages reads the count in a line that also counts pages, such as "485 products (page 2 of 25)".
func readCountBesidePages(text string) (total int, ok bool) {
	var counts votes
	for _, clause := range clauseBreak.Split(text, -1) {
		if count, ok := readCount(strings.TrimSpace(clause)); ok {
			counts.add(count)
		}
	}
	return counts.agreed(), counts.agreed() > 0
}

// integer reads a number with or without thousands separators.
func integer(text string) int {
	value, _ := strconv.Atoi(strings.Join(digits.FindAllString(text, -1), "")) // the patterns bound its length
	return value
}
