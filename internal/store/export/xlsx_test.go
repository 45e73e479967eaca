package export_test

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// readXLSX returns the only sheet's name and its cells, without the empty ones that end a row or the sheet.
func readXLSX(t tester, file string, options ...excelize.Options) (name string, cells [][]string) {
	t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(file))
	must(t, err)
	same(t, book.SheetCount, 1)
	name = book.GetSheetName(0)
	cells, err = book.GetRows(name, options...)
	must(t, err)
	must(t, book.Close())
	return name, cells
}

func wantInSheetXML(t *testing.T, file string, wants ...string) {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	must(t, err)
	xml, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	must(t, err)
	for _, want := range wants {
		if !strings.Contains(string(xml), want) {
			t.Errorf("no %s in …%s", want, xml[max(0, len(xml)-600):])
		}
	}
}

func TestXLSXValues(t *testing.T) {
	for _, c := range []struct {
		kind         export.Kind
		json, stored string // stored is empty for text
		shown        string
	}{
		{export.Any, `-5.50`, "-5.5", "-5.5"},
		{export.Any, `0.000`, "0", "0"},
		{export.Any, `1.500000000000000000e2`, "150", "150"},
		{export.Any, `999999999999999`, "999999999999999", "999999999999999"},
		{export.Any, `true`, "1", "TRUE"},
		{export.Any, `1234567890123456`, "", "1234567890123456"},
		{export.Any, `1234567890123450000`, "", "1234567890123450000"},
		{export.Any, `0.30000000000000004`, "", "0.30000000000000004"},
		{export.Any, `1e400`, "", "1e400"},
		{export.Any, `1e-400`, "", "1e-400"},
		{export.Any, `"007"`, "", "007"},
		{export.Any, `"=1+1"`, "", "=1+1"},
		{export.Any, `{"a": [1, null]}`, "", `{"a":[1,null]}`},
		{export.Any, `"2030-01-02"`, "", "2030-01-02"},
		{export.Any, `["green","loose leaf"]`, "", "green, loose leaf"},
		{export.Any, `["Doe, J.","Roe, R."]`, "", "Doe, J.; Roe, R."},
		{export.Any, `["a",1]`, "", `["a",1]`},
		{export.Money, `1299`, "1299", "1,299"},
		{export.Money, `1299.5`, "1299.5", "1,299.50"},
		{export.Money, `1.799`, "1.799", "1.799"},
		{export.Date, `"2030-01-02"`, "47485", "2030-01-02"},
		{export.Date, `"1900-03-01"`, "61", "1900-03-01"},
		{export.Date, `"9999-12-31"`, "2958465", "9999-12-31"},
		{export.Date, `"1900-02-28"`, "", "1900-02-28"},
		{export.Date, `"soon"`, "", "soon"},
		{export.DateTime, `"2030-01-02T18:00:00"`, "47485.75", "2030-01-02 18:00:00"},
		{export.DateTime, `"2030-01-02T18:00:00.000Z"`, "47485.75", "2030-01-02 18:00:00"},
		{export.DateTime, `"2030-01-03T03:00:00+09:00"`, "47485.75", "2030-01-02 18:00:00"},
		{export.DateTime, `"1900-03-01T00:00:00+01:00"`, "", "1900-03-01T00:00:00+01:00"},
		{export.DateTime, `"9999-12-31T23:00:00-02:00"`, "", "9999-12-31T23:00:00-02:00"},
	} {
		t.Run(c.json, func(t *testing.T) {
			table := tableOf(`{"=a":` + c.json + `}`)
			table.Leading = []export.Column{{Name: "=a", Kind: c.kind}}
			file := written(t, export.XLSX, table)
			_, cells := readXLSX(t, file)
			same(t, cells, [][]string{{"=a"}, {c.shown}})
			want := "><v>" + c.stored + "</v></c>"
			if c.stored == "" {
				want = `<c r="A2" t="inlineStr">`
			}
			wantInSheetXML(t, file, want, `t="inlineStr"><is><t>=a</t>`)
		})
	}
}

func TestXLSXEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"a\x00\x1b\x7f\uffff": "a_x0000__x001B__x007F__xFFFF_",
		"_x0041_x0042_":       "_x005F_x0041_x005F_x0042_",
		"_xD800_":             "_x005F_xD800_",
		"_x0041\x01":          "_x005F_x0041_x0001_",
		"_x0041 a_xyz_":       "_x0041 a_xyz_",
		" <a>\r\n":            " &lt;a&gt;&#xD;\n",
	} {
		file := written(t, export.XLSX, tableOf(`{"a":`+jsonpath.Quote(text)+`}`))
		wantInSheetXML(t, file, ">"+want+"</t>")
		_, cells := readXLSX(t, file)
		same(t, cells[1], []string{text})
	}
}

func TestXLSXLayout(t *testing.T) {
	table := tableOf(`{"a":1,"b":"` + strings.Repeat("b", 99) + `","c":"日本語の商品名"}`)
	table.Trailing = []export.Column{{Name: "seen", Kind: export.DateTime}}
	file := written(t, export.XLSX, table)
	var columns string
	for i, width := range []int{10, 62, 16, 21} {
		columns += fmt.Sprintf(`<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
	}
	wantInSheetXML(t, file, columns, `state="frozen"`, `ySplit="1"`)
	book, err := excelize.OpenReader(strings.NewReader(file))
	must(t, err)
	id, err := book.GetCellStyle("shop", "D1")
	must(t, err)
	style, err := book.GetStyle(id)
	must(t, err)
	same(t, style.Font.Bold, true)
}

func TestXLSXLinks(t *testing.T) {
	for text, isLink := range map[string]bool{
		`https://shop.example/a?b=1&c="é"#d`:                true,
		"http://127.0.0.1:8080/":                            true,
		"https://shop.example/" + strings.Repeat("a", 2100): false,
		"https://shop.example/ is down":                     false,
		"https://bank.example@other.example/":               false,
		"https://":                                          false,
		"file:///tmp/a":                                     false,
		`=HYPERLINK("https://shop.example/")`:               false,
	} {
		book, err := excelize.OpenReader(strings.NewReader(written(t, export.XLSX, tableOf(`{"n":1,"url":`+jsonpath.Quote(text)+`}`))))
		must(t, err)
		linked, target, err := book.GetCellHyperLink("shop", "B2")
		must(t, err)
		shown, err := book.GetCellValue("shop", "B2")
		must(t, err)
		if linked != isLink || isLink && target != text || shown != text {
			t.Errorf("%.60s: shown as %.60s, with the link %.60q", text, shown, target)
		}
	}
}

func TestXLSXKeepsToTheLimitOnLinks(t *testing.T) {
	rows := slices.Repeat([]string{`{"url":"http://a.example/"}`}, 65_532)
	var file strings.Builder
	warnings, err := export.Write(&file, export.XLSX, tableOf(rows...))
	must(t, err)
	same(t, warnings, []string{"a sheet holds 65,530 links, so the addresses after those are plain text (2 of them)"})
	wantInSheetXML(t, file.String(), `<hyperlink ref="A65531" r:id="rId65530"/></hyperlinks></worksheet>`)
}

func TestXLSXSheetName(t *testing.T) {
	for site, want := range map[string]string{
		"": "Rows", "''": "Rows", "history": "history_", "'a:b/[c]\x00'": "a-b--c--", "_x0041_": "-x0041_", "R&D": "R&D",
		strings.Repeat("😀", 20): strings.Repeat("😀", 15), strings.Repeat("a", 30) + "'b": strings.Repeat("a", 30),
	} {
		name, _ := readXLSX(t, written(t, export.XLSX, export.Table{Name: site}))
		same(t, name, want)
	}
}

func TestXLSXCutsLongCells(t *testing.T) {
	full := strings.Repeat("\x01é", 16383) + "a"
	row := fmt.Sprintf(`{"fits":%s,"long":"%s"}`, jsonpath.Quote(full), strings.Repeat("😀", 16384))
	var out strings.Builder
	warnings, err := export.Write(&out, export.XLSX, tableOf(row, row))
	must(t, err)
	same(t, warnings, []string{`2 cells of column "long" were cut to 32,767 characters, the most that xlsx holds`})
	_, cells := readXLSX(t, out.String())
	same(t, cells[2], []string{full, strings.Repeat("😀", 16383)})
}

func TestXLSXLimits(t *testing.T) {
	ownTempDir(t)
	wide := func(columns int) export.Table {
		var row strings.Builder
		for i := range columns {
			fmt.Fprintf(&row, `,"c%d":1`, i)
		}
		return tableOf("{" + row.String()[1:] + "}")
	}
	wantInSheetXML(t, written(t, export.XLSX, wide(16_384)), `<c r="XFD2">`)
	read := 0
	long := generated(2_000_000, func(int) (string, error) { read++; return `{}`, nil })
	for way, table := range map[string]export.Table{"--fields": wide(16_385), "CSV": long} {
		var out strings.Builder
		if _, err := export.Write(&out, export.XLSX, table); !strings.Contains(hint.Of(err), way) || out.Len() > 0 {
			t.Errorf("got %v after %d bytes", err, out.Len())
		}
	}
	if _, err := export.Write(io.Discard, export.CSV, wide(16_385)); !strings.Contains(hint.Of(err), "--fields") {
		t.Errorf("CSV: got %v", err)
	}
	same(t, read, 1_048_576) // the first that does not fit under the header
}

func TestLargeXLSXLeavesNothingIfKilled(t *testing.T) {
	dir := ownTempDir(t)
	row := `{"a":"` + strings.Repeat("&", 32_000) + `"}` // 110 of them outgrow excelize's buffer
	_, err := export.Write(writerFunc(func([]byte) (int, error) {
		if files, _ := os.ReadDir(dir); len(files) > 0 && runtime.GOOS != "windows" {
			t.Errorf("a kill would leave %v", files)
		}
		return 0, io.ErrClosedPipe
	}), export.XLSX, generated(110, func(int) (string, error) { return row, nil }))
	same(t, err, io.ErrClosedPipe)
}
