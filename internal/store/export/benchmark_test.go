package export_test

import (
	"fmt"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/export"
)

func sampleRow(i int) (string, error) {
	noise := uint64(i) * 0x9e3779b97f4a7c15
	return fmt.Sprintf(`{"id":%d,"title":"Walnut desk, model %x","price":%d.99,"in_stock":%t,"tags":["office","wood"],`+
		`"listed":"2030-01-%02d","_url":"https://shop.example/item/%[1]d","_last_seen":"2030-02-01T10:%02[6]d:00Z"}`,
		i, noise, noise%900, i%3 == 0, 1+i%28, i%60), nil
}

// BenchmarkMillionRows includes the making of the rows. For a format's peak memory, run it alone under time -v.
func BenchmarkMillionRows(b *testing.B) {
	table := generated(1_000_000, sampleRow)
	table.Trailing = []export.Column{{Name: "listed", Kind: export.Date}, {Name: "_last_seen", Kind: export.DateTime}}
	for _, format := range export.Formats {
		b.Run(string(format), func(b *testing.B) {
			size := 0
			for b.Loop() {
				size = 0
				_, err := export.Write(writerFunc(func(data []byte) (int, error) { size += len(data); return len(data), nil }), format, table)
				must(b, err)
			}
			b.ReportMetric(float64(size)/1e6, "MB-written")
		})
	}
}
