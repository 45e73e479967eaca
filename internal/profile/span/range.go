package span

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// The placeholders in a URL for the ends of a range.
const (
	From = "{from}"
	To   = "{to}"
)

// Range is an interval of numbers, dates or times. It moves in steps of the precision that its ends were written with:
// [0, 99.99] in hundredths, dates in days, and times in seconds.
type Range struct {
	from, to int64  // in steps
	places   int32  // the decimal places of numbers
	layout   string // the format of dates or times; "" for numbers
}

var (
	number  = regexp.MustCompile(`^-?\d{1,13}(\.\d{1,4})?$`)
	layouts = []string{time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z"}
)

// Parse reads the ends of a range: two numbers, two dates or two times. The last date may be the word today.
func Parse(from, to string, now time.Time) (r Range, _ error) {
	if number.MatchString(from) && number.MatchString(to) {
		low, high := decimal.RequireFromString(from), decimal.RequireFromString(to)
		r.places = -min(low.Exponent(), high.Exponent())
		r.from, r.to = low.Shift(r.places).IntPart(), high.Shift(r.places).IntPart()
		return r, r.check()
	}
	if to == "today" {
		to = now.Format(time.DateOnly)
	}
	for _, layout := range layouts {
		first, firstErr := time.Parse(layout, from)
		last, lastErr := time.Parse(layout, to)
		if firstErr == nil && lastErr == nil {
			r.layout = layout
			r.from, r.to = first.Unix()/r.secondsPerStep(), last.Unix()/r.secondsPerStep()
			return r, r.check()
		}
	}
	return r, errors.New("the ends of a range are both numbers or both dates, such as [0, 5000], [0, 99.99] or [2020-01-01, today]")
}

func (r Range) check() error {
	switch {
	case r.from > r.to:
		return errors.New("the range is backward; write its lower end first")
	case r.from == r.to:
		return errors.New("the range is empty, as its ends are the same; widen it")
	}
	return nil
}

func (r Range) secondsPerStep() int64 {
	if r.layout == time.DateOnly {
		return 24 * 60 * 60
	}
	return 1
}

func (r Range) format(steps int64) string {
	if r.layout != "" {
		return time.Unix(steps*r.secondsPerStep(), 0).UTC().Format(r.layout)
	}
	return decimal.New(steps, -r.places).StringFixed(r.places)
}

func (r Range) String() string { return fmt.Sprintf("%s..%s", r.format(r.from), r.format(r.to)) }

// Fill returns the address with {from} and {to} replaced by the ends of the range.
func (r Range) Fill(address string) string {
	return strings.NewReplacer(From, r.format(r.from), To, r.format(r.to)).Replace(address)
}

// Point reports whether the range is one value, and so cannot be halved.
func (r Range) Point() bool { return r.from == r.to }

// Tight reports whether the range is a single step. Its halves are then just its two ends, and miss any value between them.
func (r Range) Tight() bool { return r.to-r.from == 1 }

// Halves returns two ranges that share the middle, so that nothing is lost whether the site's ranges are
// inclusive or exclusive, and even if its values have finer fractions than the range.
func (r Range) Halves() (low, high Range) {
	low, high = r, r
	if r.Tight() {
		low.to, high.from = r.from, r.to
	} else {
		low.to = r.from + (r.to-r.from)/2
		high.from = low.to
	}
	return low, high
}
