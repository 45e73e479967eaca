package dataset_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// publishFields publishes the records a, b and so on, as a run that has not reached the end of its list.
func (s *store) publishFields(run int64, fields ...string) {
	var records []record.Record
	for i, object := range fields {
		records = append(records, record.Record{Key: string(rune('a' + i)), Fields: object})
	}
	s.publish(run, [][]record.Record{records}, []string{})
}

func TestAnAddedColumnChangesNoRecordButItsValuesDo(t *testing.T) {
	s := newStore(t)
	s.publishFields(1, `{"id":1}`, `{"id":2}`, `{"id":3}`)
	s.added = []dataset.Column{{Name: "link"}}
	s.publishFields(2, `{"id":1,"link":"x"}`, `{"id":2,"sale":true}`)
	s.publishFields(3, `{"id":1,"link":"y"}`, `{"id":2,"sale":true,"link":"z"}`, `{"id":3,"link":"late"}`)
	s.is(s.rows(dataset.Query{}, 0, "link"), "y z late")
	s.added = nil
	s.publishFields(4, `{"id":1}`)
	s.is(s.history(dataset.Query{Since: day(2)}), "2bchangedsaletrue 3achangedlinkxy 3bchangedlinkz")
}

func TestARelativeDateThatHasOnlyAgedIsNoChange(t *testing.T) {
	s := newStore(t)
	s.added = []dataset.Column{{Name: "date_iso", Type: "date", CompanionOf: "date"}}
	s.publishFields(1, `{"date":"yesterday","date_iso":"2026-02-28"}`)
	s.publishFields(2, `{"date":"2 days ago","date_iso":"2026-02-28"}`)
	s.publishFields(3, `{"date":"today","date_iso":"2026-03-03"}`)
	s.is(s.history(dataset.Query{Since: day(2)}), "3achangeddate2 days agotoday")
}

func TestOtherWordsAroundTheSameDateAreAChange(t *testing.T) {
	s := newStore(t)
	s.added = []dataset.Column{{Name: "status_iso", Type: "date", CompanionOf: "status"}}
	s.publishFields(1, `{"status":"Due 3 May 2026","status_iso":"2026-05-03"}`)
	s.publishFields(2, `{"status":"Cancelled 3 May 2026","status_iso":"2026-05-03"}`)
	s.is(s.history(dataset.Query{Since: day(2)}), "2achangedstatusDue 3 May 2026Cancelled 3 May 2026")
}

func TestACompanionCountsOnlyIfTrackNamesIt(t *testing.T) {
	s := newStore(t)
	s.added = []dataset.Column{{Name: "price_amount", CompanionOf: "price"}}
	s.publishFields(1, `{"price":"£1","price_amount":1}`)
	s.publishFields(2, `{"price":"£2","price_amount":2}`)
	s.Track = []string{"price_amount"}
	s.publishFields(3, `{"price":"£3","price_amount":3}`)
	s.is(s.history(dataset.Query{Since: day(2)}), "2achangedprice£1£2 3achangedprice_amount23")
}
