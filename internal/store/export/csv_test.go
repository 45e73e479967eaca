package export_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

func readCSV(t tester, table export.Table) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(written(t, export.CSV, table))).ReadAll()
	must(t, err)
	return records
}

func TestCSVTakesColumnsFromAllRows(t *testing.T) {
	table := tableOf(`{"_key":"k","b":-5,"id":12345678901234567890}`, `{"c":[1, {"d": "e"}],"b":null,"a":true}`)
	table.Leading = []export.Column{{Name: "id"}, {Name: "absent"}}
	table.Trailing = []export.Column{{Name: "_key"}, {Name: "id"}}
	same(t, readCSV(t, table), [][]string{
		{"id", "absent", "b", "c", "a", "_key"},
		{"12345678901234567890", "", "-5", "", "", "k"},
		{"", "", "", `[1,{"d":"e"}]`, "true", ""},
	})
	table.Rows = nil
	same(t, readCSV(t, table), [][]string{{"id", "absent", "_key"}})
}

func TestCSVBytes(t *testing.T) {
	same(t, written(t, export.CSV, tableOf()), "")
	same(t, written(t, export.CSV, tableOf(`{"é":"a\nb\r\nc\rd\t\""}`, `{}`)), "é\r\n\"a\nb\r\nc\rd\t\"\"\"\r\n\"\"\r\n")
	same(t, written(t, export.CSV, tableOf("{\"\ufeffa\":\"\xff\"}")), "\\ufeffa\r\n\ufffd\r\n")
}

func TestCSVTextIsNeverRun(t *testing.T) {
	cases := map[string]string{"\x1b[2J\x00\u009b\x7f": `\u001b[2J\u0000\u009b\u007f`, "\x00=1": `\u0000=1`}
	for _, text := range []string{"=1+1", "+A1", "-1+1", "-", "@SUM(A1)", "\ta", "\ra", "  =1", "\n=1", "\u3000＝1", "＋1", "－1", "＠a", "-5\n=1"} {
		cases[text] = "'" + text
	}
	for _, text := range []string{"-5.00", "+7", "-.5", "a=1", " a", "'a", "", "a\tb\nc"} {
		cases[text] = text
	}
	for text, want := range cases {
		quoted := jsonpath.Quote(text)
		same(t, readCSV(t, tableOf("{"+quoted+":"+quoted+"}")), [][]string{{want}, {want}})
	}
}
