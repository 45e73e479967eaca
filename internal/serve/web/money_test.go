package web

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestMoneyHasItsCurrencysDecimalsAndIsNeverRounded(t *testing.T) {
	for _, c := range [][3]string{
		{"12.5", "", "12.50"}, {"12.5", "GBP", "£12.50"}, {"1299", "EUR", "€1,299.00"}, {"1299", "JPY", "JP¥1,299"},
		{"1.5", "KWD", "KWD\u00a01.500"}, {"1.799", "EUR", "€1.799"}, {"-0.5", "USD", "-US$0.50"}, {"0", "points", "0.00"},
		{"[1,2.5]", "GBP", "£1.00 · £2.50"}, {"null", "GBP", ""}, {`"ask us"`, "GBP", "ask us"}, {"1e99", "GBP", "1e99"},
	} {
		if got := moneyCell(gjson.Parse(c[0]), c[1]).Text; got != c[2] {
			t.Errorf("%s %s is shown as %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
