package value

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A role is the part that a phrase plays in a date. Roles are bits, so that one value holds a set of them.
type role uint32

const (
	monthName role = 1 << iota
	loose          // a month that is matched only by the beginning of its name
	stem           // enough of a month's name that a grammatical ending may follow
	weekday
	filler   // may stand between the parts of a date: "of", "th"
	noise    // may stand around it: "posted", "by"
	yearMark // follows a year: 年
	era      // precedes a year that counts from the start of an era: 令和

	atWord   // precedes a clock time
	hourMark // follows its hour: "h", "Uhr"
	am
	pm
	night // pm before midnight and am after it
	noon
	midnight
	half

	unit
	count
	since // "vor 3 Tagen"
	ago   // "3 days ago"
	in    // "in 3 days"
	later // "3 days later"
	and
	to
	vague     // makes a count inexact or unreadable: "few", "twenty"
	shift     // a day counted from today
	eitherWay // means both yesterday and tomorrow, as Hindi "kal" does
	justNow
)

var roles = map[string]role{
	"weekday": weekday, "filler": filler, "noise": noise, "year-mark": yearMark, "era": era,
	"at": atWord, "hour-mark": hourMark, "am": am, "pm": pm, "night": night, "noon": noon, "midnight": midnight, "half": half,
	"since": since, "ago": ago, "in": in, "later": later, "and": and, "to": to, "vague": vague,
	"shift": shift, "either-way": eitherWay, "now": justNow,
}

// A sense is what a phrase means in one language.
type sense struct {
	roles    role
	language languageID
	month    int8
	unit     timeUnit
	number   int16 // a count, a shift in days, or the year before an era's first
}

func (s *sense) merge(other sense) {
	s.roles |= other.roles
	s.month, s.unit = max(s.month, other.month), max(s.unit, other.unit)
	if other.number != 0 {
		s.number = other.number
	}
}

type languageID uint8

const (
	everyLanguage languageID = iota // for "pm" and "h"
	english
	maxLanguages = 128
)

// A lexicon has the words for dates in all languages.
type lexicon struct {
	phrases   phrasebook[[]sense]
	languages map[string]languageID
}

//go:embed calendar.txt
var calendarNames string

var dateWords = sync.OnceValue(func() *lexicon {
	lex := &lexicon{phrases: make(phrasebook[[]sense], 1<<14), languages: map[string]languageID{"common": everyLanguage, "en": english}}
	for head, phrases := range lines(calendarNames) {
		lex.addEntry(entry{language: head[0], role: head[1], phrases: phrases})
	}
	for e := range entries() {
		lex.addEntry(e)
	}
	lex.addBeginnings()
	return lex
})

func (lex *lexicon) addEntry(e entry) {
	id, ok := lex.languages[e.language]
	if !ok {
		id = languageID(len(lex.languages))
		lex.languages[e.language] = id
	}
	for i, alternatives := range e.phrases {
		s := sense{language: id, roles: roles[e.role], number: int16(e.number)}
		switch u := slices.Index(unitNames[:], e.role); {
		case e.role == "months":
			s.roles, s.month = monthName, int8(i+1)
		case e.role == "counts":
			s.roles, s.number = count, int16(i+1)
		case u > 0:
			s.roles, s.unit = unit, timeUnit(u)
		case s.roles == 0: // a word for amounts or answers
			return
		}
		for text := range strings.SplitSeq(alternatives, "/") {
			if text != "-" {
				addSense(lex.phrases.add(hanToDigits(phrase(text))), s)
			}
		}
	}
}

func addSense(senses *[]sense, s sense) {
	if i := indexOf(*senses, s.language); i >= 0 {
		(*senses)[i].merge(s)
	} else {
		*senses = append(*senses, s)
	}
}

func indexOf(senses []sense, language languageID) int {
	for i := range senses {
		if senses[i].language == language {
			return i
		}
	}
	return -1
}

// addBeginnings adds each prefix of a month's name as an abbreviation, unless the prefix also begins another month
// or is a word of its own.
func (lex *lexicon) addBeginnings() {
	type beginning struct {
		text     string
		language languageID
	}
	found := map[beginning]sense{}
	for name, senses := range lex.phrases {
		if senses == nil || strings.Contains(name, " ") {
			continue
		}
		for _, s := range *senses {
			if s.roles&monthName == 0 {
				continue
			}
			for end := range name + " " {
				key := beginning{name[:end], s.language}
				next := sense{roles: monthName | loose | found[key].roles, language: s.language, month: s.month}
				if earlier, ok := found[key]; ok && earlier.month != s.month {
					next.month = 0
				}
				if s.language != english && utf8.RuneCountInString(key.text) >= max(4, utf8.RuneCountInString(name)-2) {
					next.roles |= stem
				}
				found[key] = next
			}
		}
	}
	for key, s := range found {
		if s.month == 0 || len(key.text) < 3 || utf8.RuneCountInString(key.text) < 2 {
			continue
		}
		senses := lex.phrases.add(tokens{{text: key.text, kind: word}})
		if i := indexOf(*senses, s.language); i < 0 {
			*senses = append(*senses, s)
		} else if (*senses)[i].month == s.month {
			(*senses)[i].roles |= s.roles & stem
		}
	}
}
