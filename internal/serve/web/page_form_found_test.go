package web

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/run/preview"
)

func TestAColumnsSampleIsItsFirstValueInAReadableForm(t *testing.T) {
	found := foundView{Table: preview.Table{
		Columns: []preview.Column{{Name: "tags"}, {Name: "links"}, {Name: "no."}},
		Rows:    []string{`{"tags":[],"links":["https://shop.example/a?b","https://shop.example/"],"no.":null}`, `{"tags":["Garden","urgent"],"no.":2}`},
	}}
	for name, want := range map[string]string{"tags": "Garden · urgent", "links": "…/a?b · https://shop.example/", "no.": "2"} {
		if got, _ := found.describe(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
