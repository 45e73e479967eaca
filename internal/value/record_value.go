package value

import (
	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"
)

// Amount returns the amount in a record's value: a number, or a text such as "£12.50".
func (l Locale) Amount(stored gjson.Result) (_ decimal.Decimal, ok bool) {
	const exponentLimit = 100 // 1e999999999 is a short text, but arithmetic with it would never finish
	amount, err := decimal.Decimal{}, errNoAmount
	switch {
	case stored.Type == gjson.String:
		amount, err = l.Money(stored.Str)
	case stored.Type == gjson.Number && len(stored.Raw) <= maxAmountText:
		amount, err = decimal.NewFromString(stored.Raw)
	}
	return amount, err == nil && abs(int(amount.Exponent())) < exponentLimit
}
