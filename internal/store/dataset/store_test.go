package dataset_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/internal/testkit/servers"
)

type store struct {
	*testing.T
	db *sql.DB
	// These go into each publication.
	dataset.PublishOptions
	added   []dataset.Column
	correct bool
}

func newStore(t *testing.T) *store {
	db, err := database.Open(t.Context(), servers.Database(t))
	s := &store{T: t, db: db, PublishOptions: dataset.PublishOptions{Site: "shop"}}
	s.must(err)
	t.Cleanup(func() { s.must(db.Close()) })
	return s
}

func (s *store) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Run n is made on the nth of March.
func day(n int64) time.Time { return time.Date(2026, time.March, int(n), 0, 0, 0, 0, time.UTC) }

// publish stores lists at the addresses "0", "1" and so on. With no complete ones named, the whole site is complete.
func (s *store) publish(run int64, lists [][]record.Record, complete []string) (counts dataset.Counts) {
	ctx, edition := s.Context(), s.PublishOptions
	edition.Dialect, edition.Run, edition.Time = dialect.Of(s.db), run, day(run)
	s.must(migrate.Transact(ctx, s.db, func(tx *sql.Tx) error {
		p, err := dataset.Publish(ctx, tx, edition)
		if s.must(err); s.correct {
			s.must(p.RevertRun(ctx))
		}
		for _, column := range s.added {
			p.AddColumn(column)
		}
		for number, records := range lists {
			list := dataset.List{Number: number, Address: fmt.Sprint(number), Records: len(records), Complete: complete == nil}
			if len(records) > 0 {
				list.Plan = fmt.Append(nil, run)
			}
			s.must(p.BeginList(ctx, list))
			for _, r := range records {
				if r.Rejected() {
					s.must(p.Reject(ctx, list, r))
					s.must(p.MarkRejected(ctx, r.Key))
				} else {
					s.must(p.Add(ctx, r, ""))
				}
			}
		}
		counts, err = p.Finish(ctx, complete, complete == nil)
		return err
	}))
	return counts
}

// lists makes a list of each word, and a record of each letter. A digit after it is its price, and ! rejects it.
func lists(text string) (all [][]record.Record) {
	for word := range strings.SplitSeq(text, " ") {
		var records []record.Record
		for _, c := range word {
			switch {
			case c == '!':
				records[len(records)-1].Flaws = []record.Flaw{{Field: "price", Problem: "it is odd", Text: "?", Rejects: true}}
			case c <= '9':
				records[len(records)-1].Fields = fmt.Sprintf(`{"price":%c}`, c)
			default:
				records = append(records, record.Record{Key: string(c), Fields: `{"price":0}`})
			}
		}
		all = append(all, records)
	}
	return all
}

// rows returns a table with the values at some paths of each row run together, and spaces between the rows.
func (s *store) rows(q dataset.Query, run int64, paths ...string) string {
	s.Helper()
	table, err := dataset.Table(s.Context(), s.db, q, dataset.Part{Site: s.Site, Run: run})
	s.must(err)
	var rows []string
	for row, err := range table.Rows {
		if s.must(err); !gjson.Valid(row) {
			s.Fatalf("the row %s is no JSON", row)
		}
		text := ""
		for _, path := range paths {
			text += gjson.Get(row, path).String()
		}
		rows = append(rows, text)
	}
	return strings.Join(rows, " ")
}

func (s *store) keys(run int64) string {
	return strings.ReplaceAll(s.rows(dataset.Query{}, run, "_key"), " ", "")
}

func (s *store) history(q dataset.Query) string {
	q.View = dataset.History
	return s.rows(q, 0, "_run", "_key", "_change", "field", "old", "new")
}

func (s *store) is(got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

// query returns all values of all rows, with spaces between them.
func (s *store) query(statement string) string {
	s.Helper()
	rows, err := s.db.QueryContext(s.Context(), statement)
	s.must(err)
	defer func() { s.must(errors.Join(rows.Err(), rows.Close())) }()
	columns, _ := rows.Columns()
	var texts []string
	for rows.Next() {
		places := make([]any, len(columns))
		for i := range places {
			places[i] = new(any)
		}
		s.must(rows.Scan(places...))
		for _, place := range places {
			switch value := (*place.(*any)).(type) {
			case time.Time:
				texts = append(texts, value.UTC().Format(time.RFC3339))
			case []byte:
				texts = append(texts, string(value))
			default:
				texts = append(texts, fmt.Sprint(value))
			}
		}
	}
	return strings.Join(texts, " ")
}
