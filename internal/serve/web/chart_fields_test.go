package web

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/browse"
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

func TestAChartShowsMoneyAsMoney(t *testing.T) {
	first := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	second := first.AddDate(0, 0, 1)
	events := []dataset.Event{{Fields: `{"price": 12.5, "currency": "GBP"}`, Field: "price", Old: "11.9", At: second, LastSeen: second}, {At: first}}
	columns := []dataset.Column{{Name: "price", Type: "money"}}
	c := recordChartOf(daemon.Site{Columns: columns}, browse.Schema{Columns: columns}, "kettle", events, "")
	var levels []string
	for _, level := range c.Levels {
		levels = append(levels, level.Text)
	}
	if !slices.Equal(levels, []string{"11.50", "12.00", "12.50", "13.00"}) || !strings.HasPrefix(c.Dots[0].Text, "£11.90 on") {
		t.Errorf("the axis has %q, and the dots are %+v", levels, c.Dots)
	}
}
