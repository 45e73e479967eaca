package dataset_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/database"
	"github.com/pagedrain/pagedrain/internal/dataset"
	"github.com/pagedrain/pagedrain/internal/migrate"
	"github.com/pagedrain/pagedrain/internal/record"
)

type store struct {
	*testing.T
	db *sql.DB
}

func newStore(t *testing.T) store {
	db, err := database.Open(t.Context(), database.Memory)
	s := store{t, db}
	s.must(err)
	t.Cleanup(func() { s.must(db.Close()) })
	return s
}

func (s store) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// publish stores lists at the addresses "0", "1" and so on. With no complete ones named, the whole site is complete.
func (s store) publish(site string, run int64, lists [][]record.Record, complete []string) (counts dataset.Counts) {
	s.must(migrate.Transact(s.Context(), s.db, func(tx *sql.Tx) error {
		p, err := dataset.Publish(s.Context(), tx, site, run)
		s.must(err)
		for number, records := range lists {
			var plan []byte
			if len(records) > 0 {
				plan = fmt.Append(nil, run)
			}
			s.must(p.List(s.Context(), number, fmt.Sprint(number), plan))
			s.must(p.Add(s.Context(), records))
		}
		counts, err = p.Finish(s.Context(), complete, complete == nil)
		return err
	}))
	return counts
}

// lists makes a record of each letter, and a list of each word.
func lists(text string) (all [][]record.Record) {
	for word := range strings.SplitSeq(text, " ") {
		var records []record.Record
		for _, key := range word {
			records = append(records, record.Record{Key: string(key), Fields: `{"n":9007199254740993}`})
		}
		all = append(all, records)
	}
	return all
}

func (s store) rows(site string, run int64) (rows []dataset.Row, keys string) {
	for row, err := range dataset.Rows(s.Context(), s.db, site, run) {
		s.must(err)
		rows, keys = append(rows, row), keys+row.Key
	}
	return rows, keys
}

func TestRunsInTurn(t *testing.T) {
	s := newStore(t)
	s.publish("other", 1, lists("az"), nil)
	for _, c := range []struct {
		name, lists  string
		run          int64
		complete     []string
		counts       dataset.Counts
		ofRun, ofAll string
	}{
		{"a record seen twice is one", "cabc xa", 2, nil, dataset.Counts{Loaded: 4, New: 4}, "cabx", "cabx"},
		{"a capped run marks nothing", "d ", 3, []string{}, dataset.Counts{Loaded: 1, New: 1}, "d", "dcabx"},
		{"a complete list marks its own", "ab y", 4, []string{"0"}, dataset.Counts{Loaded: 3, New: 1, Gone: 2}, "aby", "abyx"},
		{"a whole site marks a list that it has dropped", "cab", 5, nil, dataset.Counts{Loaded: 3, Gone: 2}, "cab", "cab"},
		{"a run stops for now", "ab", 6, []string{}, dataset.Counts{Loaded: 2}, "ab", "abc"},
		{"and is resumed, with its batches discarded", "ec", 6, nil, dataset.Counts{Loaded: 2, New: 1, Gone: 2}, "ec", "ec"},
	} {
		counts := s.publish("shop", c.run, lists(c.lists), c.complete)
		_, ofRun := s.rows("shop", c.run)
		_, ofAll := s.rows("shop", 0)
		if n, err := dataset.Count(t.Context(), s.db, "shop"); counts != c.counts || ofRun != c.ofRun || ofAll != c.ofAll || n != len(ofAll) || err != nil {
			t.Errorf("%s: got %+v, with %s of %s (%d, %v)", c.name, counts, ofRun, ofAll, n, err)
		}
	}
	if _, keys := s.rows("other", 0); keys != "az" {
		t.Errorf("the other site has %s", keys)
	}
}

func TestARepeatedRunChangesOnlyWhenRecordsWereLastSeen(t *testing.T) {
	s := newStore(t)
	s.publish("shop", 1, lists("ba c"), nil)
	before, _ := s.rows("shop", 0)
	for run := range int64(20) {
		counts := s.publish("shop", 2+run, lists("ba c"), nil)
		after, _ := s.rows("shop", 0)
		same := func(a, b dataset.Row) bool { a.LastSeen = b.LastSeen; return a == b }
		if counts != (dataset.Counts{Loaded: 3}) || !slices.EqualFunc(before, after, same) {
			t.Fatalf("got %+v and %v, want %v", counts, after, before)
		}
	}
}

func TestOnlyAPartialRecordKeepsStoredFields(t *testing.T) {
	s := newStore(t)
	for run, c := range []struct {
		fields  string
		partial bool
		want    string
	}{
		{`{"id":9007199254740993,"price":1}`, true, `{"id":9007199254740993,"price":1}`},
		{`{"new":true,"price":2}`, true, `{"id":9007199254740993,"price":2,"new":true}`},
		{`{"price":3}`, false, `{"price":3}`},
	} {
		s.publish("shop", int64(run+1), [][]record.Record{{{Key: "a", Fields: c.fields, Partial: c.partial}}}, nil)
		if rows, _ := s.rows("shop", 0); rows[0].Fields != c.want {
			t.Errorf("got %s, want %s", rows[0].Fields, c.want)
		}
	}
}

func TestAPlanStaysUntilItIsReplaced(t *testing.T) {
	s := newStore(t)
	s.publish("shop", 1, lists("a b"), nil)
	s.publish("shop", 2, lists("a  "), nil)
	if plans, err := dataset.Plans(t.Context(), s.db, "shop"); err != nil || fmt.Sprintf("%s", plans) != "map[0:2 1:1]" {
		t.Errorf("got %s, %v", plans, err)
	}
}

func TestOnlyTheLatestEvidenceIsKept(t *testing.T) {
	s := newStore(t)
	for run, files := range []map[string][]byte{{"old": []byte("x")}, {"page": []byte("y"), "empty": nil}, nil} {
		s.must(migrate.Transact(t.Context(), s.db, func(tx *sql.Tx) error { return dataset.KeepEvidence(t.Context(), tx, "shop", int64(run), files) }))
	}
	for run, want := range []string{"map[]", "map[empty: page:y]"} {
		if files, err := dataset.Evidence(t.Context(), s.db, "shop", int64(run)); err != nil || fmt.Sprintf("%s", files) != want {
			t.Errorf("run %d: got %s, %v", run, files, err)
		}
	}
}
