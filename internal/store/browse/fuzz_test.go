package browse_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// FuzzSearch holds that a record is found by any part of its text, and that one more word never finds more.
func FuzzSearch(f *testing.F) {
	f.Add("Crème “BRÛLÉE” ", "ﬁ Ｓtraße", "creme")
	f.Add("US$1,299.00 or ", "1 299,00 €", "1299")
	f.Add("İ\u200b", "-0.50\n", "\x00")
	f.Fuzz(func(t *testing.T, start, part, other string) {
		if !utf8.ValidString(start) || !utf8.ValidString(part) {
			return // no record has such a text
		}
		row := `{"text":` + jsonpath.Quote(start+part) + `}`
		finds := func(words ...string) bool {
			table := export.Table{Rows: func(yield func(string, error) bool) { yield(row, nil) }}
			_, found, err := browse.Selection{Search: strings.Join(words, " ")}.Page(table, 0, 1)
			return err == nil && found == 1
		}
		if !finds(part) || !finds(start, part) {
			t.Errorf("%s is not found by its own text", row)
		}
		if finds(other, part) && !finds(other) {
			t.Errorf("%q finds %s only with another word", other, row)
		}
	})
}
