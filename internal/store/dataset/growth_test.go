package dataset_test

import (
	"database/sql"
	"testing"

	"modernc.org/sqlite"

	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// pagesRead returns how often work has made SQLite look at a page. Unlike a time, that is the same on every machine.
func (s *store) pagesRead(work func()) int {
	sinceLastCall := func() (pages int) {
		conn, err := s.db.Conn(s.Context())
		s.must(err)
		s.must(conn.Raw(func(driverConn any) (err error) {
			pages, _, err = driverConn.(sqlite.DBStatus).Status(sqlite.DBStatusCacheHit, true)
			return err
		}))
		s.must(conn.Close())
		return pages
	}
	sinceLastCall()
	work()
	return sinceLastCall()
}

// withHistory returns a store whose five records have each changed in every one of a number of runs.
func withHistory(t *testing.T, runs int64) *store {
	db, err := database.Open(t.Context(), database.Memory)
	s := &store{T: t, db: db, PublishOptions: dataset.PublishOptions{Site: "shop"}}
	s.must(err)
	t.Cleanup(func() { s.must(db.Close()) })
	s.publish(1, lists("abcde"), nil)
	_, err = db.Exec(`WITH RECURSIVE runs(run) AS (SELECT 2 UNION ALL SELECT run + 1 FROM runs WHERE run < :runs)
		INSERT INTO changes (site, key, run, at, change, field, old_value, new_value)
		SELECT site, key, run, first_seen + run, 'changed', 'price', run, run + 1 FROM runs CROSS JOIN records`, sql.Named("runs", runs))
	s.must(err)
	return s
}

func TestWorkGrowsNoFasterThanTheHistoryItNeeds(t *testing.T) {
	const shortRuns, longRuns = 300, 3000
	const flat, linear = 1.5, 15 // the growth that each may show, with room for a deeper index
	short, long := withHistory(t, shortRuns), withHistory(t, longRuns)
	countEvents := func(s *store, filter dataset.EventFilter) {
		for _, err := range dataset.Events(s.Context(), s.db, s.Site, filter) {
			s.must(err)
		}
	}
	for _, c := range []struct {
		name      string
		maxGrowth float64
		work      func(*store)
	}{
		{"publishing", flat, func(s *store) { s.publish(longRuns+1, lists("a1b1c1d1f"), nil) }},
		{"the latest changes", flat, func(s *store) { s.rows(dataset.Query{Only: dataset.Changes}, 0, "_key") }},
		{"the latest events", flat, func(s *store) { countEvents(s, dataset.EventFilter{Limit: 8}) }},
		{"a record's latest events", flat, func(s *store) { countEvents(s, dataset.EventFilter{Key: "a", Limit: 8}) }},
		{"a run's events", flat, func(s *store) { countEvents(s, dataset.EventFilter{Run: 7}) }},
		{"reprocessing", flat, func(s *store) { s.correct = true; s.publish(longRuns+1, lists("a2b2c2d2f"), nil) }},
		{"all changes since the start", linear, func(s *store) { s.rows(dataset.Query{Since: day(1)}, 0, "_key") }},
	} {
		few, many := short.pagesRead(func() { c.work(short) }), long.pagesRead(func() { c.work(long) })
		if few == 0 || float64(many) > c.maxGrowth*float64(few) {
			t.Errorf("%s: reads %d pages after %d runs, and %d after %d", c.name, few, shortRuns, many, longRuns)
		}
	}
}
