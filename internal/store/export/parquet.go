package export

import (
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// maxParquetColumns bounds the memory for the footer, which describes each column anew for each row group.
const maxParquetColumns = 2_000

// The library keeps a row group in memory until it is complete, and an open page for each column.
const (
	maxGroupBytes    = 32 << 20 // of values, counted as JSON
	maxOpenPageBytes = 32 << 20 // of all columns together
	// chunkBytes is the step by which a column's finished pages take memory. The library's own is too large for a table
	// with thousands of columns.
	chunkBytes = 2 << 10
)

// writeParquet reads the spooled rows twice: to find the types that hold all values, and to write them.
func writeParquet(w io.Writer, t Table) (warnings []string, err error) {
	g, err := newGrid(t, func(_, columns int) error { return checkColumnCount(Parquet, columns, maxParquetColumns) })
	if err != nil {
		return nil, err
	}
	defer g.discard()
	if len(g.columns) == 0 {
		g.columns = []Column{{Name: "_key"}} // readers refuse a file without a column
	}
	columns, err := chooseParquetTypes(g)
	if err != nil {
		return nil, err
	}
	warnings = renameInvalid(columns)
	for _, column := range columns {
		if warning := column.warning(); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return warnings, writeRowGroups(newParquetWriter(w, columns), columns, g)
}

func newParquetWriter(w io.Writer, columns []parquetColumn) *parquet.GenericWriter[any] {
	return parquet.NewGenericWriter[any](w,
		parquetSchema(columns),
		// Every reader knows this codec, this version of pages and this encoding.
		parquet.Compression(&parquet.Snappy),
		parquet.DataPageVersion(1),
		parquet.DefaultEncoding(&parquet.Plain),
		parquet.DataPageStatistics(false), // readers use those of the row group, and the page index
		parquet.PageBufferSize(min(parquet.DefaultPageBufferSize, maxOpenPageBytes/len(columns))),
		parquet.ColumnPageBuffers(parquet.NewChunkBufferPool(chunkBytes)),
	)
}

func writeRowGroups(out *parquet.GenericWriter[any], columns []parquetColumn, g *grid) error {
	var row parquet.Row
	groupBytes := 0
	for values, err := range g.rows() {
		if err != nil {
			return err
		}
		row = row[:0]
		for i, value := range values {
			row = columns[i].appendValues(row, i, value)
			groupBytes += len(value.Raw)
		}
		if _, err := out.WriteRows([]parquet.Row{row}); err != nil {
			return err
		}
		if groupBytes >= maxGroupBytes {
			if err := out.Flush(); err != nil {
				return err
			}
			groupBytes = 0
		}
	}
	return out.Close()
}

// Parquet's definition levels, which say how much of a value is there.
const (
	levelNull        = 0
	levelPresent     = 1 // a single value, or an empty list
	levelNullElement = 2
	levelElement     = 3
)

// appendValues appends what Parquet stores for one cell of the column with this index.
func (c *parquetColumn) appendValues(row parquet.Row, index int, cell gjson.Result) parquet.Row {
	if cell.Type == gjson.Null {
		return append(row, parquet.NullValue().Level(0, levelNull, index))
	}
	if !c.isList {
		return append(row, c.valueType.convert(cell).Level(0, levelPresent, index))
	}
	repetition := 0 // 0 starts a row's list, and 1 continues it
	for _, element := range cell.ForEach {
		if element.Type == gjson.Null {
			row = append(row, parquet.NullValue().Level(repetition, levelNullElement, index))
		} else {
			row = append(row, c.valueType.convert(element).Level(repetition, levelElement, index))
		}
		repetition = 1
	}
	if repetition == 0 {
		return append(row, parquet.NullValue().Level(0, levelPresent, index))
	}
	return row
}
