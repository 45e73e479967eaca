package value

import (
	"errors"
	"sync"

	"github.com/shopspring/decimal"
)

var errMagnitude = errors.New("its word for thousands or millions is unclear; set locale")

// An amountWord is what a word means beside a number.
type amountWord struct {
	zeros           int32
	localZeros      map[string]int32 // by language, for "mil", which is a thousand or a million
	free, to, cents bool
}

var amountWords = sync.OnceValue(func() phrasebook[amountWord] {
	book := phrasebook[amountWord]{}
	for e := range entries() {
		for _, text := range e.phrases {
			switch e.role {
			case "zeros":
				book.add(phrase(text)).zeros = int32(e.number)
			case "local-zeros":
				w := book.add(phrase(text))
				if w.localZeros == nil {
					w.localZeros = map[string]int32{}
				}
				w.localZeros[e.language] = int32(e.number)
			case "free":
				book.add(phrase(text)).free = true
			case "to":
				book.add(phrase(text)).to = true
			case "cents":
				book.add(phrase(text)).cents = true
			}
		}
	}
	return book
})

// magnify applies the words after a figure: 1.2k, 3 million, 1億2000万.
func (a amounts) magnify(f *figure) {
	f.zeros = a.zerosOfLetter(*f)
	if f.zeros > 0 {
		f.value, f.end = f.value.Shift(f.zeros), f.end+1
		return
	}
	end, w := amountWords().longest(a.tokens, f.end)
	if w == nil || w.zeros == 0 && w.localZeros == nil {
		return
	}
	if isUnspaced(a.at(f.end).firstRune()) && !isThai(a.at(f.end).firstRune()) {
		a.sumMyriads(f)
		return
	}
	for words := 0; words < 2 && w != nil && (w.zeros > 0 || w.localZeros != nil); words++ { // two, for "mil millones"
		zeros, known := w.localZeros[a.locale.language]
		if !known {
			zeros = w.zeros
		}
		if zeros == 0 {
			f.err = errMagnitude
		}
		f.value, f.zeros, f.end = f.value.Shift(zeros), f.zeros+zeros, end
		if a.at(end).isSign(".") {
			f.end++
		}
		end, w = amountWords().longest(a.tokens, f.end)
	}
}

// zerosOfLetter reads k, M and B, where they cannot be kelvins, metres or bytes.
func (a amounts) zerosOfLetter(f figure) int32 {
	letter := a.at(f.end)
	if letter.kind != word || len(letter.text) != 1 || a.at(f.end+1).isSign("²³/") || a.at(f.end+1).kind == digits && !a.at(f.end+1).spaced {
		return 0
	}
	sign := a.markAfter(f.end + 1)
	// Beside a currency, the letter is surely a magnitude.
	sure := f.before.found() && !letter.spaced || sign.found() && (letter.capitals || !a.at(sign.start).spaced)
	attachedCapital := letter.capitals && !letter.spaced
	switch letter.text {
	case "k":
		if sure || !letter.capitals || attachedCapital && f.value.LessThan(decimal.New(1000, 0)) {
			return 3
		}
	case "m":
		if sure || attachedCapital || letter.capitals && f.before.found() {
			return 6
		}
	case "b":
		if a.locale.language == "tr" && letter.capitals { // Turkish "bin" is a thousand
			return 3
		}
		if sure || attachedCapital && !f.value.IsInteger() {
			return 9
		}
	}
	return 0
}

// sumMyriads adds up a Chinese, Japanese or Korean number such as 1億2千万 or 3만 5000.
func (a amounts) sumMyriads(f *figure) {
	var total, section decimal.Decimal
	part, ceiling := f.value, int32(maxExponent)
	const maxParts = 8 // more than any real price has
	for range maxParts {
		end, w := amountWords().longest(a.tokens, f.end)
		if w == nil || w.zeros == 0 || w.zeros >= ceiling {
			break
		}
		if w.zeros < 4 {
			section = section.Add(part.Shift(w.zeros))
		} else {
			total = total.Add(section.Add(part).Shift(w.zeros))
			section = decimal.Decimal{}
			ceiling = w.zeros
		}
		part, f.end, f.zeros = decimal.Decimal{}, end, w.zeros
		if next := a.at(end); next.kind == digits && (!next.spaced || isHangul(a.at(end-1).firstRune())) {
			n := a.numeralAt(end, false)
			part, f.err = n.value('.', false)
			f.end = n.end
		}
	}
	f.value = total.Add(section).Add(part)
}

func isThai(r rune) bool   { return r >= 0xe00 && r <= 0xe7f }
func isHangul(r rune) bool { return r >= 0xac00 && r <= 0xd7a3 }
