package value

// absent is the token index of a part of a date that is not written.
const absent = -1

// namedDateAt reads and uses the date whose month is named at i. Its year is 0 if none is written.
func (r *reading) namedDateAt(i int) (d date, end int, err error) {
	if !r.is(i, monthName) || r.tags[i].start != i {
		return date{}, 0, errNoDate
	}
	day, year, err := r.dayAndYearAround(i)
	switch {
	case err != nil:
		return date{}, 0, err
	case !r.isYear(year) && !r.trusts(i):
		return date{}, 0, errNoDate
	case r.isInRange(day, year):
		return date{}, 0, errSeveral
	}
	d = date{month: int(r.tags[i].month), day: r.tokens[day].number()}
	start, end := min(i, day), max(r.tags[i].end, day+1)
	if year != absent {
		d.year, err = r.yearAt(year)
		start, end = min(start, year), max(end, year+1)
	}
	r.use(start, end)
	return d, end, err
}

// dayAndYearAround returns the token indexes of the day and the year that belong to the month at i.
func (r *reading) dayAndYearAround(i int) (day, year int, err error) {
	left, right := r.previousPart(i), r.nextPart(r.tags[i].end-1)
	farLeft, farRight := r.previousPart(left), r.nextPart(right)
	dayLeft := r.isNumber(left, 1, 2) && !r.joins(left-1, ".,:")
	clockRight := dayLeft && r.joins(right+1, ".") && r.isNumber(right+2, 2, 2) // 3 May 10.30
	dayRight := r.isNumber(right, 1, 2) && !clockRight
	numbered := r.tokens[i].kind == digits // 5月 always precedes its day
	switch {
	case r.is(i, weekday) && dayRight && r.is(farRight, monthName): // Spanish "mar 3 ago" is a Tuesday
		return 0, 0, errNoDate
	case dayRight && (r.isYear(left) || r.isNumber(left, 1, 3) && r.is(left+1, yearMark)):
		return right, left, nil
	case dayRight && r.isYear(farRight) && (!dayLeft || numbered || r.at(left+1).isSign(",:"+dashes)):
		return right, farRight, nil
	case dayRight && numbered:
		return right, absent, nil
	case dayLeft && r.isYear(right):
		return left, right, nil
	case dayLeft && r.isYear(farLeft):
		return left, farLeft, nil
	case dayLeft && dayRight && r.locale.yearFirst && r.at(left+1).isSign("."):
		return right, left, nil
	case dayLeft:
		year, err = r.shortYearAt(right)
		return left, year, err
	case dayRight && !r.at(right-1).isSign("'"): // "May '24" has no day
		year, err = r.shortYearAt(farRight)
		return right, year, err
	}
	return 0, 0, errNoDate
}

// shortYearAt judges what follows a day and month. In "3 May 12 comments", 12 may be the year or not.
func (r *reading) shortYearAt(i int) (int, error) {
	isClock := r.joins(i+1, ".") && r.isNumber(i+2, 2, 2)
	if !r.isNumber(i, 1, maxDateText) || isClock {
		return absent, nil
	}
	mayBeYear := r.isNumber(i, 2, 2) && !r.isYear(r.nextPart(i)) && !r.is(i-1, atWord)
	countsNextWord := r.isUnknownWord(i+1) || r.is(i+1, monthName) || r.is(i+1, unit) && !r.is(i+1, filler)
	if mayBeYear && (!r.tokens[i].spaced || !countsNextWord) {
		return i, nil
	}
	return absent, errYear
}

// isInRange reports whether the day at i is one end of "3-5 May" or "May 3 to 15".
func (r *reading) isInRange(day, year int) bool {
	links := func(i int) bool { return r.at(i).isSign("&/~〜"+dashes) || r.is(i, to|and) }
	for _, step := range [...]int{-1, 1} {
		i, linked := day+step, false
		for ; links(i) || r.isGlue(i) && !r.tags[i].used; i += step {
			linked = linked || links(i)
		}
		hyphenated := i == year && r.at(day-1).text == r.at(day+1).text // May-03-24
		if linked && !hyphenated && r.isNumber(i, 1, 2) && !r.joins(i+1, ".") && !r.is(i+1, yearMark) {
			return true
		}
	}
	return false
}
