package value

import "slices"

// numericDateAt reads and uses the three numbers of a date that begins at i.
func (r *reading) numericDateAt(i int) (d date, end int, err error) {
	if !r.isNumber(i, 1, 4) {
		return date{}, 0, errNoDate
	}
	if d, end, err = r.romanDateAt(i); err != errNoDate {
		return d, end, err
	}
	second, third, separator := i+2, i+4, r.at(i+1).text
	switch {
	case r.at(i+1).isSign("./"+dashes) && r.at(i+3).text == separator:
		if r.joins(i-1, separator) && !r.tags[i-2].used || r.joins(third+1, separator) && !r.tags[third+2].used {
			return date{}, 0, errNoDate // an address, a version or a code
		}
	case r.joins(i+1, "./") && r.isYear(i+3): // Swedish "3/5 2024"
		third = i + 3
	case r.joins(i+1, "/") && r.joins(i+3, "-") && r.isYear(i+4): // Danish "3/5-2024"
	case r.unknown == 0 && (r.isYear(i) || r.isYear(i+2)):
		second, third = i+1, i+2
	default:
		return date{}, 0, errNoDate
	}
	if !r.isNumber(second, 1, 2) || !r.isNumber(third, 1, 4) {
		return date{}, 0, errNoDate
	}
	if d, err = r.arrange(i, second, third, separator); err == nil {
		r.use(i, third+1)
	}
	return d, third + 1, err
}

// arrange decides which of the numbers at three places are the year, the month and the day.
func (r *reading) arrange(first, second, third int, separator string) (d date, err error) {
	a, b, c := r.tokens[first].number(), r.tokens[second].number(), r.tokens[third].number()
	year := third
	switch {
	case r.isNumber(first, 4, 4) && r.isNumber(third, 1, 2), r.is(first-1, era) && r.isNumber(third, 1, 2):
		year = first
	case !r.isNumber(first, 1, 2) || !r.isYear(third) && !r.isNumber(third, 2, 2):
		return date{}, errNoDate
	case !r.isYear(third) && !r.tokens[first].spaced && r.at(first-1).kind == word && len(r.tokens[first-1].text) == 1:
		return date{}, errNoDate // v1.2.24
	case r.isNumber(first, 2, 2) && r.isNumber(third, 2, 2) && date{2000 + a, b, c}.exists():
		switch {
		case r.locale.yearFirst, separator == "-" && r.locale.language == "sv":
			year = first
		case separator == "-" && r.locale.order == eitherFirst && a != c:
			return date{}, errYearPlace
		}
	}
	if year == first {
		d = date{month: b, day: c}
	} else if d, err = r.locale.order.dayAndMonth(a, b); err != nil {
		return date{}, err
	}
	if d.year, err = r.yearAt(year); err == nil && d.year < firstNumericYear {
		err = errYear
	}
	return d, err
}

func (o order) dayAndMonth(a, b int) (date, error) {
	switch {
	case a == 0 || b == 0:
		return date{}, errNoSuchDay
	case a > 12, a == b, b <= 12 && o == dayFirst:
		return date{day: a, month: b}, nil
	case b > 12, o == monthFirst:
		return date{month: a, day: b}, nil
	}
	return date{}, errSwappable
}

var romanMonths = [...]string{"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"}

// romanDateAt reads "3 V 2024" and "2024. V. 3.".
func (r *reading) romanDateAt(i int) (d date, end int, err error) {
	step := 1
	if r.at(i + 1).isSign("./-") {
		step = 2
	}
	day, month, year := i, i+step, i+2*step
	if r.isYear(day) {
		day, year = year, day
	}
	d.month = slices.Index(romanMonths[:], r.at(month).text) + 1
	if d.month == 0 || !r.at(month).capitals || !r.isNumber(day, 1, 2) || !r.isYear(year) {
		return date{}, 0, errNoDate
	}
	d.day, end = r.tokens[day].number(), i+2*step+1
	d.year, err = r.yearAt(year)
	r.use(i, end)
	return d, end, err
}

// findDayAndMonth reads "13/05" and "3.5.", in a text that has no other numbers and no unknown words.
func (r *reading) findDayAndMonth(hasClock bool) (date, error) {
	var places []int
	for i := range r.tokens {
		if r.isNumber(i, 1, maxDateText) {
			places = append(places, i)
		}
	}
	if len(places) != 2 || r.unknown > 0 || places[1] != places[0]+2 || !r.isNumber(places[0], 1, 2) || !r.isNumber(places[1], 1, 2) {
		return date{}, errNoDate
	}
	i := places[0]
	dated := hasClock || slices.ContainsFunc(r.tags, func(t tag) bool { return t.roles&weekday != 0 })
	order := r.locale.order
	if r.locale.yearFirst {
		order = monthFirst
	}
	a, b := r.tokens[i].number(), r.tokens[i+2].number()
	switch {
	case r.is(i+3, unit) && !r.is(i+3, weekday|hourMark|filler):
		return date{}, errNoDate
	case r.at(i+1).isSign(".") && r.at(i+3).isSign("."), dated && r.joins(i+1, "./-"):
	case r.joins(i+1, "/") && (b <= 12 || order == monthFirst): // elsewhere 05/24 is a month and year
	default:
		return date{}, errNoDate
	}
	return order.dayAndMonth(a, b)
}
