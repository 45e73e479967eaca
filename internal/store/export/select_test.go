package export_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/export"
)

func TestSelect(t *testing.T) {
	table := tableOf(
		`{"a":1.50,"seller":{"city":"Bonn","x.y":{"z":1}},"tags":["t","u"],"known":{"path":1}}`,
		`{"seller":{"city":"nested"},"seller.city":"own","b*":null}`,
		`{"seller":"text","bb":2}`)
	table.Trailing = []export.Column{{Name: "known.path", Kind: export.Date}}
	selected, err := table.Select([]string{"seller.city", "a", "tags.1", "b*", "a", "seller.x.y.z", "known.path"})
	must(t, err)
	want := `{"seller.city":"Bonn","a":1.50,"tags.1":"u","b*":null,"seller.x.y.z":1,"known.path":null}
{"seller.city":"own","a":null,"tags.1":null,"b*":null,"seller.x.y.z":null,"known.path":null}
{"seller.city":null,"a":null,"tags.1":null,"b*":null,"seller.x.y.z":null,"known.path":null}
`
	for range 2 {
		same(t, written(t, export.JSONLines, selected), want)
	}
	same(t, selected.Name, "shop")
	same(t, selected.Leading[5:], table.Trailing)
	same(t, selected.Trailing, nil)
}

func TestSelectReadsNoMoreThanItMust(t *testing.T) {
	read := 0
	table := generated(9, func(i int) (string, error) { read++; return fmt.Sprintf(`{"c%d":1}`, i), nil })
	table.Leading = []export.Column{{Name: "known"}}
	for name, want := range map[string]int{"known": 0, "c0": 1, "c4": 5} {
		read = 0
		_, err := table.Select([]string{"known", name})
		must(t, err)
		same(t, read, want)
	}
}

func TestSelectListsTheNamesThereAre(t *testing.T) {
	table := tableOf(`{"_key":1,"title":{"a":1}}`, `{"\u001b":2}`)
	table.Trailing = []export.Column{{Name: "_key"}}
	_, err := table.Select([]string{"titel", "title", "title.b"})
	same(t, errors.Is(err, export.ErrNoColumn), true)
	same(t, err.Error(), `no such column: "titel", "title.b"; the columns are "title", "\x1b", "_key"`)

	_, err = generated(5000, func(i int) (string, error) { return fmt.Sprintf(`{"c%d":1}`, i), nil }).Select([]string{"x"})
	same(t, strings.HasSuffix(err.Error(), `"c199", and more`), true)
}

func TestSelectPassesOnErrors(t *testing.T) {
	table := generated(2, func(i int) (string, error) { return `{"a":1}`, []error{nil, errBroken}[i] })
	_, err := table.Select([]string{"b"})
	same(t, err, errBroken)
	selected, err := table.Select([]string{"a"})
	must(t, err)
	_, err = export.Write(io.Discard, export.JSONLines, selected)
	same(t, err, errBroken)
}
