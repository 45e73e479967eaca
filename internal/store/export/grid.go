package export

import (
	"fmt"
	"io"
	"iter"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/spool"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// A grid is a table that has been read to its end, so that its columns are known.
type grid struct {
	columns []Column
	lines   *spool.Spool // the rows as JSON Lines
}

// maxSheetColumns is Excel's limit, which is applied to CSV as well. If a site uses ids as keys, each row brings new
// columns, and the file would grow with the square of the number of rows.
const maxSheetColumns = 16_384

func checkColumnCount(format Format, columns, limit int) error {
	if columns > limit {
		return hint.Wrap(fmt.Errorf("the rows have more than %s different fields, and %s takes no more columns", term.Number(limit), format),
			"use JSON Lines, or "+hint.PickColumns)
	}
	return nil
}

// newGrid reads all of t's rows, and stops early if checkSize returns an error. The caller must discard the grid.
func newGrid(t Table, checkSize func(rows, columns int) error) (_ *grid, err error) {
	columns := newColumnSet(t)
	if err := checkSize(0, columns.count()); err != nil {
		return nil, err
	}
	lines := &spool.Spool{}
	defer func() {
		if err != nil {
			lines.Discard()
		}
	}()
	var line []byte
	rows := 0
	for row, err := range t.objects() {
		if err != nil {
			return nil, err
		}
		rows++
		columns.addKeys(gjson.Parse(row))
		if err := checkSize(rows, columns.count()); err != nil {
			return nil, err
		}
		line = append(AppendCompact(line[:0], row), '\n')
		if _, err := lines.Write(line); err != nil {
			return nil, temporaryFileError(err)
		}
	}
	return &grid{columns: columns.ordered(), lines: lines}, nil
}

// rows yields a value for each column, null where the row has none. The slice is reused.
func (g *grid) rows() iter.Seq2[[]gjson.Result, error] {
	return func(yield func([]gjson.Result, error) bool) {
		columnIndex := make(map[string]int, len(g.columns))
		for i, column := range g.columns {
			columnIndex[column.Name] = i
		}
		values := make([]gjson.Result, len(g.columns))
		in, err := g.lines.Reader()
		if err != nil {
			yield(nil, temporaryFileError(err))
			return
		}
		for {
			line, err := in.ReadString('\n')
			if err != nil {
				if err != io.EOF {
					yield(nil, temporaryFileError(err))
				}
				return
			}
			clear(values)
			for key, value := range gjson.Parse(line).ForEach {
				if i, ok := columnIndex[key.Str]; ok {
					values[i] = value
				}
			}
			if !yield(values, nil) {
				return
			}
		}
	}
}

func (g *grid) discard() { g.lines.Discard() }

// cellText returns a string's text, nothing for null, and the JSON of any other value.
func cellText(value gjson.Result) string {
	switch value.Type {
	case gjson.Null:
		return ""
	case gjson.String:
		return value.Str
	}
	return value.Raw
}
