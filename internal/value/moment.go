package value

import (
	"errors"
	"time"
	"unicode/utf8"
)

// Moment is a date, perhaps with a time of day. Without HasZone, Time is the wall clock as written, in UTC.
type Moment struct {
	time.Time
	HasClock, HasZone bool
}

// ErrAmbiguous is wrapped by the error for a date that could be read two ways.
var ErrAmbiguous = errors.New("it could be read two ways")

// An ambiguity is an [ErrAmbiguous] whose message gives the reason.
type ambiguity string

func (a ambiguity) Error() string { return string(a) }
func (ambiguity) Unwrap() error   { return ErrAmbiguous }

const (
	errSwappable ambiguity = "day and month could be swapped; set locale"
	errYearPlace ambiguity = "the year could be first or last; set locale"
	errLanguages ambiguity = "languages disagree on its meaning; set locale"
	errDirection ambiguity = "its word means both a past and a coming day"
)

var (
	errNoDate     = errors.New("it holds no date")
	errNoSuchDay  = errors.New("there is no such day")
	errNoSuchHour = errors.New("there is no such time of day")
	errSeveral    = errors.New("it holds more than one date")
	errYear       = errors.New("its year is unclear")
)

const maxDateText = 1000

// Moment returns the date in a text. Relative dates, such as "3 days ago", are counted from now in now's location.
// A year that is missing or has two digits is one near now.
func (l Locale) Moment(text string, now time.Time) (Moment, error) {
	if m, ok := readStamp(text); ok {
		return m, nil
	}
	ts, err := scan(text, maxDateText)
	if err != nil {
		return Moment{}, err
	}
	if m, ok := readStamp(ts.compact()); ok {
		return m, nil
	}
	return l.readInBestLanguage(separateClock(hanToDigits(ts)), now)
}

// A reading is an attempt to understand a text in one language. Each step marks the tokens that it has used.
type reading struct {
	tokens
	tags    []tag
	locale  Locale
	now     time.Time
	thai    bool // years may be Buddhist
	guessed bool // the language is neither English nor the locale's
	known   int  // how many phrases of the text the language knows
	unknown int  // how many words of the text the language does not know
}

func (r *reading) moment() (Moment, error) {
	span, spanErr := r.findSpan()
	clock, err := r.findClock()
	if err != nil {
		return Moment{}, err
	}
	day, err := r.findDate(&clock)
	if err == errNoDate {
		switch {
		case spanErr == nil && span.isExact():
			return Moment{Time: span.from(r.now), HasClock: true, HasZone: true}, nil
		case spanErr == nil:
			day, err = dateOf(span.from(r.now)), nil
		case spanErr == errNoDate:
			if day, err = r.findNamedDay(); err == errNoDate && !clock.found && r.saysNow() {
				return Moment{Time: r.now, HasClock: true, HasZone: true}, nil
			}
		default:
			err = spanErr
		}
	}
	if err != nil {
		return Moment{}, err
	}
	return clock.on(day), nil
}

// tag returns the tag at i, or the zero tag beyond either end.
func (r *reading) tag(i int) tag {
	if i < 0 || i >= len(r.tags) {
		return tag{}
	}
	return r.tags[i]
}

// is reports whether the token at i is unused and part of a phrase with one of the roles.
func (r *reading) is(i int, roles role) bool {
	return i >= 0 && i < len(r.tags) && r.tags[i].roles&roles != 0 && !r.tags[i].used
}

// isNumber reports whether the token at i is an unused number, and no part of a name such as "5月".
func (r *reading) isNumber(i, minLen, maxLen int) bool {
	return r.at(i).hasDigits(minLen, maxLen) && !r.tags[i].used && r.tags[i].roles == 0
}

func (r *reading) isUnknownWord(i int) bool {
	return r.at(i).kind == word && r.tags[i].roles == 0 && !r.tags[i].used
}

// after returns the end of the phrase at i, with the dot of an abbreviation.
func (r *reading) after(i int) int {
	end := r.tags[i].end
	if r.at(end).isSign(".") && !r.at(end).spaced {
		end++
	}
	return end
}

func (r *reading) use(start, end int) {
	for i := start; i < end; i++ {
		r.tags[i].used = true
	}
}

// trusts reports whether the word at i is evidence enough for a date without a year.
// In some language, "out" is a month and "hier" a day. So in a text with unknown words, a short word counts
// only if the same language knows another word there.
func (r *reading) trusts(i int) bool {
	t := r.tags[i]
	const maxShortRunes = 4
	shortForeign := r.guessed && t.end-t.start == 1 && utf8.RuneCountInString(r.tokens[i].text) <= maxShortRunes
	mayBeVerb := r.tokens[i].text == "may" && r.tokens[i].lowercase
	needsSupport := shortForeign || mayBeVerb
	return r.unknown == 0 || t.roles&loose == 0 && (!needsSupport || r.known > 1)
}
