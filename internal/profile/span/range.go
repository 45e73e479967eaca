package span

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// The places in an address for the ends of a range.
const (
	From = "{from}"
	To   = "{to}"
)

// Range is the numbers or dates from one to another, in steps of the last place that is written.
type Range struct {
	from, to int64 // in steps
	places   int32
	layout   string // of dates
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
			r.from, r.to = first.Unix()/r.seconds(), last.Unix()/r.seconds()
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

func (r Range) seconds() int64 {
	if r.layout == time.DateOnly {
		return 24 * 60 * 60
	}
	return 1
}

func (r Range) write(steps int64) string {
	if r.layout != "" {
		return time.Unix(steps*r.seconds(), 0).UTC().Format(r.layout)
	}
	return decimal.New(steps, -r.places).StringFixed(r.places)
}

func (r Range) String() string { return fmt.Sprintf("%s..%s", r.write(r.from), r.write(r.to)) }

// Fill returns the address with the ends of the range in their places.
func (r Range) Fill(address string) string {
	return strings.NewReplacer(From, r.write(r.from), To, r.write(r.to)).Replace(address)
}

// Point reports whether the range is one value, and so cannot be halved.
func (r Range) Point() bool { return r.from == r.to }

// Tight reports whether the halves of the range are its two ends. They lack whatever lies between those.
func (r Range) Tight() bool { return r.to-r.from == 1 }

// Halves returns two ranges that share the middle, so that nothing is lost whether the site takes an end to be in
// a range or out of it, and whatever fractions it has.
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
