package value

import (
	"errors"
	"strings"

	"github.com/shopspring/decimal"
)

// The limits are far beyond any real value, and keep arithmetic and printing cheap.
const (
	maxDigits   = 100
	maxExponent = 400
)

var (
	errHuge       = errors.New("its number is out of range")
	errSeparators = errors.New("its separators make no number")
)

// A numeral is a number as written: runs of digits and the separators between them.
type numeral struct {
	runs       []string
	separators []byte // '_' separates thousands, '^' is a decimal point, and '.' and ',' may be either
	end        int
}

// numeralAt gathers the numeral whose first digits are at i. A price may be written more loosely than a number.
func (ts tokens) numeralAt(i int, price bool) numeral {
	n := numeral{runs: append(make([]string, 0, 4), ts[i].text), end: i + 1}
	if ts.opensFraction(i - 1) {
		n.runs, n.separators = []string{"0", ts[i].text}, []byte{'^'}
	}
	for {
		separator, next := ts.separatorAt(n, price)
		if separator == 0 {
			return n
		}
		n.runs = append(n.runs, ts[next].text)
		n.separators = append(n.separators, separator)
		n.end = next + 1
	}
}

// opensFraction tells the dot of "$.75" from those of "Rs.75" and "...75".
func (ts tokens) opensFraction(i int) bool {
	if !ts.at(i).isSign(".,٫") || ts[i+1].spaced {
		return false
	}
	before := ts.at(i - 1)
	startsWord := ts[i].spaced && ts[i].text == "." && before.kind != digits
	return before.kind == nothing || before.isSign("$€£(+"+dashes) || startsWord
}

// separatorAt returns the separator that continues n and the place of the digits after it, or 0.
func (ts tokens) separatorAt(n numeral, price bool) (separator byte, next int) {
	i := n.end
	t, after := ts.at(i), ts.at(i+1)
	switch {
	case ts.joins(i, ".,"):
		return t.text[0], i + 1
	case ts.joins(i, "٫"):
		return '^', i + 1
	case ts.joins(i, "'٬") && len(after.text) == 3:
		return '_', i + 1
	case t.hasDigits(3, 3) && strings.Trim(string(n.separators), "_") == "" && leadsGroups(n.runs[0]) && !after.isSign("%"):
		return '_', i // "1 299", with a space for the separator
	case price && t.isSign(",") && after.hasDigits(3, 3) && ts.joins(i+2, ".") && len(n.runs) == 1 && leadsGroups(n.runs[0]):
		return ',', i + 1 // "1, 299.00"
	case price && t.isSign(".,'") && after.hasDigits(2, 2) && n.isWhole() && !ts.continues(i+1):
		return '^', i + 1 // "118, 99": the cents stood in an element of their own
	}
	return 0, 0
}

// continues reports whether the digits at i go on as a longer number, a percentage or a list.
func (ts tokens) continues(i int) bool {
	return ts.at(i+1).isSign("%") || ts.at(i+1).isSign(".,:") && ts.at(i+2).kind == digits || ts.at(i+1).hasDigits(3, 3)
}

func leadsGroups(run string) bool { return len(run) <= 3 && run[0] != '0' }

// isWhole reports whether all of n's separators can be taken to group digits, in the Western or the Indian way.
func (n numeral) isWhole() bool {
	last := len(n.runs) - 1
	if last == 0 {
		return true
	}
	for i, separator := range n.separators {
		size := len(n.runs[i+1])
		indian := size == 2 && i+1 < last && separator == ',' && len(n.runs[0]) <= 2
		if separator == '^' || separator != n.separators[0] || size != 3 && !indian {
			return false
		}
	}
	return leadsGroups(n.runs[0])
}

// value returns the numeral's value. Its shape mostly tells whether the last separator is a decimal point.
// Only in a case like 1.299 does point, the locale's decimal separator, decide.
func (n numeral) value(point byte, price bool) (decimal.Decimal, error) {
	last, places := len(n.runs)-1, 0
	if !n.isWhole() || last == 1 && n.separators[0] == point {
		whole := numeral{runs: n.runs[:last], separators: n.separators[:last-1]}
		places = len(n.runs[last])
		separator := n.separators[last-1]
		repeated := last > 1 && separator == n.separators[0]
		if !whole.isWhole() || separator == '_' || repeated && (!price || places != 2) { // shops do write 1.299.50
			return decimal.Decimal{}, errSeparators
		}
	}
	all := strings.Join(n.runs, "")
	if len(all) > maxDigits {
		return decimal.Decimal{}, errHuge
	}
	value, err := decimal.NewFromString(all)
	return value.Shift(int32(-places)), err
}

// exponentAt reads the "e-3" of 1e-3. Its end is i if there is none.
func (ts tokens) exponentAt(i int) (exponent, end int, err error) {
	if ts.at(i).text != "e" || ts[i].spaced {
		return 0, i, nil
	}
	end = i + 1
	if ts.at(end).isSign("+-−") && !ts[end].spaced {
		end++
	}
	t := ts.at(end)
	switch {
	case t.kind != digits || t.spaced:
		return 0, i, nil
	case len(t.text) > 4 || t.number() > maxExponent:
		return 0, end + 1, errHuge
	case ts[end-1].isSign("-−"):
		return -t.number(), end + 1, nil
	}
	return t.number(), end + 1, nil
}
