package span_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

func TestCount(t *testing.T) {
	for address, want := range map[string]string{
		"/a":                          "[/a]",
		"/[1-3]":                      "[/1 /2 /3]",
		"/[7-7]":                      "[/7]",
		"/[0-25:10]":                  "[/0 /10 /20]",
		"/[08-10]":                    "[/08 /09 /10]",
		"/[1-2]?b=[5-6]":              "[/1?b=5 /1?b=6 /2?b=5 /2?b=6]",
		"http://[::1]/?f[0]=a&[a-b]":  "[http://[::1]/?f[0]=a&[a-b]]",
		"/[1-2:99999999999999999999]": "[/1]",
		"/[2-1]":                      "backward",
		"/[1-100001]":                 "more than",
		"/[1-99999999999999999999]":   "more than",
	} {
		if got, err := span.Count(address); fmt.Sprint(got) != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, %v", address, got, err)
		}
	}
}

func TestHalves(t *testing.T) {
	now := time.Date(2026, time.March, 2, 23, 0, 0, 0, time.UTC)
	for ends, want := range map[string]string{
		"0 100":                 "0..50 50..100",
		"-5 0":                  "-5..-3 -3..0",
		"5 6":                   "5..5 6..6",
		"0 0.99":                "0.00..0.49 0.49..0.99",
		"2026-02-26 today":      "2026-02-26..2026-02-28 2026-02-28..2026-03-02",
		"1969-12-30 1970-01-01": "1969-12-30..1969-12-31 1969-12-31..1970-01-01",
		"2026-03-01T00:00:00Z 2026-03-02T00:00:00Z": "2026-03-01T00:00:00Z..2026-03-01T12:00:00Z 2026-03-01T12:00:00Z..2026-03-02T00:00:00Z",
	} {
		from, to, _ := strings.Cut(ends, " ")
		whole, err := span.Parse(from, to, now)
		if low, high := whole.Halves(); err != nil || fmt.Sprint(low, high) != want {
			t.Errorf("%s: got %v %v, %v", ends, low, high, err)
		}
	}
}

func TestEveryValueIsInAHalfUntilItIsAlone(t *testing.T) {
	property.Check(t, 200, func(t *rapid.T) {
		from := rapid.IntRange(-1e12, 1e12).Draw(t, "from")
		to := rapid.IntRange(from+1, 2e12).Draw(t, "to")
		value := rapid.IntRange(from, to).Draw(t, "value")
		holds := func(r span.Range) bool {
			var low, high int
			_, err := fmt.Sscan(r.Fill(span.From+" "+span.To), &low, &high)
			return err == nil && low <= value && value <= high
		}
		r, err := span.Parse(strconv.Itoa(from), strconv.Itoa(to), time.Time{})
		for depth := 0; !r.Point(); depth++ {
			low, high := r.Halves()
			if r = high; holds(low) {
				r = low
			}
			if err != nil || !holds(r) || depth > 45 {
				t.Fatalf("at depth %d the value is lost, in %s (%v)", depth, r, err)
			}
		}
	})
}
