package web

import (
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/value"
)

func TestOnlyMoneyAndNumbersThatChangeAreCharted(t *testing.T) {
	const fields = `{"id": 7, "price_id": 9, "title": "Kettle 3", "stock": 4, "deposit": 5, "postage": "£2.00", "voucher": 10, "price": 12.5}`
	site := daemon.Site{Key: []string{"id", "voucher"}, Columns: []dataset.Column{{Name: "deposit", Type: "money"}, {Name: "voucher", Type: "money"}}}
	events := []dataset.Event{{Fields: fields, Field: "stock"}, {Field: "title"}, {Field: "price"}}
	if got, want := chartableFields(site, events, value.Locale{}), []string{"price", "deposit", "postage", "stock"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
