package value

import (
	"time"
)

// A clock is a time of day.
type clock struct {
	hour, minute, second, nanosecond int
	found                            bool
	halfDay                          bool           // a word said which half of the day it is in
	zone                             *time.Location // nil if none is written
}

func (c clock) on(d date) Moment {
	zone := c.zone
	if zone == nil {
		zone = time.UTC
	}
	second := min(c.second, 59) // Go has no leap seconds
	t := time.Date(d.year, time.Month(d.month), d.day, c.hour, c.minute, second, c.nanosecond, zone)
	return Moment{Time: t, HasClock: c.found, HasZone: c.zone != nil}
}

func (c clock) exists() bool {
	return c.hour < 24 && c.minute < 60 && c.second <= 60 || c.hour == 24 && c.minute+c.second == 0
}

// findClock returns the first time of day, and marks any others as used.
func (r *reading) findClock() (first clock, err error) {
	unclear := false
	for i := range r.tokens {
		c, end := r.clockAt(i, r.is(i-1, atWord) || r.at(i-1).isSign(".") && r.is(i-2, atWord))
		switch {
		case !c.found:
			continue
		case !c.exists():
			return clock{}, errNoSuchHour
		case c.halfDay && r.joins(i-1, dashes) && r.isNumber(i-2, 1, 2) && r.at(i-2).spaced: // "7-9 pm"
			r.use(i-2, i)
			unclear = true
		case !first.found:
			first = c
		case c.halfDay && !first.halfDay && first.hour < 12: // "7:00 to 9:00 pm"
			unclear = true
		case first.zone == nil && r.tag(i-2).used && (r.at(i-1).isSign(dashes) || r.is(i-1, to)):
			first.zone = c.zone
		}
		r.use(i, end)
	}
	if unclear {
		return clock{}, nil
	}
	for i := 0; i < len(r.tokens) && !first.found; i++ {
		if r.is(i, noon|midnight) {
			first.found = true
			if r.is(i, noon) {
				first.hour = 12
			}
			var end int
			first.zone, end = r.zoneAt(r.tags[i].end, false)
			r.use(i, end)
		}
	}
	return first, nil
}

// clockAt reads the time of day whose hour is at i. Unless a time is expected there, 10.30 counts only
// with a word such as "pm" after it.
func (r *reading) clockAt(i int, expected bool) (c clock, end int) {
	if !r.isNumber(i, 1, 2) || r.joins(i-1, "./+") {
		return clock{}, 0
	}
	c.hour, end = r.tokens[i].number(), i+1
	sure, exact := false, false
	switch {
	case r.joins(end, ":.") && r.isNumber(end+1, 2, 2), r.joins(end, ":") && r.isNumber(end+1, 1, 1) && r.joins(end+2, ":"):
		separator := r.tokens[end].text
		c.minute, end = r.tokens[end+1].number(), end+2
		exact = r.joins(end, separator) && r.isNumber(end+1, 1, 2)
		if exact {
			c.second, end = r.tokens[end+1].number(), end+2
			if r.joins(end, ".,") {
				c.nanosecond, end = token{text: (r.tokens[end+1].text + "00000000")[:9]}.number(), end+2
			}
		}
		if r.joins(end, separator) && separator == "." {
			return clock{}, 0
		}
		sure = separator == ":" || expected && c.exists() && !r.at(end).isSign(".")
		if r.is(end, hourMark) {
			sure, end = true, r.after(end)
		}
	case r.is(end, hourMark) && c.hour <= 24:
		sure, end = true, r.minutesAt(r.after(end), &c)
	case r.at(i-1).text == "t" && !r.tokens[i].spaced && r.joins(i-3, "-"): // 2024-05-03T10Z
		sure = true
	case r.joins(i-1, "-") && r.joins(i-3, "-"): // the end of a date
		return clock{}, 0
	}
	end = r.applyHalfDay(&c, i, end, sure)
	c.found = sure || c.halfDay
	if c.found {
		c.zone, end = r.zoneAt(end, exact || r.at(i-1).text == "t")
	}
	return c, end
}

// minutesAt reads what follows the hour of "10h11", "10時11分12秒" and "3点半".
func (r *reading) minutesAt(i int, c *clock) (end int) {
	marked := func(i int, u timeUnit) bool { return r.isNumber(i, 1, 2) && r.is(i+1, unit) && r.tags[i+1].unit == u }
	switch {
	case r.is(i, half):
		c.minute, i = 30, r.tags[i].end
	case marked(i, minute):
		c.minute, i = r.tokens[i].number(), r.tags[i+1].end
		if marked(i, second) {
			c.second, i = r.tokens[i].number(), r.tags[i+1].end
		}
	case r.isNumber(i, 2, 2) && (!r.tokens[i].spaced || !r.joins(i+1, "./-") && !r.is(r.nextPart(i), monthName)):
		c.minute, i = r.tokens[i].number(), i+1
	}
	return i
}

// applyHalfDay applies a word such as "pm" that follows the clock at start, or one such as 午後 that precedes it.
func (r *reading) applyHalfDay(c *clock, start, end int, sure bool) int {
	const halves = am | pm | night | noon | midnight
	var said role
	switch {
	case r.is(end, am) && r.is(end, filler) && r.at(end+1).kind != nothing && !r.tokens[end].capitals: // German "am 3. Mai"
	case r.is(end, halves) && (sure || c.hour >= 1 && c.hour <= 12 && (c.hour == 12 || !r.is(end, noon|midnight))):
		said, c.halfDay = r.tags[end].roles, true
		next := r.after(end)
		r.use(end, next)
		end = next
	case sure && r.is(start-1, halves) && !r.is(start-1, filler):
		said, c.halfDay = r.tags[start-1].roles, true
		r.use(r.tags[start-1].start, start)
	}
	switch {
	case c.hour == 12 && said&(am|night|midnight) != 0:
		c.hour = 0
	case c.hour >= 12 || c.hour == 0:
	case said&pm != 0, said&night != 0 && c.hour >= 6, said&noon != 0 && c.hour < 6:
		c.hour += 12
	}
	return end
}
