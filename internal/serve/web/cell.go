package web

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A cell is a record's value as a page shows it. Link is set only for an HTTP(S) address.
type cell struct {
	Text, Link string
	IsNumber   bool
	Pictures   []string // our own addresses for the pictures that stand in place of Text
	OtherFiles int      // how many of the field's files are not among Pictures
}

// cellOf returns the cell for a value whose column is not known.
func cellOf(field gjson.Result) cell {
	const maxRunes = 2000
	c := cell{Text: value.Shorten(jsonpath.Text(field), maxRunes), IsNumber: field.Type == gjson.Number}
	if record.IsLink(field.Str) {
		c.Link = field.Str
	}
	return c
}

// A cellMaker makes the cells of one site's records, by the types of their columns.
type cellMaker struct {
	browse.Schema
	site, filesDir string
	maxPictures    int // in one cell
}

func (s *server) cellMakerFor(ctx context.Context, site string, maxPictures int) (cellMaker, error) {
	schema, err := s.daemon.Schema(ctx, site)
	return cellMaker{schema, site, s.daemon.FilesDir(site), maxPictures}, err
}

// cell returns the cell for one of a record's fields.
func (m cellMaker) cell(key, name string, fields map[string]gjson.Result) cell {
	switch m.Type(name) {
	case transform.Money:
		return moneyCell(fields[name], fields[m.CurrencyColumn(name)].Str)
	case transform.File:
		return m.fileCell(key, name, fields[name])
	}
	return cellOf(fields[name])
}

type namedCell struct {
	Name  string
	Value cell
}

// allCells returns a cell for each of a record's fields, which are given as a JSON object.
func (m cellMaker) allCells(key, object string) (cells []namedCell) {
	fields := gjson.Parse(object).Map()
	for name := range gjson.Parse(object).ForEach {
		cells = append(cells, namedCell{name.Str, m.cell(key, name.Str, fields)})
	}
	return cells
}

// isSourceOfFile reports whether a column only says where another column's file is from.
func (m cellMaker) isSourceOfFile(name string) bool {
	return slices.ContainsFunc(m.Columns, func(c dataset.Column) bool {
		return transform.Type(c.Type) == transform.File && transform.SourceColumn(c.Name) == name
	})
}

func (m cellMaker) fileCell(key, name string, field gjson.Result) cell {
	c, paths := cellOf(field), field.Array()
	for i, path := range paths {
		if len(c.Pictures) == m.maxPictures {
			break
		}
		if picture, err := filestore.OpenPicture(m.filesDir, path.Str); err == nil {
			_ = picture.Close() // nothing was written
			query := url.Values{"key": {key}, "field": {name}, "number": {strconv.Itoa(i + 1)}}
			c.Pictures = append(c.Pictures, sitePath(m.site)+"/picture?"+query.Encode())
		}
	}
	c.OtherFiles = len(paths) - len(c.Pictures)
	return c
}
