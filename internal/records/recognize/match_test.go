package recognize

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A site gives the key and the fields of its nth record.
type site func(n int) (key, fields string)

// table returns the records from first to last.
func (s site) table(first, last int) *Table {
	t := &Table{}
	for n := first; n <= last; n++ {
		t.Add(s(n))
	}
	return t
}

// linked returns a site whose key is its link. Both formats are given the record's number as their only argument.
func linked(link string, fields func(n int) string) site {
	return func(n int) (string, string) {
		address := fmt.Sprintf(link, n)
		return address, fmt.Sprintf(`{"url":%q,%s}`, address, fields(n))
	}
}

// opaque returns a site whose ids have nothing in common with those of another salt.
func opaque(salt string, fields func(n int) string) site {
	return func(n int) (string, string) {
		id := record.Digest(fmt.Sprint(salt, n))
		return id, fmt.Sprintf(`{"id":%q,%s}`, id, fields(n))
	}
}

func tea(n int) string   { return fmt.Sprintf(`"title":"Tea no. %d","price":"£%d.50"`, n, n%7) }
func twins(n int) string { return fmt.Sprintf(`"title":"Tea no. %d","price":"£3.50"`, n/2) }
func mugs(n int) string  { return fmt.Sprintf(`"title":"Mug no. %d","size":%d`, n/4, 100+n%4) }

func repriced(n int) string {
	if n%10 == 0 {
		return fmt.Sprintf(`"title":"Tea no. %d","price":"£99.00"`, n)
	}
	return tea(n)
}

func with(format string) func(int) string {
	return func(n int) string { return fmt.Sprintf(format, n) }
}

const (
	oldLink = "https://shop.example/v2/product/%d"
	newLink = "https://shop.example/p/%d"
)

// The records 1 to 100 are stored, and 4 to 105 are read.
func TestMatch(t *testing.T) {
	for name, c := range map[string]struct {
		before, after site
		want          int
	}{
		"new path":          {linked(oldLink, tea), linked(newLink, tea), 97},
		"new domain":        {linked(oldLink, tea), linked("https://www.teas4.example/v2/product/%d", tea), 97},
		"added slug":        {linked(oldLink, tea), linked("https://shop.example/p/%d-tea-no-%[1]d", tea), 97},
		"id with a prefix":  {linked("%d", tea), linked("sku-%05d", tea), 97},
		"other session":     {linked(oldLink+";jsessionid=A%[1]d7", tea), linked(oldLink+";jsessionid=9B%[1]d", tea), 97},
		"twins":             {linked(oldLink, twins), linked(newLink, twins), 97},
		"some new prices":   {linked(oldLink, tea), linked(newLink, repriced), 97},
		"all new counts":    {linked(oldLink, with(`"title":"Tea no. %d","views":%[1]d`)), linked(newLink, with(`"title":"Tea no. %d","views":1%[1]d`)), 97},
		"renamed columns":   {linked(oldLink, with(`"title":"Tea no. %d"`)), linked(newLink, with(`"item":{"name":"Tea no. %d"}`)), 97},
		"opaque ids":        {opaque("a", tea), opaque("b", repriced), 97},
		"opaque, renamed":   {opaque("a", with(`"title":"Tea no. %d"`)), opaque("b", with(`"name":"Tea no. %d"`)), 97},
		"opaque, by number": {opaque("a", mugs), opaque("b", mugs), 97},
		"opaque twins":      {opaque("a", twins), opaque("b", twins), 0},
		"the next auction":  {linked("a-%d", with(`"lot":%d,"title":"Vase no. %[1]d"`)), linked("b-%d", with(`"lot":%d,"title":"Clock no. %[1]d"`)), 0},
		"the next day": {
			linked("https://gym.example/mon/%d", with(`"title":"Class no. %d","day":"2026-03-02"`)),
			linked("https://gym.example/tue/%d", with(`"title":"Class no. %d","day":"2026-03-03"`)), 0,
		},
		"the next day, opaque": {opaque("a", with(`"title":"Class no. %d","day":"2026-03-02"`)), opaque("b", with(`"title":"Class no. %d","day":"2026-03-03"`)), 0},
		"a new ranking":        {opaque("a", with(`"rank":%d`)), opaque("b", with(`"rank":%d`)), 0},
	} {
		t.Run(name, func(t *testing.T) {
			want := map[string]string{}
			for n := 4; n < 4+c.want; n++ {
				newKey, _ := c.after(n)
				want[newKey], _ = c.before(n)
			}
			if got := Match(c.before.table(1, 100), c.after.table(4, 105), 100).StoredKeys; !maps.Equal(got, want) {
				t.Errorf("got %d matches, want %d: %.300s", len(got), len(want), fmt.Sprint(got))
			}
		})
	}
}

func TestRenumberedRecordsAreNotCrossed(t *testing.T) {
	for _, inserted := range []int{1, 50, 90, 97} { // a new record takes this number, and the later ones move up
		original := func(n int) int {
			switch {
			case n == inserted:
				return 1000
			case n > inserted:
				return n - 1
			}
			return n
		}
		after := linked("b-%d", func(n int) string { return mugs(original(n)) })
		matches := Match(linked("a-%d", mugs).table(1, 100), after.table(1, 101), 100).StoredKeys
		for n := 1; n <= 101; n++ {
			if got, isMatched := matches[fmt.Sprint("b-", n)]; isMatched && got != fmt.Sprint("a-", original(n)) {
				t.Errorf("with a new record at %d, b-%d was taken for %s", inserted, n, got)
			}
		}
		if len(matches) < 85 {
			t.Errorf("with a new record at %d, only %d were matched", inserted, len(matches))
		}
	}
}

func TestAFewRecordsThatAreListedAnewAreNew(t *testing.T) {
	if got := Match(opaque("a", tea).table(1, 8), opaque("b", tea).table(1, 8), 100); len(got.StoredKeys) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestKeyPathsAreThoseThatChangedWithTheKey(t *testing.T) {
	fields := `"title":"Tea no. %d","views":%[1]d000,"photo":"https://cdn.example/%[1]d.jpg","reviews":"https://shop.example/`
	before, after := linked(oldLink, with(fields+`reviews/%[1]d"`)), linked(newLink, with(fields+`r/%[1]d"`))
	if got := Match(before.table(1, 9), after.table(1, 9), 9).KeyPaths; !slices.Equal(got, []string{"url", "reviews"}) {
		t.Errorf("got %q", got)
	}
}

func TestCompare(t *testing.T) {
	const page = "https://shop.example/teas"
	for name, c := range map[string]struct {
		after site
		want  Difference
	}{
		"other teas":    {linked(oldLink, with(`"title":"Blend no. %d","price":"£2.00"`)), Difference{}},
		"a redesign":    {linked(newLink, with(`"name":"Tea no. %d","cost":2`)), Difference{SameNames: true, OtherFieldNames: true, LinksElsewhere: true}},
		"adverts":       {linked("https://ad%d.example/", with(`"title":"Loan no. %d"`)), Difference{LostFields: []string{"price"}, LinksElsewhere: true, LinksOffSite: true}},
		"the home page": {linked("https://shop.example/aisle/%d", with(`"title":"Aisle no. %d"`)), Difference{LostFields: []string{"price"}, LinksElsewhere: true}},
	} {
		if got := Compare(linked(oldLink, tea).table(1, 50), c.after.table(1, 40), page); fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAFeedMayVaryFromDayToDay(t *testing.T) {
	// On the first day most stories are about sport and have a picture. On the second day few are.
	day := func(sportInTen int) site {
		return func(n int) (string, string) {
			if n%10 < sportInTen {
				return linked("https://news.example/sport/%d", with(`"title":"Match no. %d","image":"/%[1]d.jpg"`))(n)
			}
			return linked("https://news.example/world/%d", with(`"title":"Summit no. %d"`))(n)
		}
	}
	if got := Compare(day(7).table(1, 50), day(1).table(51, 100), "https://news.example/"); fmt.Sprint(got) != fmt.Sprint(Difference{}) {
		t.Errorf("got %+v", got)
	}
}

func TestKeysShowWhereRecordsWithoutLinksLead(t *testing.T) {
	keyedBy := func(link string) site {
		return func(n int) (string, string) { return fmt.Sprintf(link, n), fmt.Sprintf(`{"title":"No. %d"}`, n) }
	}
	if got := Compare(keyedBy(oldLink).table(1, 50), keyedBy("https://shop.example/go/%d").table(51, 100), ""); !got.LinksElsewhere {
		t.Errorf("got %+v", got)
	}
}
