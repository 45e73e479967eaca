package labels

import (
	"embed"
	"io/fs"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A role is the part that a phrase plays in a text. Roles are bits, so that one value holds a set of them.
type role uint32

const (
	next role = 1 << iota
	more      // "more", which counts only if all other words are known
	load      // "load more", which counts even beside unknown words
	previous
	first
	last
	filler    // changes no meaning: "go to", "page", "results"
	one       // a single thing: "next article" leaves the list
	aside     // something other than the list: "more filters", "next month"
	elsewhere // a whole phrase that leaves the list: "read more"
	risky
	acts // risky unless the label also moves the list: "archive", but not "load more from the archive"
	reject
	accept
	number

	// The roles from here on belong to notices, and those above to controls.
	end  // says that a list has ended, wherever it stands
	done // says that a list has ended only if it is the whole text
	consent
	everything // "all"

	// These roles count only for a whole text.
	advert  // marks a card as paid for
	loading // holds the place of what is to come
)

var roles = map[string]role{
	"next": next, "more": more, "load": load, "previous": previous, "first": first, "last": last,
	"filler": filler, "one": one, "aside": aside, "elsewhere": elsewhere, "risky": risky, "acts": acts,
	"reject": reject, "accept": accept, "end": end, "done": done, "consent": consent, "all": everything,
	"advert": advert, "loading": loading,
}

//go:embed words/*.txt
var wordFiles embed.FS

// A dictionary gives the roles of phrases. The beginnings of a phrase are in it too, with no role,
// so that a search knows when to stop.
type dictionary map[string]role

// Notices have a dictionary of their own, because "cookies" is filler on a button and the subject of a dialog.
var dictionaries = sync.OnceValue(func() (all struct{ controls, notices dictionary }) {
	all.controls, all.notices = dictionary{numberWord: number}, dictionary{}
	for name, phrase := range entries() {
		if role := roles[name]; role < end {
			all.controls.add(split(phrase), role)
		} else if role < advert {
			all.notices.add(split(phrase), role)
		}
	}
	return all
})

// wholePhrases has the phrases that count only as a whole text, as they are written.
var wholePhrases = sync.OnceValue(func() dictionary {
	phrases := dictionary{}
	for name, phrase := range entries() {
		phrases[strings.ToLower(strings.TrimSpace(phrase))] |= roles[name] & (advert | loading)
	}
	return phrases
})

// entries yields every phrase of every language, with the name of its role.
func entries() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		files, _ := fs.Glob(wordFiles, "words/*") // embedded files cannot fail
		for _, file := range files {
			text, _ := wordFiles.ReadFile(file)
			for line := range strings.Lines(string(text)) {
				if strings.HasPrefix(line, "#") {
					continue
				}
				name, patterns, _ := strings.Cut(line, ":")
				for pattern := range strings.SplitSeq(patterns, ",") {
					for _, phrase := range expand(pattern) {
						if !yield(name, phrase) {
							return
						}
					}
				}
			}
		}
	}
}

// expand turns "load/show more" into "load more" and "show more".
func expand(pattern string) []string {
	phrases := []string{""}
	for place := range strings.FieldsSeq(pattern) {
		var longer []string
		for _, phrase := range phrases {
			for word := range strings.SplitSeq(place, "/") {
				longer = append(longer, phrase+" "+word)
			}
		}
		phrases = longer
	}
	return phrases
}

func (d dictionary) add(words []string, r role) {
	for length := 1; length < len(words); length++ {
		d[strings.Join(words[:length], " ")] |= 0 // enters the beginning, and keeps any role that it has
	}
	d[strings.Join(words, " ")] |= r
}

// A reading is what a dictionary found in a text.
type reading struct {
	roles   role
	opening role // of the first phrase; zero if the text opens with an unknown word
	unknown int  // how much of the text is in no known phrase; see wordWeight
}

// wordWeight is what an unknown word adds to reading.unknown. A letter of a script without spaces adds 1,
// since a word in such a script has about three letters.
const wordWeight = 3

func (r reading) has(anyOf role) bool { return r.roles&anyOf != 0 }

// read takes the longest known phrase at each place, so "read more" is never "more".
func (d dictionary) read(words []string) reading {
	var said reading
	for len(words) > 0 {
		found, length := d.longest(words)
		if isFirst := said == (reading{}); isFirst {
			said.opening = found
		}
		if letter, _ := utf8.DecodeRuneInString(words[0]); found == 0 && isUnspaced(letter) {
			said.unknown++
		} else if found == 0 {
			said.unknown += wordWeight
		}
		said.roles |= found
		words = words[max(length, 1):]
	}
	return said
}

func (d dictionary) longest(words []string) (found role, length int) {
	for n := 1; n <= len(words); n++ {
		r, ok := d[strings.Join(words[:n], " ")]
		if !ok {
			break
		}
		if r != 0 {
			found, length = r, n
		}
	}
	return found, length
}

// numberWord stands for any number.
const numberWord = "0"

// split returns the words of text, in lower case and without accents.
// In a script without spaces, each letter counts as a word.
func split(text string) []string {
	var spaced strings.Builder
	inNumber := false
	for _, r := range fold(text) {
		switch {
		case unicode.IsDigit(r):
			if !inNumber {
				spaced.WriteString(" " + numberWord + " ")
			}
		case isUnspaced(r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsMark(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
		inNumber = unicode.IsDigit(r)
	}
	return strings.Fields(spaced.String())
}

// fold removes the differences of case, accents and width from a text.
func fold(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36F, r >= 0x64B && r <= 0x655: // European accents, Arabic vowels
			return -1
		case r == '\u00ad', unicode.Is(unicode.Variation_Selector, r): // a soft hyphen, or a mark that picks a glyph
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r)) // by way of the capital, so that ı equals i and ς equals σ
	}, norm.NFKD.String(text)))
}

// isUnspaced reports whether r is in a script without spaces between words.
// Korean counts as one, since its spaces are optional: "더 보기", "더보기".
func isUnspaced(r rune) bool {
	const firstThai = 0xE00 // the other scripts come later, so European letters need no table lookup
	return r >= firstThai && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}
