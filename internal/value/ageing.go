package value

import (
	"slices"
	"strings"
	"time"
)

// A Sighting is a text, and the time in which a page showed it.
type Sighting struct {
	Text     string
	From, To time.Time
}

// HasOnlyAged reports whether a later text tells of the moment that an earlier one meant, and says nothing else that is
// new. "3 minutes ago" may so become "2 hours ago", "yesterday" or "3 May". Both texts are read in the same language.
func HasOnlyAged(earlier, later Sighting) bool {
	const maxBytes = 200 // a time with its caption; a longer text is prose
	oldTokens, err := scan(earlier.Text, maxBytes)
	if err != nil {
		return false
	}
	oldTokens = separateClock(hanToDigits(oldTokens))
	oldMatches := findMatches(oldTokens)
	if !slices.ContainsFunc(oldMatches, match.mayCountFromNow) {
		return false
	}
	newTokens, err := scan(later.Text, maxBytes)
	if err != nil {
		return false
	}
	newTokens = separateClock(hanToDigits(newTokens))
	newMatches := findMatches(newTokens)
	return slices.ContainsFunc(Locale{}.candidates(oldMatches), func(c candidate) bool {
		readAt := func(ts tokens, matches []match, now time.Time) (mention, bool) {
			r := reading{tokens: ts, tags: make([]tag, len(ts)), now: now}
			r.tagIn(c.language, matches)
			return r.mention()
		}
		was, wasTime := readAt(oldTokens, oldMatches, earlier.To)
		is, isTime := readAt(newTokens, newMatches, later.To)
		if !wasTime || !isTime || !was.saysSameBesides(is) {
			return false
		}
		yearLater, _ := readAt(oldTokens, oldMatches, earlier.To.AddDate(1, 0, 0))
		isRelative := !yearLater.at.Equal(was.at)
		// However vague the texts are, "2 days ago" never becomes "1 day ago" by waiting.
		unchanged, _ := readAt(oldTokens, oldMatches, later.To)
		isYounger := is.precision == unchanged.precision && is.at.After(unchanged.at)
		precision := was.precision + is.precision
		isTooLate := is.at.Sub(was.at) >= precision+later.To.Sub(later.From)
		// Two counts of one unit are rounded alike, so "in 5 days" does not become "in 3 days" within an hour.
		if again, _ := readAt(newTokens, newMatches, later.To.AddDate(1, 0, 0)); !again.at.Equal(is.at) && is.precision == was.precision {
			precision = is.precision
		}
		isTooEarly := was.at.Sub(is.at) > precision+earlier.To.Sub(earlier.From)
		return isRelative && !isYounger && !isTooLate && !isTooEarly
	})
}

func (m match) mayCountFromNow() bool {
	return slices.ContainsFunc(m.senses, func(s sense) bool { return s.roles&(unit|shift|justNow) != 0 })
}

// A mention is a time in a text, with what else the text says.
type mention struct {
	at        time.Time
	precision time.Duration // how far from at the moment that is meant may be
	clock     string        // the time of day, if the text spells one out
	rest      []string      // the words and numbers that are no part of the time
	captions  []string      // words such as "posted" and "about"
}

// Sites round a count up or down, so a count is exact to one of its units. Seconds pass while a page is sent. A day
// and what is longer is read as a midnight, in a zone that may not be the site's.
var unitPrecisions = [...]time.Duration{
	second: time.Minute, minute: time.Minute, hour: time.Hour,
	day: maxZoneGap, week: 8 * maxZoneGap, month: 32 * maxZoneGap, year: 367 * maxZoneGap,
}

func (r *reading) mention() (m mention, ok bool) {
	var smallest timeUnit
	for _, t := range r.tags {
		if t.roles&unit != 0 && (smallest == 0 || t.unit < smallest) {
			smallest = t.unit
		}
	}
	moment, err := r.moment()
	switch {
	case err == errVague && smallest != 0:
		const few = 5 // the most that "a few minutes ago" is taken to mean
		m.at, m.precision = r.now, few*unitPrecisions[smallest]
	case err != nil:
		return m, false
	case moment.HasClock && moment.HasZone:
		m.at, m.precision = moment.Time, unitPrecisions[max(smallest, minute)]
	case moment.HasClock:
		m.at, m.precision, m.clock = moment.Time, unitPrecisions[day], moment.Format(time.TimeOnly)
	default:
		m.at, m.precision = moment.Time, unitPrecisions[max(smallest, day)]
	}
	for i, t := range r.tokens {
		switch tag := r.tags[i]; {
		case tag.roles == noise:
			m.captions = append(m.captions, t.text)
		case tag.roles == 0 && !tag.used && !strings.Contains(".,:~"+dashes, t.text):
			m.rest = append(m.rest, t.text)
		}
	}
	return m, true
}

// saysSameBesides reports whether two texts agree in all that does not age. "Posted" may become "Posted about", but
// not "Updated", and "today 10:30" may become "yesterday 10:30", but not "yesterday 11:00".
func (m mention) saysSameBesides(other mention) bool {
	hasMore := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(word string) bool { return !slices.Contains(b, word) })
	}
	isReworded := hasMore(m.captions, other.captions) && hasMore(other.captions, m.captions)
	isRescheduled := m.clock != "" && other.clock != "" && m.clock != other.clock
	return slices.Equal(m.rest, other.rest) && !isReworded && !isRescheduled
}
