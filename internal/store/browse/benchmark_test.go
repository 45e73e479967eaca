package browse_test

import (
	"path/filepath"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// BenchmarkAPageOf200000Records includes reading the records from a SQLite file.
func BenchmarkAPageOf200000Records(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	db, err := database.Open(b.Context(), filepath.Join(b.TempDir(), "shop.db"))
	must(err)
	defer func() { must(db.Close()) }()
	_, err = db.Exec(`INSERT INTO sites (site, judged_run) VALUES ('shop', 1);
		INSERT INTO lists (id, site, address, public, digest, number) VALUES (1, 'shop', '', '', '', 0);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200000)
		INSERT INTO records (site, key, list, position, fields, first_seen, last_seen, first_run, last_run, written_run, content)
		SELECT 'shop', i, 1, i, json_object('title', 'Men’s café apron, model ' || (i * 7919 % 200003), 'price', i * 31 % 9973 / 4.0,
			'shown', printf('£%.2f', i * 31 % 9973 / 4.0), 'link', 'https://shop.example/product/' || i), 0, 0, 1, 1, 1, 0 FROM n`)
	must(err)
	table, err := dataset.Table(b.Context(), db, dataset.Query{}, dataset.Part{Site: "shop"})
	must(err)
	for name, selection := range map[string]browse.Selection{
		"no search": {}, "words": {Search: "men's cafe 1234"}, "an amount": {Search: "1,299.50"},
		"by number": {Sort: "price"}, "by text": {Sort: "title"}, "by price in text": {Sort: "shown"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if page, _, err := selection.Page(table, 0, 25); err != nil || len(page) == 0 {
					b.Fatalf("%d rows: %v", len(page), err)
				}
			}
		})
	}
	b.Run("changes", func(b *testing.B) {
		for b.Loop() {
			runs, err := dataset.ChangesByRun(b.Context(), db, "shop")
			must(err)
			_, err = dataset.Changelog(b.Context(), db, "shop", dataset.ChangelogPage{Runs: runs, Limit: 50})
			must(err)
		}
	})
}
