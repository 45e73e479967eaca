package export_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

// columnOf returns a table of one column, with a row for each element of a JSON array.
func columnOf(column export.Column, values string) export.Table {
	var rows []string
	for _, value := range gjson.Parse(values).Array() {
		rows = append(rows, fmt.Sprintf(`{%q:%s}`, column.Name, value.Raw))
	}
	table := tableOf(rows...)
	table.Leading = []export.Column{column}
	return table
}

func TestParquetTypes(t *testing.T) {
	for _, c := range []struct {
		name             string
		kind             export.Kind
		values, wantType string
		want             string // if it is not values
		warns            bool
	}{
		{values: `[null]`, wantType: "STRING"},
		{values: `["007","1.50","true",""]`, wantType: "STRING"},
		{values: `[true,null,false]`, wantType: "BOOLEAN"},
		{values: `[9223372036854775807,-9223372036854775808,0]`, wantType: asInteger},
		{values: `[9223372036854775808,-1]`, wantType: "DECIMAL(38,0)"},
		{values: `[123456789012345678901234567890123456789]`, wantType: "JSON"},
		{values: `[5.0,4]`, wantType: "DOUBLE"},
		{values: `[0.1,1e300,0.30000000000000004]`, wantType: "DOUBLE"},
		{values: `[0.5,9007199254740993]`, wantType: asMoney},
		{values: `[-1.123456789012345678]`, wantType: "DECIMAL(38,18)"},
		{values: `[1e400,1e-400]`, wantType: "JSON"},
		{values: `[5,"5",true]`, wantType: "JSON"},
		{values: `[{"a":[1,{"b":null}]},{}]`, wantType: "JSON"},
		{values: `[["a",null],[],null]`, wantType: "STRING[]"},
		{values: `[[1],[2.5,3]]`, wantType: "DOUBLE[]"},
		{values: `[[{"a":1}],[[2]]]`, wantType: "JSON[]"},
		{values: `[["a","b"],"c"]`, wantType: "JSON"},
		{values: `["2026-03-25","1899-12-31"]`, wantType: "DATE"},
		{values: `["2026-03-25","2026-02-30"]`, wantType: "STRING"},
		{values: `["2026-03-25T10:00:00.123456Z"]`, wantType: asInstant},
		{values: `["2026-03-25T10:00:00.1234567Z"]`, wantType: "STRING"},
		{values: `["2026-03-25T10:00:00+02:00"]`, wantType: "STRING"},
		{values: `["\ud83d\u00e9"]`, wantType: "STRING", want: `["\ufffdé"]`},
		{name: "salePrice", values: `[12,-0.1]`, wantType: asMoney},
		{name: "price", values: `["12.50"]`, wantType: "STRING"},
		{kind: export.Text, values: `["2026-03-25"]`, wantType: "STRING"},
		{kind: export.Text, values: `[{"a":1}]`, wantType: "JSON"},
		{kind: export.Number, values: `[1,2]`, wantType: "DOUBLE"},
		{kind: export.Money, values: `[1299,-0.01,1e3,-0.0]`, wantType: asMoney},
		{kind: export.Money, values: `[0.000000000012]`, wantType: "DECIMAL(38,18)", warns: true},
		{kind: export.Integer, values: `[1,"many"]`, wantType: "JSON", warns: true},
		{kind: export.Mixed, values: `[[1],[2]]`, wantType: "JSON"},
		{kind: export.DateTime, values: `["2026-03-25T10:00:00+02:00"]`, wantType: asInstant, want: `["2026-03-25T08:00:00Z"]`},
		{kind: export.DateTime, values: `["2026-03-25T10:00:00"]`, wantType: asLocal},
		{kind: export.DateTime, values: `["2026-03-25T10:00:00","2026-03-25T10:00:00Z"]`, wantType: "STRING", warns: true},
	} {
		t.Run(string(c.kind)+c.values, func(t *testing.T) {
			f := readParquet(t, columnOf(export.Column{Name: cmp.Or(c.name, "a"), Kind: c.kind}, c.values))
			same(t, f.types, []string{c.wantType})
			same(t, len(f.warnings) > 0, c.warns)
			var got []any
			for _, row := range f.rows {
				got = append(got, row[0])
			}
			same(t, canonical(got), canonical(decode(t, cmp.Or(c.want, c.values))))
		})
	}
}

func TestParquetKeepsDeclaredTypesWithoutValues(t *testing.T) {
	for kind, want := range map[export.Kind]string{
		export.Text: "STRING", export.Integer: asInteger, export.Number: "DOUBLE", export.Money: asMoney,
		export.Boolean: "BOOLEAN", export.Date: "DATE", export.DateTime: asInstant,
	} {
		for _, values := range []string{`[]`, `[null]`} {
			same(t, readParquet(t, columnOf(export.Column{Name: "a", Kind: kind}, values)).types, []string{want})
		}
		for _, values := range []string{`[]`, `[null]`, `[[]]`} {
			same(t, readParquet(t, columnOf(export.Column{Name: "a", Kind: kind, IsList: true}, values)).types, []string{want + "[]"})
		}
	}
	same(t, readParquet(t, tableOf()).NumRows(), 0)
}

func TestParquetNamesAndInvalidUTF8(t *testing.T) {
	f := readParquet(t, tableOf("{\"z\":\"caf\xe9\",\"Z\":{\"k\":\"\xff\"},\"a.b\":1,\"\":2,\"\xe9\":3,\"\\\\xe9\":4}"))
	same(t, f.names, []string{"z", "Z", "a.b", "", `\xe9_`, `\xe9`})
	same(t, f.rows, [][]any{{"caf\xe9", "{\"k\":\"\xff\"}", json.Number("1"), json.Number("2"), json.Number("3"), json.Number("4")}})
	same(t, f.types[:2], []string{"BYTE_ARRAY", "BYTE_ARRAY"})
	same(t, len(f.warnings), 3)
}

func TestParquetWritesHugeRowsInGroupsWithShortBounds(t *testing.T) {
	text := func(i int) string { return fmt.Sprint(i%10) + strings.Repeat("é", 1<<19) }
	f := readParquet(t, generated(34, func(i int) (string, error) { return `{"a":"` + text(i) + `"}`, nil }))
	same(t, len(f.RowGroups()), 2)
	same(t, len(f.rows), 34)
	same(t, f.rows[33][0] == text(33), true)
	least, greatest, _ := f.RowGroups()[0].ColumnChunks()[0].(*parquet.FileColumnChunk).Bounds()
	same(t, least.String() <= text(0) && greatest.String() >= text(9), true)
	bounds := least.String() + greatest.String()
	same(t, len(bounds) < 1000 && utf8.ValidString(bounds), true)
}

func TestParquetColumnLimit(t *testing.T) {
	keyedByID := func(i int) (string, error) { return fmt.Sprintf(`{"id%d":1}`, i), nil }
	var out strings.Builder
	_, err := export.Write(&out, export.Parquet, generated(2001, keyedByID))
	if !strings.Contains(hint.Of(err), "--fields") || !strings.Contains(err.Error(), "2,000") || out.Len() > 0 {
		t.Errorf("got %v after %d bytes", err, out.Len())
	}
}

func TestAnyRowsSurviveParquet(t *testing.T) {
	number := func(pattern string) *rapid.Generator[any] {
		return rapid.Map(rapid.StringMatching(pattern), func(s string) any { return json.Number(s) })
	}
	moment := func(layout string) *rapid.Generator[any] {
		return rapid.Map(rapid.Int64Range(-6e16, 2e17), func(micros int64) any { return time.UnixMicro(micros).UTC().Format(layout) })
	}
	// Each column draws from one of these, or nearly all would be mixed.
	sources := []*rapid.Generator[any]{
		anyValue, anyText.AsAny(), rapid.Bool().AsAny(), number(`-?[1-9][0-9]{0,40}`), number(`-?(0|[1-9][0-9]{0,22})\.[0-9]{1,20}`),
		number(`-?[1-9]\.[0-9]{1,3}[eE][-+]?[0-9]{1,2}`), moment(time.DateOnly), moment(time.RFC3339Nano), moment("2006-01-02T15:04:05"),
	}
	kinds := []export.Kind{export.Any, export.Text, export.Integer, export.Number, export.Money, export.Boolean, export.Date, export.DateTime, export.Mixed}
	property.Check(t, 300, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(anyText, 1, 4, rapid.ID).Draw(t, "names")
		rows := make([]map[string]any, rapid.IntRange(0, 5).Draw(t, "rows"))
		for i := range rows {
			rows[i] = map[string]any{}
		}
		table := generated(len(rows), func(i int) (string, error) { line, err := json.Marshal(rows[i]); return string(line), err })
		for _, name := range names {
			table.Leading = append(table.Leading, export.Column{Name: name, Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), IsList: rapid.Bool().Draw(t, "declared a list")})
			values := rapid.OneOf(rapid.SampledFrom(sources).Draw(t, "source"), rapid.Just[any](nil))
			if rapid.Bool().Draw(t, "is a list") {
				values = rapid.OneOf(rapid.SliceOfN(values, 0, 3).AsAny(), rapid.Just[any](nil))
			}
			for _, row := range rows {
				row[name] = values.Draw(t, "value")
			}
		}
		f := readParquet(t, table)
		same(t, f.names, names)
		same(t, len(f.rows), len(rows))
		for y, line := range gjson.Parse(written(t, export.JSON, table)).Array() {
			want := decode(t, line.Raw).(map[string]any)
			for x, name := range names {
				same(t, canonical(f.rows[y][x]), canonical(want[name]))
			}
		}
	})
}
