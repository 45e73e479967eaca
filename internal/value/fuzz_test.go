package value_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/value"
)

var fuzzedLocales = []string{"", "de", "en-US", "en-GB", "fr-CA", "es", "ja", "th", "tr", "sv"}

func FuzzMoney(f *testing.F) {
	for i, text := range []string{
		"$1,299.50", "1.299,50 €", "35€ 99", "$35⁹⁹", "19 zł 99 gr", "₹1,23,456", "١٬٢٩٩٫٥٠", "1億2千万円", "$5-10M CAD", "-£.75",
		"12 mil millones", "Free!", "99¢", "4½", "1e-3", "1e999999999", "%20 2 for 1'299.-",
	} {
		f.Add(text, uint8(i))
	}
	code := regexp.MustCompile(`^[A-Z]{3}$`)
	f.Fuzz(func(t *testing.T, text string, place uint8) {
		l := locale(t, fuzzedLocales[int(place)%len(fuzzedLocales)])
		if currency, err := l.Currency(text); err == nil && !code.MatchString(currency) {
			t.Errorf("the currency is %q", currency)
		}
		if number, err := l.Number(text); err == nil && len(number.String()) > 1000 {
			t.Errorf("the number is %s", number)
		}
		amount, err := l.Money(text)
		if padded, paddedErr := l.Money("\u00a0" + value.Clean(text) + "\n"); !errors.Is(paddedErr, err) || !padded.Equal(amount) {
			t.Errorf("it is %s, %v, but with space around it %s, %v", amount, err, padded, paddedErr)
		}
		plain := amount.String()
		if err != nil || len(plain) > 100 {
			return
		}
		if again, err := locale(t, "en-US").Money(plain + " USD"); err != nil || !again.Equal(amount) {
			t.Errorf("%s reads back as %s, %v", plain, again, err)
		}
	})
}

func FuzzMoment(f *testing.F) {
	for i, text := range []string{
		"2024-05-03T14:30:05+02:00", "Fri, 03 May 2024 14:30:05 GMT", "20240503T1430Z", "1714746605", "13/02/24 2:30 p.m. EDT", "3.V.2024",
		"3 мая 2024 г. в 10.30", "令和6年5月3日 午後2時30分", "二〇二四年五月二十三日", "3 พ.ค. 2567", "yesterday at noon", "il y a un mois",
		"in 1 hour and 5 minutes", "May 3 10:11:12 2024 +0200", "3 May 202410:30", "3-5 May 7-9 pm", "99999 hours ago",
	} {
		f.Add(text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, place uint8) {
		l := locale(t, fuzzedLocales[int(place)%len(fuzzedLocales)])
		m, err := l.Moment(text, now)
		if err != nil {
			return
		}
		written := m.Format(time.RFC3339Nano)
		if again, err := time.Parse(time.RFC3339Nano, written); err != nil || !again.Equal(m.Time) {
			t.Errorf("%s is no RFC 3339: %v", written, err)
		}
		if !m.HasZone && m.Location() != time.UTC || !m.HasClock && !strings.HasSuffix(written, "T00:00:00Z") {
			t.Errorf("%s has more than the text: %+v", written, m)
		}
		if padded, err := l.Moment("\u00a0"+text+"\n", now); err != nil || !padded.Equal(m.Time) {
			t.Errorf("it is %s, but with space around it %v, %v", written, padded, err)
		}
	})
}

func FuzzRecognisers(f *testing.F) {
	for _, text := range []string{"AED 19.50", "$ 12 . 99*", "35€99", "3 May 2024 10:00 UTC", "vor 3 Tagen", "2024-05-03T10", "£1,299.50"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if value.IsPrice(text) && !value.HasPrice(text) {
			t.Error("it is a price, and has none")
		}
		if value.IsDate(text) && !value.IsRelativeTime(text) && !strings.ContainsFunc(text, unicode.IsDigit) {
			t.Error("it is a calendar date with no digit")
		}
		if number, ok := value.LoneNumber(text); ok && number.IsNegative() {
			t.Errorf("the number is %s", number)
		}
	})
}
