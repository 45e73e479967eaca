package export_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/shopspring/decimal"

	"github.com/pagedrain/pagedrain/internal/store/export"
)

// A parquetFile is what a reader finds in a file.
type parquetFile struct {
	*parquet.File
	names, types []string
	rows         [][]any // as encoding/json would decode them, with json.Number; bytes are a string
	warnings     []string
}

func readParquet(t tester, table export.Table) (f parquetFile) {
	t.Helper()
	var out strings.Builder
	var err error
	f.warnings, err = export.Write(&out, export.Parquet, table)
	must(t, err)
	f.File, err = parquet.OpenFile(strings.NewReader(out.String()), int64(out.Len()))
	must(t, err)
	for _, field := range f.Schema().Fields() {
		f.names, f.types = append(f.names, field.Name()), append(f.types, typeName(field))
	}
	for _, group := range f.RowGroups() {
		rows := group.Rows()
		for row := make([]parquet.Row, 1); ; {
			count, err := rows.ReadRows(row)
			if count == 1 {
				f.rows = append(f.rows, f.cells(t, row[0]))
			}
			if err == io.EOF {
				break
			}
			must(t, err)
		}
		must(t, rows.Close())
	}
	return f
}

const (
	asInteger = "INT(64,true)"
	asMoney   = "DECIMAL(38,9)"
	asInstant = "TIMESTAMP(isAdjustedToUTC=true,unit=MICROS)"
	asLocal   = "TIMESTAMP(isAdjustedToUTC=false,unit=MICROS)"
)

func typeName(node parquet.Node) string {
	if node.Leaf() {
		return node.Type().String()
	}
	return typeName(node.Fields()[0].Fields()[0]) + "[]"
}

func (f parquetFile) cells(t tester, row parquet.Row) (cells []any) {
	for column, values := range row.Range {
		name, isList := strings.CutSuffix(f.types[column], "[]")
		if !isList || values[0].DefinitionLevel() == 0 {
			cells = append(cells, cellOf(t, name, values[0]))
			continue
		}
		list := []any{}
		for _, value := range values {
			if value.DefinitionLevel() > 1 {
				list = append(list, cellOf(t, name, value))
			}
		}
		cells = append(cells, list)
	}
	return cells
}

func cellOf(t tester, typeName string, value parquet.Value) any {
	if value.IsNull() {
		return nil
	}
	switch typeName {
	case "STRING", "BYTE_ARRAY":
		return string(value.ByteArray())
	case "JSON":
		return decode(t, string(value.ByteArray()))
	case "BOOLEAN":
		return value.Boolean()
	case asInteger:
		return json.Number(strconv.FormatInt(value.Int64(), 10))
	case "DOUBLE":
		return json.Number(strconv.FormatFloat(value.Double(), 'g', -1, 64))
	case "DATE":
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(value.Int32())).Format(time.DateOnly)
	case asInstant:
		return time.UnixMicro(value.Int64()).UTC().Format(time.RFC3339Nano)
	case asLocal:
		return time.UnixMicro(value.Int64()).UTC().Format("2006-01-02T15:04:05.999999")
	}
	var scale int32
	_, err := fmt.Sscanf(typeName, "DECIMAL(38,%d)", &scale)
	must(t, err)
	unscaled := new(big.Int).SetBytes(value.ByteArray())
	if unscaled.Bit(127) == 1 {
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), 128))
	}
	return json.Number(decimal.NewFromBigInt(unscaled, -scale).String())
}

// canonical spells the numbers of a value in one way, so that 1.50 equals 15e-1.
func canonical(value any) any {
	switch value := value.(type) {
	case json.Number:
		return json.Number(decimal.RequireFromString(value.String()).String())
	case []any:
		list := []any{}
		for _, element := range value {
			list = append(list, canonical(element))
		}
		return list
	}
	return value
}
