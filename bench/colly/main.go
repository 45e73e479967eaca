// Command colly is a well-tuned collector for one known API: it upserts each page in a transaction, and
// writes JSON Lines. Its argument is the address of a call, up to the cursor.
package main

import (
	"bufio"
	"database/sql"
	"encoding/json"
	"log"
	"net/url"
	"os"
	"time"

	"github.com/gocolly/colly/v2"
	_ "modernc.org/sqlite"
)

func main() {
	db := must(sql.Open("sqlite", "file:colly.db?_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=cache_size(-12288)"))
	db.SetMaxOpenConns(1)
	must(db.Exec(`CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, fields TEXT NOT NULL, first_seen INTEGER, last_seen INTEGER)`))
	upsert := must(db.Prepare(`INSERT INTO records VALUES (?1, ?2, ?3, ?3) ON CONFLICT (id) DO UPDATE SET fields = ?2, last_seen = ?3`))
	file := must(os.Create("out.jsonl"))
	out, now, cursor := bufio.NewWriter(file), time.Now().Unix(), ""

	collector := colly.NewCollector()
	collector.OnResponse(func(r *colly.Response) {
		var page struct {
			Items []json.RawMessage
			Next  string
		}
		check(json.Unmarshal(r.Body, &page))
		tx := must(db.Begin())
		statement := tx.Stmt(upsert)
		for _, item := range page.Items {
			var record struct{ ID json.Number }
			check(json.Unmarshal(item, &record))
			must(statement.Exec(record.ID.String(), string(item), now))
			must(out.Write(append(item, '\n')))
		}
		check(tx.Commit())
		cursor = page.Next
	})
	for more := true; more; more = cursor != "" {
		check(collector.Visit(os.Args[1] + url.QueryEscape(cursor)))
	}
	check(out.Flush())
	check(file.Close())
	check(db.Close())
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
