package dataset_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/internal/testkit/servers"
)

func TestRunsInTurn(t *testing.T) {
	s := newStore(t)
	s.Site = "other"
	s.publish(1, lists("az"), nil)
	s.Site = "shop"
	for _, c := range []struct {
		name, lists  string
		run          int64
		complete     []string
		counts       dataset.Counts
		ofRun, ofAll string
	}{
		{"a record seen twice is one", "cabc xa", 2, nil, dataset.Counts{Loaded: 4, New: 4}, "cabx", "cabx"},
		{"a capped run marks nothing", "d ", 3, []string{}, dataset.Counts{Loaded: 1, New: 1}, "d", "dcabx"},
		{"a complete list marks what only it had", "b y", 4, []string{"0"}, dataset.Counts{Loaded: 2, New: 1, Gone: 2}, "by", "bayx"},
		{"a whole site marks a list that it has dropped", "cab", 5, nil, dataset.Counts{Loaded: 3, New: 1, Gone: 2}, "cab", "cab"},
		{"a rejected record is not gone", "ca!bf!", 6, nil, dataset.Counts{Loaded: 2}, "cb", "cab"},
		{"a run stops for now", "ab", 7, []string{}, dataset.Counts{Loaded: 2}, "ab", "abc"},
		{"and is resumed, with its batches discarded", "ec", 8, nil, dataset.Counts{Loaded: 2, New: 1, Gone: 2}, "ec", "ec"},
	} {
		counts := s.publish(c.run, lists(c.lists), c.complete)
		ofRun, ofAll := s.keys(c.run), s.keys(0)
		if site, err := dataset.LoadSite(t.Context(), s.db, "shop"); counts != c.counts || ofRun != c.ofRun || ofAll != c.ofAll || site.Stored != len(ofAll) || err != nil {
			t.Errorf("%s: got %+v, with %s of %s (%d, %v)", c.name, counts, ofRun, ofAll, site.Stored, err)
		}
	}
	s.Site = "other"
	s.is(s.keys(0), "az")
}

func TestARepeatedRunChangesOnlyWhenRecordsWereLastSeen(t *testing.T) {
	s := newStore(t)
	for run := range int64(5) {
		s.publish(1+run, lists("ba c"), nil)
	}
	s.is(s.rows(dataset.Query{}, 0, "_key", "_url", "_first_seen", "_last_seen"),
		"b02026-03-01T00:00:00Z2026-03-05T00:00:00Z a02026-03-01T00:00:00Z2026-03-05T00:00:00Z c12026-03-01T00:00:00Z2026-03-05T00:00:00Z")
	s.is(s.history(dataset.Query{}), "1bnew 1anew 1cnew")
}

// story publishes four runs in which all that can happen to a record does.
func story(t *testing.T) *store {
	s := newStore(t)
	for run, text := range []string{"a1b1c1", "a2b1d1", "a3a4b5b1c2d1", "a4b1c2d7!e1"} {
		s.publish(int64(run+1), lists(text), nil)
	}
	return s
}

func TestHistory(t *testing.T) {
	s := story(t)
	s.is(s.history(dataset.Query{}), "1anew 1bnew 1cnew 2dnew 2achangedprice12 2cgone 3achangedprice24 3cchangedprice12 3cback 4enew")
	s.is(s.history(dataset.Query{Since: day(3), Only: []dataset.Change{dataset.New}}), "3cback 4enew")
}

func TestOnlyAndSince(t *testing.T) {
	s := story(t)
	changes := func(q dataset.Query, run int64) string { return s.rows(q, run, "_key", "_change", "_previous") }
	s.is(changes(dataset.Query{Only: dataset.Changes}, 0), "enew{}")
	s.is(changes(dataset.Query{Since: day(2)}, 0), `achanged{"price":1} cnew{"price":1} dnew{} enew{}`)
	s.is(changes(dataset.Query{Since: day(3), Only: []dataset.Change{dataset.Changed}}, 0), `achanged{"price":2}`)
	s.is(changes(dataset.Query{Since: day(5)}, 0), "")
	if counts := s.publish(5, lists("a5c2d1e1"), nil); counts != (dataset.Counts{Loaded: 4, Changed: 1, Gone: 1}) {
		t.Errorf("got %+v", counts)
	}
	s.is(changes(dataset.Query{Only: dataset.Changes}, 5), `achanged{"price":4} bgone{}`)
}

func TestRejectsAreKeptWithTheirReasons(t *testing.T) {
	s := story(t)
	rejects := func(q dataset.Query) string {
		q.View = dataset.Rejects
		return s.rows(q, 0, "_run", "_key", "price", "_reason")
	}
	s.is(rejects(dataset.Query{}), `4d7price: it is odd ("?")`)
	s.is(s.rows(dataset.Query{}, 0, "_key", "price"), "a4 b1 c2 d1 e1")
	s.publish(5, lists("a4b1c2d1e1"), nil)
	s.is(rejects(dataset.Query{}), "")
	s.is(rejects(dataset.Query{Since: day(1)}), `4d7price: it is odd ("?")`)
}

func TestWhatIsNoChange(t *testing.T) {
	markup := []dataset.Column{{Name: "body", Type: "html"}}
	price, text := []dataset.Column{{Name: "price", Type: "money"}}, []dataset.Column{{Name: "price", Type: "text"}}
	for _, c := range []struct {
		name, old, fresh string
		before, after    []dataset.Column
		track            []string
		changed          int
	}{
		{"another spelling", `{"a":12.50,"b":"\u00e9","c":{"x":1,"y":[2]},"d":null}`, `{"c":{"y":[2],"x":1},"b":"é","a":12.5}`, nil, nil, nil, 0},
		{"the last digit of a long id", `{"a":9007199254740993}`, `{"a":9007199254740992}`, nil, nil, nil, 1},
		{"a field that the site adds", `{}`, `{"a":1}`, nil, nil, nil, 1},
		{"UTF-8 that was read as Latin-1", `{"a":["CafÃ© 5"]}`, `{"a":["Café 5"]}`, nil, nil, nil, 0},
		{"UTF-8 that was read as Cyrillic", `{"a":"РґР°"}`, `{"a":"да"}`, nil, nil, nil, 0},
		{"such a text with another number", `{"a":"CafÃ© 5"}`, `{"a":"Café 6"}`, nil, nil, nil, 1},
		{"such a text with another word", `{"a":"РґР°"}`, `{"a":"нет"}`, nil, nil, nil, 1},
		{"React's references", `{"a":"$12","b":"$1f:town","c":"$$5","d":"$D2026","e":"$undefined"}`, `{"a":{"x":1},"b":"Ely","c":"$5","d":"2026"}`, nil, nil, nil, 0},
		{"a price that looks like a reference", `{"a":"$12"}`, `{"a":"Sold out"}`, nil, nil, nil, 1},
		{"a lower price level", `{"a":"$$$"}`, `{"a":"$$"}`, nil, nil, nil, 1},
		{"a price with an escaped sign", `{"a":"$$12"}`, `{"a":"$13"}`, nil, nil, nil, 1},
		{"a field that is not tracked", `{"a":1,"b":1}`, `{"a":1,"b":2}`, nil, nil, []string{"a"}, 0},
		{"a field that the profile adds", `{}`, `{"price":1}`, nil, price, nil, 0},
		{"a field that the profile retypes", `{"price":"£1"}`, `{"price":1}`, text, price, nil, 0},
		{"white space that html has got back", `{"body":"<pre>a b</pre>"}`, `{"body":"<pre>a\n b</pre>"}`, markup, markup, nil, 0},
		{"white space that the site has changed", `{"body":"<pre>a\nb</pre>"}`, `{"body":"<pre>a\n b</pre>"}`, markup, markup, nil, 1},
		{"a word in html", `{"body":"<pre>a b</pre>"}`, `{"body":"<pre>a\n c</pre>"}`, markup, markup, nil, 1},
		{"a field that the profile keeps", `{"price":null}`, `{"price":1}`, price, price, nil, 1},
	} {
		s := newStore(t)
		s.Columns, s.Track = c.before, c.track
		s.publish(1, [][]record.Record{{{Key: "k", Fields: c.old}}}, nil)
		s.Columns = c.after
		if counts := s.publish(2, [][]record.Record{{{Key: "k", Fields: c.fresh}}}, nil); counts.Changed != c.changed {
			t.Errorf("%s: %d changed", c.name, counts.Changed)
		}
	}
}

func TestManyRecordsChangeAtOnce(t *testing.T) {
	s := newStore(t)
	for run := range int64(3) {
		records := make([]record.Record, 1200)
		for i := range records {
			records[i] = record.Record{Key: fmt.Sprint(i), Fields: fmt.Sprintf(`{"price":%d}`, min(run, 1))}
		}
		if counts := s.publish(run+1, [][]record.Record{records}, nil); counts.Changed != int(run%2)*len(records) {
			t.Errorf("run %d: got %+v", run+1, counts)
		}
	}
}

func TestACorrectionRewritesItsRunAndInventsNoHistory(t *testing.T) {
	s := newStore(t)
	s.publish(1, lists("a1b1c1d1e1"), nil)
	s.publish(2, lists("a0b0c1x0e9!"), nil) // as by a profile with a wrong price, key and rule
	s.correct = true
	s.publish(2, lists("a1b2c3d1e9"), nil)
	s.is(s.rows(dataset.Query{}, 0, "_key", "price"), "a1 b2 c3 d1 e9")
	s.is(s.history(dataset.Query{Since: day(2)}), "2bchangedprice12 2echangedprice19")
}

func TestASitesFieldsDoNotPassForOurs(t *testing.T) {
	s := newStore(t)
	s.publish(1, [][]record.Record{{{Key: "k", Fields: `{"_key":1,"__key":2,"_id":3}`}}}, nil)
	s.is(s.rows(dataset.Query{WithSite: true}, 0, "_key", "__key", "___key", "_id", "_site"), "k123shop")
}

func TestTheViews(t *testing.T) {
	s := story(t)
	s.publish(5, lists("a4b1c2d1"), nil)
	for query, want := range map[string]string{
		`SELECT key, fields ->> 'price', url FROM current_records WHERE site = 'shop' ORDER BY key`:           "a 4 0 b 1 0 c 2 0 d 1 0",
		`SELECT key, first_seen, last_seen, gone_at FROM all_records WHERE gone_at IS NOT NULL`:               "e 2026-03-04T00:00:00Z 2026-03-04T00:00:00Z 2026-03-05T00:00:00Z",
		`SELECT run, change, field, old, new FROM record_history WHERE key = 'a' AND new > old ORDER BY time`: "2 changed price 1 2 3 changed price 2 4",
		`SELECT site, key, run, time, url, fields ->> 'price', reason, raw FROM rejected_records`:             `shop d 4 2026-03-04T00:00:00Z 0 7 price: it is odd ("?") `,
	} {
		s.is(s.query(query), want)
	}
}

func TestWhatASiteSendsComesBackAsItWas(t *testing.T) {
	s := newStore(t)
	const fields = `{"z":12345678901234567890123,"b":0.10,"nul":"a\u0000b \\u0000","half":"\ud83d \ud83d\ude00","a":{"y":1,"x":2}}`
	var records []record.Record
	keys := record.ByRow([]string{"id"}).Identifier()
	for _, id := range []string{`a\u0000b`, "ab", "a\xffb", "a\xfeb", "B", longText() + "1", longText() + "2"} {
		r, _ := keys(`{"id":"`+id+`"}`, record.Row)
		records = append(records, record.Record{Key: r.Key, Fields: fields})
	}
	records = append(records, record.Record{Key: "huge", Fields: `{"n":1e999999}`},
		record.Record{Key: "bad", Fields: "{}", Raw: record.Raw{HTML: "\x00\xff"}, Flaws: []record.Flaw{{Text: "\x00", Rejects: true}}})
	if counts := s.publish(1, [][]record.Record{records}, nil); counts.Loaded != 8 {
		t.Errorf("got %+v", counts)
	}
	s.is(s.query(`SELECT fields FROM records WHERE key = 'ab'`), fields)
	s.is(s.query(`SELECT fields -> 'z', fields -> 'b' FROM current_records WHERE key = 'ab'`), "12345678901234567890123 0.10")
	if servers.OnPostgres() {
		s.is(s.query(`SELECT pg_typeof(fields), fields ->> 'nul', fields ->> 'half' FROM current_records WHERE key = 'ab'`), "jsonb a\ufffdb \\u0000 \ufffd 😀")
	}
}

// longText does not compress.
func longText() (text string) {
	for i := range 400 {
		text += record.Digest(fmt.Sprint(i))
	}
	return text
}

func TestPagesGoByTheBytesOfTheKeys(t *testing.T) {
	s := newStore(t)
	s.publish(1, lists("bCa"), nil)
	s.publish(2, lists("b1C1a1dE"), nil)
	s.is(s.rows(dataset.Query{Limit: 3, After: "C"}, 0, "_key"), "E a b")
	s.is(s.rows(dataset.Query{Limit: 2, Only: []dataset.Change{dataset.Changed}}, 0, "_key", "_previous"), `C{"price":0} a{"price":0}`)
}

func TestManyRecordsAndTheirRepeatsKeepTheirOrder(t *testing.T) {
	s := newStore(t)
	var records []record.Record
	var want []string
	for i := range 300 {
		records = append(records, record.Record{Key: fmt.Sprint(i * 7 % 200), Fields: fmt.Sprintf(`{"i":%d}`, i)})
		if i < 200 {
			want = append(want, fmt.Sprint(i+200*(1-i/100)))
		}
	}
	s.publish(1, [][]record.Record{records}, nil)
	s.is(s.rows(dataset.Query{}, 0, "i"), strings.Join(want, " "))
}

func TestACopyIsJudgedAsTheSiteWouldBe(t *testing.T) {
	s := story(t)
	scratch, err := database.OpenTemporary(t.Context())
	s.must(err)
	defer func() { s.must(scratch.Close()) }()
	s.must(dataset.Copy(t.Context(), s.db, scratch, "shop"))
	copied := &store{T: t, db: scratch, PublishOptions: s.PublishOptions}
	if counts := copied.publish(1, lists("a5b1c2d1f1"), nil); counts != (dataset.Counts{Loaded: 5, New: 1, Changed: 1, Gone: 1}) {
		t.Errorf("got %+v", counts)
	}
	s.is(s.keys(0), "abcde")
}

func TestAPlanStaysUntilItIsReplacedAndASizeUntilTheListCompletes(t *testing.T) {
	s := newStore(t)
	s.publish(1, lists("a bc"), nil)
	s.publish(2, lists("ade  "), []string{})
	stored, err := dataset.Lists(t.Context(), s.db, "shop")
	s.must(err)
	got := ""
	for _, list := range stored {
		got += fmt.Sprintf("%s:%s:%d ", list.Address, list.Plan, list.Records)
	}
	s.is(got, "0:2:3 1:1:2 2::0 ")
}

func TestOnlyTheLatestEvidenceIsKept(t *testing.T) {
	s := newStore(t)
	latest := slices.Repeat([]map[string][]byte{{"page": []byte("y"), "empty": nil}}, 10)
	for run, files := range slices.Concat([]map[string][]byte{{"old": []byte("x")}}, latest, []map[string][]byte{nil}) {
		s.must(migrate.Transact(t.Context(), s.db, func(tx *sql.Tx) error { return dataset.SaveEvidence(t.Context(), tx, "shop", int64(run), files) }))
	}
	for run, want := range []string{"map[]", "map[empty: page:y]"} {
		if files, err := dataset.Evidence(t.Context(), s.db, "shop", int64(run)); err != nil || fmt.Sprintf("%s", files) != want {
			t.Errorf("run %d: got %s, %v", run, files, err)
		}
	}
}
