package preview

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

func TestRowsSayWhatIsWrongWithAColumn(t *testing.T) {
	s := newShop(t, noChrome)
	l := s.lookAt("/paged")
	if l.Picture != nil || !strings.Contains(l.NoPicture, "Chrome") || len(l.Picks(l.Draft.Profile)) < 5 {
		t.Fatalf("without Chrome, the look is %+v", l)
	}
	site := l.Draft.Profile
	site.Gate = nil
	site.Fields = profile.Fields{
		{Name: "title", CSS: "h3"}, {Name: "shelf", CSS: ".shelf", Type: transform.Date}, {Name: "gone", CSS: ".nothing"},
		{Name: "price", CSS: ".price", Type: transform.Money, Min: new("4")},
	}
	table := s.rows(l, site)
	for i, want := range []string{"", "8 of 8 values would be empty: for “oak”, ", "None of the first", "1 of 8 records would be left out: for “3.5”, it is below the min of 4."} {
		if got := table.Columns[i].Problem; !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s has the problem %q, not %q", table.Columns[i].Name, got, want)
		}
	}
	if table.Rejected != 1 || len(table.Rows) != 7 {
		t.Errorf("the table is %+v", table)
	}
}

func TestOwnPagesAreSwitchedOnWithNoRequest(t *testing.T) {
	s := newShop(t, noChrome)
	l, err := Take(t.Context(), s.engine, jobFor(profile.ForAddress(s.url+"/paged")), func(Progress) {})
	s.must(err)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	site := l.Draft.Profile
	if _, err := l.Detail(ended, site); !errors.Is(err, errStillReading) {
		t.Fatalf("before the pages are read, the error is %v", err)
	}
	l.ReadOwnPages(t.Context(), s.engine)

	site.Fields = profile.Fields{{Name: "garden", CSS: "h3"}}
	if _, err := l.Detail(ended, site); !errors.Is(err, errNoLinkColumn) {
		t.Errorf("with no link, the error is %v", err)
	}
	site.Fields = append(site.Fields, transform.Field{Name: "page", CSS: "h3 a", Type: transform.URL})
	site.Detail, err = l.Detail(ended, site)
	s.must(err)
	table := s.checkRowsAreStored(l, site)
	if table.Detailed != 5 || len(table.Rows) != 8 || gjson.Get(table.Rows[1], "[garden_2,postage_amount]").Raw != `["Hill 303",2.2]` {
		t.Errorf("the table is %+v", table)
	}
}

func TestADraftKeepsAStoredSitesColumnsValuesAndKeys(t *testing.T) {
	for name, more := range map[string]string{"a list": "", "with its own pages": "detail: auto\n", "with a key": "key: title\ntrack: [price]\n"} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, noChrome)
			text := []byte("# Our teas\nurl: " + s.url + "/paged\n" + more)
			site, err := profile.Parse("teas.yaml", text)
			s.must(err)
			keys, rows := s.run(site)

			l := s.look(jobFor(site))
			editor, err := profile.NewEditor("teas.yaml", text)
			s.must(err)
			s.must(editor.Adopt(l.Draft.Profile))
			site, err = profile.Parse("teas.yaml", []byte(editor.Text()))
			s.must(err)
			// Only a tea on the last page has an award.
			if !hasField(site.Fields, "award") || !strings.HasPrefix(editor.Text(), "# Our teas\n") || l.Doubts != nil {
				t.Fatalf("with the doubts %q, the profile is\n%s", l.Doubts, editor.Text())
			}
			newKeys, newRows := s.run(site)
			if !slices.Equal(keys, newKeys) || !slices.EqualFunc(rows, newRows, func(a, b string) bool { return maps.Equal(valuesOf(a), valuesOf(b)) }) {
				t.Errorf("%s %s has become %s %s by\n%s", keys[0], rows[0], newKeys[0], newRows[0], editor.Text())
			}
		})
	}
}

func valuesOf(row string) map[string]string {
	values := map[string]string{}
	for name, v := range gjson.Parse(row).ForEach {
		if v.Type != gjson.Null {
			values[name.Str] = v.Raw
		}
	}
	return values
}
