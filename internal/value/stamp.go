package value

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// unixTime matches the seconds or milliseconds of the years 2001 to 2065.
var unixTime = regexp.MustCompile(`^[12]\d{9}(\d{3})?$`)

// Timestamp reads a moment as APIs write it: in Unix time, or in ISO 8601 with dashes.
func Timestamp(text string) (_ time.Time, ok bool) {
	if unixTime.MatchString(text) {
		m, ok := readStamp(text)
		return m.Time, ok
	}
	if len(text) < len(time.DateOnly) || text[4] != '-' {
		return time.Time{}, false
	}
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

// StartsWithISODate reports whether a text begins as 2024-05-03 does, whatever follows.
func StartsWithISODate(text string) bool {
	_, ok := Timestamp(text[:min(len(text), len(time.DateOnly))])
	return ok && text[4] == '-'
}

// readStamp reads the commonest forms that machines write, when they are the whole text.
func readStamp(text string) (Moment, bool) {
	if len(text) < 8 || len(text) > 40 || text[0] < '1' || text[0] > '9' {
		return Moment{}, false
	}
	if text[4] == '-' {
		if len(text) == len(time.DateOnly) {
			return parseStamp(time.DateOnly, text)
		}
		return parseStamp(time.RFC3339, text)
	}
	if len(text) == 10 || len(text) == 13 {
		if count, err := strconv.ParseInt(text, 10, 64); err == nil {
			if len(text) == 10 {
				count *= 1000
			}
			return Moment{Time: time.UnixMilli(count).UTC(), HasClock: true, HasZone: true}, true
		}
	}
	if strings.Trim(text[:8], "0123456789") == "" {
		for _, layout := range [...]string{
			"20060102", "20060102150405", "20060102T150405", "20060102T150405Z0700", "20060102T150405Z07:00",
			"20060102T150405Z07", "20060102T1504", "20060102T1504Z0700",
		} {
			if m, ok := parseStamp(layout, text); ok {
				return m, m.Year() >= 1900 && m.Year() < 2200 // other runs of digits are likelier to be ids
			}
		}
	}
	return Moment{}, false
}

func parseStamp(layout, text string) (Moment, bool) {
	t, err := time.ParseInLocation(layout, text, time.UTC)
	m := Moment{Time: t, HasClock: strings.Contains(layout, "15"), HasZone: strings.Contains(layout, "Z")}
	return m, err == nil && t.Year() >= firstNumericYear && !isBuddhist(t.Year())
}

// compact returns tokens that begin with eight digits or more as one text, in ASCII digits.
func (ts tokens) compact() string {
	if !ts.at(0).hasDigits(8, 14) {
		return ""
	}
	var text strings.Builder
	for _, t := range ts {
		if t.spaced {
			return ""
		}
		text.WriteString(strings.ToUpper(t.text))
	}
	return text.String()
}
