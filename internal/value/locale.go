// Package value reads what people write: amounts, currencies, dates and yes or no, in the spellings of many places.
// Start with [Locale.Money] and [Locale.Moment], which read a value, or [IsPrice] and [IsDate], which tell what a
// text is. The package is given text, and never asks the machine for its time or locale.
//
// A wrong value is worse than none, so what can be read two ways is an error. The readers' errors never quote
// the text: a caller may count them by their message.
//
// The words are data, one model-written file a language in the folder words. Case and accents do not count.
package value

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// Locale is a site's convention for numbers and dates. The zero value assumes none.
type Locale struct {
	language  string
	region    string // as written, or else the likeliest for the language
	point     byte   // the decimal separator, or 0 if it is not known
	order     order  // of a date that ends in its year
	yearFirst bool   // 24/05/03 begins with its year
}

// An order says how to read 01/02/2024.
type order uint8

const (
	eitherFirst order = iota
	dayFirst
	monthFirst
)

// ParseLocale reads a name such as de, en-GB or pt_BR. The empty name gives the zero value.
func ParseLocale(name string) (Locale, error) {
	if name == "" {
		return Locale{}, nil
	}
	tag, err := language.Parse(name)
	base, certainty := tag.Base()
	if err != nil || certainty != language.Exact {
		return Locale{}, fmt.Errorf("%q is no locale; write a language, or one with its region, such as de or en-GB", name)
	}
	region, certainty := tag.Region()
	l := Locale{language: base.String(), region: region.String()}
	if usual, ok := languageAliases[l.language]; ok {
		l.language = usual
	}
	l.point = l.decimalSeparator()
	l.order, l.yearFirst = l.dateOrder(certainty == language.Exact)
	return l, nil
}

var languageAliases = map[string]string{"nb": "no", "nn": "no", "tl": "fil", "iw": "he", "in": "id", "yue": "zh", "cmn": "zh"}

func (l Locale) decimalSeparator() byte {
	switch {
	case l.language == "es" && among(l.region, "419 BZ CU DO GT HN MX NI PA PE PR SV US"),
		among(l.language, "de it") && among(l.region, "CH LI"):
		return '.'
	case l.language == "en" && among(l.region, "150 AT BE DE DK FI NL SE SI ZA"),
		l.language == "ar" && among(l.region, "DZ LY MA MR TN"):
		return ','
	case among(l.language, "am ar bn cy en fa fil ga gu he hi ja kn ko ml mn mr ms mt my ne pa si sw ta te th ur zh zu"):
		return '.'
	case among(l.language, "af az be bg bs ca cs da de el es et eu fi fo fr gl hr hu hy id is it ka kk ky lb lo lt lv "+
		"mk nl no pl pt ro ru sk sl sq sr sv tg tk tr uk uz vi"):
		return ','
	}
	return 0
}

func (l Locale) dateOrder(regionWritten bool) (_ order, yearFirst bool) {
	switch {
	case l.language == "en" && !regionWritten:
		return eitherFirst, false
	case l.language == "fil", l.language == "en" && among(l.region, "AS GU MH MP PR UM US VI"):
		return monthFirst, false
	case among(l.region, "CA PA PH PR US"): // both orders are in daily use
		return eitherFirst, false
	case l.language == "zh" && among(l.region, "HK MO SG"):
		return dayFirst, false
	case among(l.language, "eu hu ja ko lt mn zh"):
		return eitherFirst, true
	}
	return dayFirst, false
}

// among reports whether a word is in a list that is separated by spaces.
func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
