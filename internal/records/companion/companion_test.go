package companion_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/companion"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

func withCompanions(convention value.Convention, records ...record.Record) (rows []string) {
	learner := companion.NewLearner(convention)
	for _, r := range records {
		learner.Observe(r)
	}
	set := learner.Set()
	for _, r := range records {
		rows = append(rows, set.Add(r))
	}
	return rows
}

// companionsOf returns the companions' values for a column whose texts are separated by |.
func companionsOf(convention value.Convention, name, texts string) string {
	var records []record.Record
	for text := range strings.SplitSeq(texts, "|") {
		records = append(records, record.Record{Fields: `{"` + name + `":` + jsonpath.Quote(text) + `}`})
	}
	var cells []string
	for _, row := range withCompanions(convention, records...) {
		var values []string
		for key, v := range gjson.Parse(row).ForEach {
			if key.Str != name {
				values = append(values, strings.Trim(v.Raw, `"`))
			}
		}
		cells = append(cells, strings.Join(values, " "))
	}
	return strings.Join(cells, "|")
}

func TestColumns(t *testing.T) {
	for _, c := range []struct{ lang, host, name, texts, want string }{
		{"", "", "price", "£51.77|Free|Sold out|£5 – £9", "51.77 GBP|0 null|null null|null null"},
		{"ja", "", "fee", "2,200円（税込）|900円/月", "2200 JPY|900 JPY"},
		{"en-US", "", "cost", "From $5 a month|$1,299|$7 CAD", "5 USD|1299 USD|7 CAD"},
		{"", "", "price", "$1,299", "1299 USD"},
		{"de", "", "price", "1.299 €|849,- €", "1299 EUR|849 EUR"},
		{"en", "", "price", "1.299 €|849 €", "null EUR|849 EUR"},
		{"", "", "price", "1.299 €|849 €", "null EUR|849 EUR"},
		{"en", "", "price", "1.299 €|1.299,00 €", "1299 EUR|1299 EUR"},
		{"en", "", "price", "Rp 15.000|Rp 1.500.000", "15000 IDR|1500000 IDR"},
		{"de", "", "price", "1.299 €|2,50 €|2.50 €", "null EUR|2.5 EUR|2.5 EUR"},
		{"en-US", "shop.com.au", "price", "$5", "5 AUD"},
		{"", "shop.com", "price", "$5", "5 USD"},
		{"en", "shop.com", "price", "$5|$7 CAD|US$9", "5 USD|7 CAD|9 USD"},
		{"en", "shop.us", "price", "$5", "5 USD"},
		{"en", "shop.ca", "price", "$5", "5 CAD"},
		{"en-US", "shop.com", "price", "$5", "5 USD"},
		{"en-US", "shop.io", "price", "$5", "5 USD"},
		{"en-US", "10.0.0.124", "price", "$5", "5 USD"},
		{"es", "", "price", "$5", "5"},
		{"es-MX", "", "price", "$5", "5 MXN"},
		{"en", "", "price", "199 kr", "199"},
		{"sv", "", "price", "1 199 kr", "1199 SEK"},
		{"ja", "", "price", "¥1,200|1.5万円", "1200 JPY|15000 JPY"},
		{"en-US", "", "raised", "$2.5M|$40k", "2500000 USD|40000 USD"},
		{"en-US", "", "price", "$20 $15|$4|$6", "null null|4 USD|6 USD"},
		{"en", "", "price", "12.50|7", "12.5|7"},
		{"en", "", "rating", "4.5|3", "|"},
		{"en", "", "height", "10 ft|12 ft", "|"},
		{"en", "", "title", "Gift card $50|Gift card $20", "|"},

		{"", "", "date", "01/02/2026|25/03/2026", "2026-02-01|2026-03-25"},
		{"en-US", "", "date", "01/02/2026|25/03/2026", "2026-02-01|2026-03-25"},
		{"en-US", "", "date", "01/02/2026", "2026-01-02"},
		{"en-US", "shop.co.uk", "date", "01/02/2026", ""},
		{"en", "", "date", "01/02/2026|03/03/2026", "null|2026-03-03"},
		{"en-GB", "", "date", "01/02/2026|25/03/2026|03/25/2026", "null|2026-03-25|2026-03-25"},
		{"en", "", "closes", "3. März 2026|TBA", "2026-03-03|null"},
		{"en", "", "date", "3 May 2026|3 days ago|4 May", "2026-05-03|null|null"},
		{"en", "", "date", "3 days ago|2 months ago", "|"},
		{"en", "", "date", "2026-03-25 14:30|2026-03-26T09:00:00Z", "2026-03-25T14:30:00|2026-03-26T09:00:00Z"},
		{"en", "", "date", "2026-03-25 14:30|2026-03-26", "2026-03-25|2026-03-26"},
		{"zh", "", "date", "12/20/2020|8/9/2020", "2020-12-20|2020-08-09"},
		{"en", "", "posted", "Posted on 3 May 2026|Posted on 25/03/2026|Posted on 01/02/2026", "2026-05-03|2026-03-25|2026-02-01"},
		{"en", "", "snippet", "Sold at £371.53 on 2024-05-18.|Sold at £5 on 2024-05-19", "|"},
		{"en", "", "note", "We moved on 3 May 2026.|See you on 4 May 2026!", "|"},
		{"en", "", "file", "report-2026-03-25.pdf", ""},
		{"en", "", "title", "Agenda for 3 May 2026", ""},
		{"de", "", "version", "1.2.10|1.13.14|2.0.1|3.4.5", "|||"},
		{"de", "", "version", "1.2.10|1.2.11|1.2.12", "||"},
	} {
		if got := companionsOf(value.Convention{Page: value.PageLocale(c.lang, c.host)}, c.name, c.texts); got != c.want {
			t.Errorf("%s in %q: got %s, want %s", c.texts, c.lang, got, c.want)
		}
	}
}

func TestTheProfilesLocaleComesFirst(t *testing.T) {
	stated, err := value.ParseLocale("en-AU")
	if err != nil {
		t.Fatal(err)
	}
	convention := value.Convention{Stated: stated, Page: value.PageLocale("en-US", "")}
	if got := companionsOf(convention, "date", "01/02/2026") + " " + companionsOf(convention, "price", "$1.799"); got != "2026-02-01 1.799 AUD" {
		t.Error(got)
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		raw  record.Raw
		want string
	}{
		{
			record.Raw{Card: `{"old_price":"£9","price":"£5","fee":"2 €","url":"u"}`},
			`{"old_price":"£9","old_price_amount":9,"price":"£5","price_amount":5,"currency":"GBP","fee":"2 €","fee_amount":2,"fee_currency":"EUR","url":"u"}`,
		},
		{
			record.Raw{Card: `{"price":"5 kr","fee":"2 €"}`},
			`{"price":"5 kr","price_amount":5,"fee":"2 €","fee_amount":2,"fee_currency":"EUR"}`,
		},
		{
			record.Raw{Card: `{"date":"yesterday"}`, HTML: `<time title="25 March 2026" datetime="2026-03-25T10:00:00Z">yesterday</time>`},
			`{"date":"yesterday","date_iso":"2026-03-25T10:00:00Z"}`,
		},
		{
			record.Raw{Card: `{"a":"1 day ago","b":"1 day ago"}`, HTML: `<time datetime="2026-03-25">1 day ago</time><time datetime="2026-03-24">1 day ago</time>`},
			`{"a":"1 day ago","b":"1 day ago"}`,
		},
		{
			record.Raw{Card: `{"price":"$1.299"}`, HTML: `<p><b content="1299">$1.299</b><meta itemprop="priceCurrency" content="CLP"></p>`},
			`{"price":"$1.299","price_amount":1299,"currency":"CLP"}`,
		},
		{
			record.Raw{JSON: ` { "price" : "US$12.50" , "currency": "usd", "at": "2026-03-25", "list_price": "37480" }`},
			` { "price" : "US$12.50","price_amount":12.5,"price_currency":"USD" , "currency": "usd", "at": "2026-03-25", "list_price": "37480" }`,
		},
	} {
		fields, _ := c.raw.In(record.JSON)
		if got := withCompanions(value.Convention{}, record.Record{Fields: fields, Raw: c.raw})[0]; got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestNumbersUnderAHeadingWithACurrency(t *testing.T) {
	r := record.Record{Fields: `{"fare":"1.204,50","km":"12,50"}`}
	learner := companion.NewLearner(value.Convention{})
	learner.SetCurrencies(map[string]string{"fare": "€"})
	learner.Observe(r)
	if got := learner.Set().Add(r); got != `{"fare":"1.204,50","fare_amount":1204.5,"currency":"EUR","km":"12,50"}` {
		t.Errorf("got %s", got)
	}
}
