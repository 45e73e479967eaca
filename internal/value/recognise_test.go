package value_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/value"
)

func TestRecognisers(t *testing.T) {
	for _, c := range []struct {
		name    string
		is      func(string) bool
		yes, no string
	}{
		{"IsPrice", value.IsPrice,
			"£5|AED 19.50|19.50 AED|1.299,- Kč|€ 12,-|12.- CHF|US$ 5|ZZ$5|₿0.5|$5 USD|199 kr.|Rs. 500|Rp 5.000|1 990 Ft|500円|RM 19|R 199.00|" +
				"PHP 499.00|9,99 €*|$ 12 . 99|$12 99|35€99|$.75|$1.2M|45 lei|990 руб.|١٩ د.إ",
			"5|$|AED|From £5|£5 off|£5 - £9|-£5|5-9 €|10 ft|1.50 L|3 bd|PHP 8|TOP 10|5 pounds|20%|Hat 5|£9 £8"},
		{"IsDate", value.IsDate,
			"2024-05-03|2024-05-03T10:00|2024-05-03 10:00:00+02:00|01/02/24|3.5.2024|3 May 2024|May 3, 2024|3. März 2024|3 de mayo de 2024|" +
				"2024年5月3日|May 3|Friday, 3rd May 2024 at 10:00 UTC|Today 10:30|3 days ago|an hour ago|vor 3 Tagen|Posted on 3 May 2024",
			"2024|4/5|4.5|12:30|Yesterday|13 Pro|3 sets|3 days|20240503|1700000000|10.0.0.1|555-123-4567|Hat 5|Issue 12 2024|Gala on 3 May 2024|" +
				"3 May 2024, 12 comments|It all happened a long time ago|1 299 000"},
		{"IsRelativeTime", value.IsRelativeTime, "3 days ago|a few minutes ago|il y a 2 heures|in 3 days|12:30", "3 May 2024|3 days|Chicago"},
		{"IsPriceOrRange", value.IsPriceOrRange, "£5|US $36-40|5 – 9 €|£5 - £9", "5-9|-£5|£5 -20%|£5 - new"},
		{"HasPrice", value.HasPrice, "From £5|AED 19.50", "Hat 5"},
		{"IsQuantity", value.IsQuantity, "4.5|3/5|12 reviews", "Hat 5|12 red hats"},
		{"StartsWithISODate", value.StartsWithISODate, "2024-05-03|2024-05-03T10:00+0200", "|2024|1700000000|3 May 2024"},
	} {
		for want, texts := range map[bool]string{true: c.yes, false: c.no} {
			for text := range strings.SplitSeq(texts, "|") {
				if c.is(text) != want {
					t.Errorf("%s(%q) is %t", c.name, text, !want)
				}
			}
		}
	}
}

func TestLoneNumber(t *testing.T) {
	for text, want := range map[string]string{
		"£1,299.50": "1299.50", "1.299,5 €": "1299.5", "1\u202f299 kr": "1299", "CHF 1'299.00": "1299.00", "#1.299": "1299", "-5k": "5", "45 m²": "45",
		"Rs.75": "75", "3 of 5": "", "none": "", "a much longer caption 5": "",
	} {
		got := ""
		if number, ok := value.LoneNumber(text); ok {
			got = number.StringFixed(-number.Exponent())
		}
		if got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestTimestamp(t *testing.T) {
	for text, want := range map[string]string{
		"1700000000": "2023-11-14T22:13:20Z", "1700000000000": "2023-11-14T22:13:20Z", "2024-05-03": "2024-05-03T00:00:00Z",
		"2024-05-03 10:00:00": "2024-05-03T10:00:00Z", "2024-05-03T10:00:00+02:00": "2024-05-03T10:00:00+02:00", "20240503": "", "9700000000": "",
	} {
		got := ""
		if moment, ok := value.Timestamp(text); ok {
			got = moment.Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
