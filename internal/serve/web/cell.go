package web

import (
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A cell is a record's value as a page shows it. Link is set only for an HTTP(S) address.
type cell struct {
	Text, Link string
	IsNumber   bool
}

func cellOf(field gjson.Result) cell {
	const maxRunes = 2000
	c := cell{Text: value.Shorten(jsonpath.Text(field), maxRunes), IsNumber: field.Type == gjson.Number}
	if record.IsLink(field.Str) {
		c.Link = field.Str
	}
	return c
}

func parseCell(raw string) cell { return cellOf(gjson.Parse(raw)) }
