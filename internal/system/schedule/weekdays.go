package schedule

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// In cron, Sunday is both 0 and 7.
const lateSunday = 7

var (
	weekdayNames = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	// upToSunday matches a range that ends on the Sunday after Saturday, and captures its first day and its step.
	// In sun-sun and 0-sun both ends are the same day, so those do not match.
	upToSunday = regexp.MustCompile(`^(?:([1-6]|mon|tue|wed|thu|fri|sat)-(?:7|sun)|(0|sun)-7)(?:/([1-9]\d?))?$`)
)

// sundayAsZero rewrites the weekday field for the cron library, which knows Sunday only as the first day of the week:
// 7 becomes 0, fri-sun becomes 5,6,0, and 1-7/2 becomes 1,3,5,0.
func sundayAsZero(field string) string {
	var parts []string
	for part := range strings.SplitSeq(field, ",") {
		found := upToSunday.FindStringSubmatch(strings.ToLower(part))
		switch {
		case part == "7" || part == "7-7":
			parts = append(parts, "0")
		case found == nil:
			parts = append(parts, part)
		default:
			step, _ := strconv.Atoi(cmp.Or(found[3], "1")) // the pattern admits only digits
			for day := weekdayNumber(found[1] + found[2]); day <= lateSunday; day += step {
				parts = append(parts, fmt.Sprint(day%lateSunday))
			}
		}
	}
	return strings.Join(parts, ",")
}

func weekdayNumber(nameOrDigit string) int {
	if number, err := strconv.Atoi(nameOrDigit); err == nil {
		return number
	}
	return slices.Index(weekdayNames, nameOrDigit)
}
