package profile_test

import (
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestFoundNames(t *testing.T) {
	site, err := profile.Parse("shop.yaml", []byte(`
url: https://shop.example/
key: sku
track: [cost, stock]
detail: {follow: url, fields: {stock: .stock}}
notify: [{url: "https://hooks.example/1", when: [broken, {field: cost}]}]
`))
	if got, want := site.FoundNames(), []string{"sku", "cost", "url", "cost"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
