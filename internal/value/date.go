package value

import (
	"time"
)

type date struct{ year, month, day int }

func dateOf(t time.Time) date {
	year, month, day := t.Date()
	return date{year, int(month), day}
}

func (d date) midnight() time.Time {
	return time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
}

func (d date) exists() bool {
	return d.month >= 1 && d.month <= 12 && d.day >= 1 && d.day <= daysIn(d.year, d.month)
}

func daysIn(year, month int) int { return date{year, month + 1, 0}.midnight().Day() }

// findDate returns the one date that is written with a day and a month. If a time such as 13.12 follows
// the date, it is put into c.
func (r *reading) findDate(c *clock) (date, error) {
	var first date
	for _, dateAt := range [...]func(int) (date, int, error){r.numericDateAt, r.namedDateAt} {
		for i := range r.tokens {
			d, end, err := dateAt(i)
			switch {
			case err == errNoDate:
				continue
			case err != nil:
				return date{}, err
			case first != date{} && d != first:
				return date{}, errSeveral
			}
			first = d
			r.takeClockAfter(end, c)
		}
	}
	if first == (date{}) {
		var err error
		if first, err = r.findDayAndMonth(c.found); err != nil {
			return date{}, err
		}
	}
	if first.year == 0 {
		return r.inNearestYear(first)
	}
	if !first.exists() {
		return date{}, errNoSuchDay
	}
	return first, nil
}

func (r *reading) takeClockAfter(end int, c *clock) {
	i := r.nextPart(end - 1)
	if dotted, end := r.clockAt(i, true); dotted.found && !c.found && !r.at(end).isSign("€$£%") {
		*c = dotted
		r.use(i, end)
	}
}

// inNearestYear completes a day and month, unless something in the text may be their year.
func (r *reading) inNearestYear(d date) (date, error) {
	if r.hasStrayYear() {
		return date{}, errYear
	}
	today := dateOf(r.now)
	distance := func(d date) time.Duration { return d.midnight().Sub(today.midnight()).Abs() }
	var nearest date
	for d.year = today.year - 4; d.year <= today.year+4; d.year++ { // far enough for 29 February
		if d.exists() && (nearest == date{} || distance(d) < distance(nearest)) {
			nearest = d
		}
	}
	if nearest == (date{}) {
		return date{}, errNoSuchDay
	}
	return nearest, nil
}

func (r *reading) hasStrayYear() bool {
	for i := range r.tokens {
		if r.isYear(i) || r.is(i, unit) && r.tags[i].unit == year && len(r.tokens[i].text) > 2 {
			return true
		}
	}
	return false
}

const (
	firstNumericYear = 1500 // below it lie the years of the Persian and Islamic calendars
	buddhistOffset   = 543  // Thai years are this far ahead
	lastYear         = 2699 // leaves room for Buddhist years
)

func isBuddhist(year int) bool { return year >= 2400 && year <= lastYear }

func (r *reading) isYear(i int) bool {
	return r.isNumber(i, 4, 4) && r.tokens[i].number() >= 1000 && r.tokens[i].number() <= lastYear
}

// yearAt returns the Gregorian year that the number at i stands for.
func (r *reading) yearAt(i int) (int, error) {
	written, size := r.tokens[i].number(), len(r.tokens[i].text)
	switch {
	case r.is(i-1, era) && size < 4:
		return int(r.tags[i-1].number) + written, nil
	case size == 2:
		const yearsAhead = 20 // a two-digit year that would be further in the future is in the last century
		latest := r.now.Year() + yearsAhead
		year := latest - (latest-written)%100
		if buddhist := 2500 + written - buddhistOffset; r.thai && abs(buddhist-r.now.Year()) < abs(year-r.now.Year()) {
			return buddhist, nil
		}
		return year, nil
	case isBuddhist(written) && r.thai:
		return written - buddhistOffset, nil
	case size != 4 || written < 1000 || isBuddhist(written):
		return 0, errYear
	}
	return written, nil
}

func abs(n int) int { return max(n, -n) }

// isGlue reports whether the token at i may stand between the parts of a date.
func (r *reading) isGlue(i int) bool {
	switch {
	case i < 0 || i >= len(r.tokens):
		return false
	case r.tags[i].used:
		return r.tags[i].roles&monthName == 0
	}
	return r.tokens[i].isSign(`.,/'"()[]:°«»`+dashes) || r.is(i, filler|weekday|yearMark|atWord) && !r.is(i, monthName)
}

func (r *reading) nextPart(i int) int {
	for i++; r.isGlue(i); {
		i++
	}
	return i
}

func (r *reading) previousPart(i int) int {
	for i--; r.isGlue(i); {
		i--
	}
	return i
}
