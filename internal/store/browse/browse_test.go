package browse_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

func tableOf(rows ...string) export.Table {
	return export.Table{Rows: func(yield func(string, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}}
}

func rowsOf(t *testing.T, table export.Table) (rows []string) {
	t.Helper()
	for row, err := range table.Rows {
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestSearchIgnoresHowAThingIsWritten(t *testing.T) {
	for _, c := range []struct {
		search, value string
		found         bool
	}{
		{"cafe", `"Café"`, true}, {"CAFÉ", `"cafe"`, true}, {"café", `"Cafe\u0301"`, true}, {"men's", `"Men’s"`, true}, {"men’s", `"Men's"`, true},
		{"men´s", `"Men's"`, true}, {"strasse", `"Straße"`, true}, {"lodz", `"Łódź"`, true}, {"fine", `"ﬁne"`, true}, {"abc", `"ＡＢＣ"`, true},
		{`12"`, `"12” pan"`, true}, {"t-shirt", `"T‑Shirt"`, true}, {"ЧАЙ", `"чай"`, true}, {"teapot", `"tea\u00adpot"`, true},
		{" pot\u00a0tea\r\n", `"tea pot"`, true}, {"tea cup", `"tea pot"`, false}, {"blue", `[{"colour":"Blue"}]`, true}, {"colour", `{"colour":1}`, false},
		{"ab", `["a","b"]`, false}, {"null", `null`, false},

		{"12.50", `12.5`, true}, {"12,50", `12.5`, true}, {"£12.50", `12.5`, true}, {"12.5", `"12,50 €"`, true}, {"12.50", `"12.5 kg"`, true},
		{"1,299", `1299`, true}, {"1.299,00", `1299`, true}, {"US$1,299.00", `1299`, true}, {"1299", `"£1,299.00"`, true}, {"1299", `"1 299,00 zł"`, true},
		{"1299", `"CHF 1’299.00"`, true}, {"12.00", `12`, true}, {"0.00", `0`, true}, {"-3.50", `-3.5`, true}, {"١٢", `12`, true},
		{"12.50", `125`, false}, {"12.50", `1250`, false}, {"1250", `"£12.50"`, false}, {"1299", `1.299`, false}, {"-3.50", `3.5`, false},
		{"12kg", `12`, false}, {"9007199254740993", `9007199254740992`, false},
	} {
		rows := rowsOf(t, browse.Selection{Search: c.search}.All(tableOf(`{"v":`+c.value+`}`)))
		if found := len(rows) == 1; found != c.found {
			t.Errorf("%q in %s: found is %t", c.search, c.value, found)
		}
	}
}

func TestSearchSkipsWhatIsNotTheSites(t *testing.T) {
	table := tableOf(`{"photo":"files/cafe.png","_key":"ab12cd","_url":"http://host/teas","_last_seen":"2026-03-01T00:00:00Z"}`)
	schema := browse.Schema{Columns: []dataset.Column{{Name: "photo", Type: "file"}}}
	for search, want := range map[string]int{"cafe": 0, "12": 0, "teas": 0, "2026": 0, "ab12cd": 1} {
		if got := len(rowsOf(t, browse.Selection{Schema: schema, Search: search}.All(table))); got != want {
			t.Errorf("%q finds %d rows", search, got)
		}
	}
}

func TestColumnsAreSortedByWhatTheyHold(t *testing.T) {
	for _, c := range []struct {
		locale    string
		ascending []string
		last      []string // in both directions
	}{
		{"", []string{`-2`, `0`, `9`, `"9.5"`, `10`, `9007199254740992`, `9007199254740993`, `1e999`}, []string{`"n/a"`, `null`}},
		{"", []string{`"£9.00"`, `"£10"`, `"£1,299.00"`}, []string{`"ask us"`, `" "`}},
		{"de", []string{`"9,50 €"`, `"1.299 €"`}, []string{`[]`}},
		{"", []string{`"2026-03-01"`, `"2026-03-01T12:00:00+05:00"`, `"2026-03-01T08:00:00Z"`}, []string{`""`}},
		{"", []string{`"apple"`, `"Äpple"`, `["Banana","a"]`, `"cup 0"`, `"cup 2"`, `"Cup 10"`, `"zebra"`}, []string{`null`}},
		{"sv", []string{`"apple"`, `"zebra"`, `"Äpple"`}, nil},
	} {
		var rows []string
		for i, v := range slices.Backward(slices.Concat(c.ascending, c.last)) {
			rows = append(rows, fmt.Sprintf(`{"v":%s,"_key":"%d"}`, v, 99-i))
		}
		for _, descending := range []bool{false, true} {
			want := slices.Clone(c.ascending)
			if descending {
				slices.Reverse(want)
			}
			var got []string
			for _, row := range rowsOf(t, browse.Selection{Schema: browse.Schema{Locale: c.locale}, Sort: "v", Descending: descending}.All(tableOf(rows...))) {
				got = append(got, gjson.Get(row, "v").Raw)
			}
			if want = append(want, c.last...); !slices.Equal(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestATextIsSortedByItsCompanion(t *testing.T) {
	want := []string{`{"posted":"9 May","on":"2026-05-09"}`, `{"posted":"1 June","on":"2026-06-01"}`, `{"posted":"soon","on":null}`}
	schema := browse.Schema{Columns: []dataset.Column{{Name: "on", Type: "date", Added: true, CompanionOf: "posted"}}}
	if got := rowsOf(t, browse.Selection{Schema: schema, Sort: "posted"}.All(tableOf(want[2], want[1], want[0]))); !slices.Equal(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestPagesAndCursorsAddUpToTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := []string{`1`, `2.5`, `"£2.50"`, `"a"`, `"A"`, `"é"`, `null`, `""`, `"2026-03-01"`, `-1e999`}
	for range 100 {
		var rows []string
		for _, key := range random.Perm(random.IntN(60)) {
			rows = append(rows, fmt.Sprintf(`{"v":%s,"kind":"%c","_key":"%d"}`, values[random.IntN(len(values))], "xxy"[random.IntN(3)], key))
		}
		table, size := tableOf(rows...), 1+random.IntN(9)
		selection := browse.Selection{Search: "x", Sort: "v", Descending: random.IntN(2) == 0}
		whole := rowsOf(t, selection.All(table))
		if want := strings.Count(strings.Join(rows, ""), `"x"`); len(whole) != want {
			t.Fatalf("found %d rows of %d", len(whole), want)
		}
		offset, cursor := 0, ""
		for want := range slices.Chunk(whole, size) {
			page, found, err := selection.Page(table, offset, size)
			after, cursorErr := selection.After(table, cursor, size)
			if err != nil || cursorErr != nil || found != len(whole) || !slices.Equal(page, want) || !slices.Equal(rowsOf(t, after), want) {
				t.Fatalf("from %d: got %s of %d and %s, want %s (%v, %v)", offset, page, found, rowsOf(t, after), want, err, cursorErr)
			}
			offset, cursor = offset+size, selection.Cursor(want[len(want)-1])
		}
	}
}

func TestAnErrorIsNeverAShortResult(t *testing.T) {
	broken := errors.New("the database has gone")
	table := export.Table{Rows: func(yield func(string, error) bool) { _ = yield(`{"v":"a"}`, nil) && yield("", broken) }}
	for _, selection := range []browse.Selection{{}, {Search: "b"}, {Sort: "v"}} {
		if _, _, err := selection.Page(table, 0, 1); !errors.Is(err, broken) {
			t.Errorf("%+v: got %v", selection, err)
		}
	}
}
