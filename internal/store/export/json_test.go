package export_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/export"
)

func TestJSONKeepsRowsAsTheyAre(t *testing.T) {
	two := tableOf("{\"id\": 9007199254740993,\n \"a\": [ 1.50, \"b c\" ]}", `{}`)
	two.Leading = []export.Column{{Name: "a"}, {Name: "absent"}}
	const first = `{"id":9007199254740993,"a":[1.50,"b c"]}`
	same(t, written(t, export.JSONLines, two), first+"\n{}\n")
	same(t, written(t, export.JSON, two), "[\n"+first+",\n{}\n]\n")
	same(t, written(t, export.JSONLines, tableOf()), "")
	same(t, written(t, export.JSON, tableOf()), "[]\n")
}

func TestAppendCompact(t *testing.T) {
	for raw, want := range map[string]string{
		`[ "a\" b\\" , " " ]`: `["a\" b\\"," "]`,
		"\"\x7f\u009b£\"":     `"\u007f\u009b£"`,
		"[\"\xc2\", 1]":       "[\"\xc2\",1]",
	} {
		if got := string(export.AppendCompact(nil, raw)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
