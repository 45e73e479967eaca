package export_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

var (
	anyText = rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{
		"_", "x0041", "_x005F_", "_xD800_", "=", "-", "5", " ", ",", `"`, `\`, "\r", "\n", "\t", "\x00", "\x7f", "\u009b", "\uffff", "<&", "😀",
	})), 0, 6), func(parts []string) string { return strings.Join(parts, "") })
	anyValue = rapid.OneOf(
		anyText.AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil), rapid.SliceOfN(anyText, 0, 2).AsAny(),
		rapid.Map(rapid.StringMatching(`-?[1-9][0-9]{0,20}(\.[0-9]{1,4})?(e-?[0-9]{1,3})?`), func(s string) any { return json.Number(s) }))
)

func decode(t tester, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	must(t, decoder.Decode(&value))
	return value
}

func TestAnyRowsSurvive(t *testing.T) {
	property.Check(t, 50, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(anyText, 1, 4, rapid.ID).Draw(t, "names")
		rows := rapid.SliceOfN(rapid.MapOf(rapid.SampledFrom(names), anyValue), 0, 5).Draw(t, "rows")
		var lines []string
		var header []any
		for _, name := range names {
			header = append(header, name)
		}
		grid := [][]any{header}
		for _, row := range rows {
			line, err := json.MarshalIndent(row, "", " ")
			must(t, err)
			lines = append(lines, string(line))
			var values []any
			for _, name := range names {
				values = append(values, row[name])
			}
			grid = append(grid, values)
		}
		table := tableOf(lines...)
		for _, name := range names {
			table.Leading = append(table.Leading, export.Column{Name: name})
		}

		want := decode(t, "["+strings.Join(lines, ",")+"]")
		same(t, decode(t, written(t, export.JSON, table)), want)
		same(t, decode(t, "["+strings.Join(slices.Collect(strings.Lines(written(t, export.JSONLines, table))), ",")+"]"), want)

		records := readCSV(t, table)
		same(t, len(records), len(grid))
		_, cells := readXLSX(t, written(t, export.XLSX, table), excelize.Options{RawCellValue: true})
		cells = append(cells, make([][]string, len(grid)-len(cells))...)
		for y, values := range grid {
			cells[y] = append(cells[y], make([]string, len(values)-len(cells[y]))...)
			for x, value := range values {
				checkCells(t, value, records[y][x], cells[y][x])
			}
		}
	})
}

var (
	control     = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]`)
	formula     = regexp.MustCompile(`^ *[-=+@\t\r]`)
	plainNumber = regexp.MustCompile(`^[-+][0-9.]+$`)
	spelledOut  = regexp.MustCompile(`\\u(00[0-9a-f]{2}|feff)`)
)

func checkCells(t *rapid.T, value any, inCSV, inXLSX string) {
	same(t, control.MatchString(inCSV), false)
	switch value := value.(type) {
	case nil:
		same(t, inCSV+inXLSX, "")
	case bool:
		want := "false0"
		if value {
			want = "true1"
		}
		same(t, inCSV+inXLSX, want)
	case json.Number:
		same(t, inCSV, value.String())
		if inXLSX != value.String() {
			got, err := strconv.ParseFloat(inXLSX, 64)
			must(t, err)
			want, err := value.Float64()
			must(t, err)
			same(t, got, want)
		}
	case []string:
		var got []string
		must(t, json.Unmarshal([]byte(inCSV), &got))
		same(t, slices.Equal(got, value), true)
		separator := ", "
		if strings.Contains(strings.Join(value, "|"), separator) {
			separator = "; " // which no text has
		}
		same(t, inXLSX, strings.Join(value, separator))
	case string:
		same(t, inXLSX, value)
		same(t, formula.MatchString(inCSV) && !plainNumber.MatchString(inCSV), false)
		got := spelledOut.ReplaceAllStringFunc(inCSV, func(escape string) string { return decode(t, `"`+escape+`"`).(string) })
		if want := strings.ReplaceAll(value, "\r\n", "\n"); got != "'"+want { // csv.Reader drops that CR
			same(t, got, want)
		}
	}
}
