package value

import (
	"errors"
	"slices"
	"time"
)

var errVague = errors.New("it does not say exactly how long")

type timeUnit uint8

const (
	second timeUnit = iota + 1
	minute
	hour
	day
	week
	month
	year
)

var unitNames = [...]string{second: "second", minute: "minute", hour: "hour", day: "day", week: "week", month: "month", year: "year"}

// A span is a distance from now. It is negative for the past.
type span struct {
	counts   [year + 1]int
	smallest timeUnit
}

func (s span) isExact() bool { return s.smallest < day }

func (s span) from(now time.Time) time.Time {
	c := s.counts
	if s.isExact() && c[day] == 0 && c[week] == 0 && c[month] == 0 && c[year] == 0 {
		return now.Add(s.clockPart()) // a wall clock would lose the hour that autumn repeats
	}
	today := dateOf(now)
	d := dateOf(date{today.year + c[year], today.month + c[month], 1}.midnight())
	d.day = min(today.day, daysIn(d.year, d.month)) + 7*c[week] + c[day]
	if !s.isExact() {
		return d.midnight()
	}
	h, m, sec := now.Clock()
	return time.Date(d.year, time.Month(d.month), d.day, h, m, sec, now.Nanosecond(), now.Location()).Add(s.clockPart())
}

func (s span) clockPart() time.Duration {
	return time.Duration(s.counts[hour]*3600+s.counts[minute]*60+s.counts[second]) * time.Second
}

// findSpan reads and uses a phrase such as "3 days ago" or "in 1 hour and 5 minutes".
func (r *reading) findSpan() (first span, err error) {
	err = errNoDate
	for i := 0; i < len(r.tokens); i++ {
		s, end := r.spanAt(i)
		if end == i {
			continue
		}
		direction := r.directionOf(i, end)
		if direction != 0 {
			for u := range s.counts {
				s.counts[u] *= direction
			}
			switch landing := s.from(r.now).Year(); {
			case r.isVague(i, end):
				return span{}, errVague
			case landing < 1 || landing > 9999:
				return span{}, errYear
			case err == nil && s != first:
				return span{}, errSeveral
			}
			first, err = s, nil
			r.use(i, end)
		}
		i = end - 1
	}
	return first, err
}

// spanAt reads counts of ever smaller units. Its end is i if there are none.
func (r *reading) spanAt(i int) (s span, end int) {
	end = i
	for {
		n, place := 0, i
		switch {
		case r.isNumber(i, 1, 5) && r.is(i+1, unit):
			n, place = r.tokens[i].number(), i+1
		case r.is(i, count) && r.is(r.tags[i].end, unit):
			n, place = int(r.tags[i].number), r.tags[i].end
		case r.is(i, unit) && r.tags[i].start == i && r.tags[i].number > 0: // "час назад" needs no "one"
			n = int(r.tags[i].number)
		default:
			return s, end
		}
		u := r.tags[place].unit
		if s.smallest != 0 && u >= s.smallest || u == year && n >= 1000 {
			return s, end
		}
		s.counts[u], s.smallest, end = n, u, r.after(place)
		i = end
		if r.at(i).isSign(",") {
			i++
		}
		if r.is(i, and) && !r.is(i, count) {
			i = r.tags[i].end
		}
	}
}

// directionOf returns -1 if the words around a span point to the past, 1 for the future, or else 0.
func (r *reading) directionOf(start, end int) int {
	before := start - 1
	for r.is(before, filler|noise) && !r.is(before, since|in) || r.at(before).isSign(".~") {
		before--
	}
	switch {
	case r.is(end, ago), r.is(end-1, ago): // Hungarian "napja" is both unit and "ago"
		return -1
	case r.is(end, later):
		return 1
	case r.is(before, since):
		return -1
	case r.is(before, in):
		return 1
	}
	return 0
}

// isVague reports whether the words around a span change its length, so that reading the span alone would be wrong.
func (r *reading) isVague(start, end int) bool {
	switch {
	case r.joins(start-1, ".,:/~"+dashes), r.isNumber(start-1, 1, 3) && r.tokens[start].hasDigits(3, 3): // 1.5 hours, 1 000 days
		return true
	case r.tokens[end-1].text == "m" && r.tokens[end-1].capitals: // minutes or months
		return true
	case r.is(start-1, to|and) && r.at(start-2).kind == digits: // 2 or 3 days
		return true
	case r.is(start, unit) && r.isUnknownWord(start-1), r.is(start-1, count): // the count may be a word that is not listed
		return true
	case r.isNumber(end, 1, 2) && !r.joins(end+1, ":./-") && !r.isUnknownWord(end+1) && !r.is(end-1, ago): // il y a 2h30
		return true
	}
	const reach = 3 // tokens on either side, as in "half an hour"
	near := r.tags[max(start-reach, 0):min(end+reach, len(r.tags))]
	return slices.ContainsFunc(near, func(t tag) bool { return t.roles&(vague|half) != 0 })
}

// findNamedDay reads words such as "yesterday" and "tomorrow".
func (r *reading) findNamedDay() (date, error) {
	days, found := 0, false
	for i, t := range r.tags {
		counted := r.is(i, unit) && t.unit >= day && (r.isNumber(i-1, 1, 5) || r.is(i-1, count))
		switch {
		case counted, r.isYear(i), r.is(i, monthName) && !r.is(i, loose|weekday):
			return date{}, errNoDate // the day is a point to count from, or part of a date that was not understood
		case !r.is(i, shift|eitherWay) || !r.trusts(i):
		case r.is(i, eitherWay):
			return date{}, errDirection
		case found && days != int(t.number):
			return date{}, errSeveral
		default:
			days, found = int(t.number), true
		}
	}
	if !found {
		return date{}, errNoDate
	}
	return dateOf(dateOf(r.now).midnight().AddDate(0, 0, days)), nil
}

// saysNow takes "just now", but not "Buy now".
func (r *reading) saysNow() (said bool) {
	for i, t := range r.tokens {
		if t.kind != sign && !r.is(i, justNow|filler|noise) {
			return false
		}
		said = said || r.is(i, justNow)
	}
	return said
}
