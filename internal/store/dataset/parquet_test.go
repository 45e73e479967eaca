package dataset_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

func (s *store) parquetSchema(q dataset.Query) string {
	table, err := dataset.Table(s.Context(), s.db, q, dataset.Part{Site: s.Site})
	s.must(err)
	var out bytes.Buffer
	_, err = export.Write(&out, export.Parquet, table)
	s.must(err)
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	s.must(err)
	return file.Schema().String()
}

func TestParquetSchemaDoesNotDependOnTheRows(t *testing.T) {
	s := newStore(t)
	s.Columns = []dataset.Column{
		{Name: "sku", Type: "text"}, {Name: "fee", Type: "money"}, {Name: "weight", Type: "number"},
		{Name: "sold", Type: "bool"}, {Name: "due", Type: "date"}, {Name: "sizes", Type: "int", Array: true},
	}
	schemas := func() (all string) {
		for _, q := range []dataset.Query{{}, {Only: []dataset.Change{dataset.Changed}}, {View: dataset.History}, {View: dataset.Rejects}} {
			all += s.parquetSchema(q)
		}
		return all
	}
	s.publish(1, [][]record.Record{{{Key: "a", Fields: `{"sku":null,"fee":null,"weight":null,"sold":null,"due":null,"sizes":null}`}}}, nil)
	withoutValues := schemas()
	s.publish(2, [][]record.Record{{{Key: "a", Fields: `{"sku":"2026-01-01","fee":5,"weight":2,"sold":true,"due":"2026-01-01","sizes":[1]}`}}}, nil)
	s.is(schemas(), withoutValues)
	for _, want := range []string{
		"sku (STRING)", "fee (DECIMAL(38,9))", "double weight", "boolean sold", "due (DATE)", "sizes (LIST)", "int64 element",
		"_last_seen (TIMESTAMP(isAdjustedToUTC=true", "_previous (JSON)", "int64 _run", "old (JSON)",
	} {
		if !strings.Contains(withoutValues, want) {
			t.Errorf("no %s in %s", want, withoutValues)
		}
	}
}
