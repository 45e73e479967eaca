package web

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/currency"

	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/value"
)

// moneyCell returns the cell for an amount, or an array of them. code is the currency's, or "" if that is not known.
func moneyCell(field gjson.Result, code string) cell {
	var amounts []string
	for _, amount := range field.Array() {
		amounts = append(amounts, formatMoney(amount, code))
	}
	return cell{Text: strings.Join(amounts, " · "), IsNumber: len(amounts) > 0}
}

// formatMoney writes an amount with its currency's sign and decimals, such as "£1,299.50". It never rounds: a litre of
// petrol may cost €1.799.
func formatMoney(stored gjson.Result, code string) string {
	amount, isNumber := value.MachineNumber(stored.Raw)
	if !isNumber || !amount.Abs().BigInt().IsInt64() { // such as a text that was stored before the field had its type
		return cellOf(stored).Text
	}
	decimals, symbol := 2, ""
	if unit, err := currency.ParseISO(code); err == nil && unit != currency.XXX {
		decimals, _ = currency.Standard.Rounding(unit)
		symbol = fmt.Sprint(currency.Symbol(unit))
	}
	if last, _ := utf8.DecodeLastRuneInString(symbol); unicode.IsLetter(last) {
		symbol += "\u00a0"
	}
	if amount.IsNegative() {
		symbol, amount = "-"+symbol, amount.Neg()
	}
	text := symbol + term.Number(int(amount.IntPart()))
	_, fraction, _ := strings.Cut(amount.String(), ".")
	if fraction += strings.Repeat("0", max(decimals-len(fraction), 0)); fraction != "" {
		text += "." + fraction
	}
	return text
}
