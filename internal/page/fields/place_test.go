package fields_test

import (
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/fields"
)

func TestParsePlaces(t *testing.T) {
	const intricate = "div.a:not(.b) -h3 -p.by:nth(2) > text():price:nth(-1)"
	for text, want := range map[string][]string{
		"div.info>h3 ,  a@href": {"div.info > h3", "a@href"}, "label=Ships from": {"label=ships_from"}, ":scope, @src": {":scope", ":scope@src"},
		intricate: {intricate}, "label=tags > a@href": {"label=tags > a@href"}, ":scope -h3": {":scope -h3"},
		".price": nil, "div h3": nil, "a@name": nil, "label=": nil, "h3,": nil, "p:nth(0)": nil, "p:first": nil, "p -": nil,
	} {
		if got, err := fields.ParsePlaces(text); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
