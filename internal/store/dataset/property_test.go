package dataset_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

// Records that are as they were are not written again. That must not show: the model writes every one.
func TestAnyRunsComeToWhatWritingEveryRecordWould(t *testing.T) {
	type row struct {
		key, price             string
		list, position         int
		lastRun                int64
		shared, gone, rejected bool
	}
	s, sites := newStore(t), 0
	property.Check(t, 150, func(t *rapid.T) {
		sites++
		s.Site = fmt.Sprint("site-", sites)
		model, words := map[string]*row{}, []string{"a0b0c0d0e0f0", "g0h0"}
		for run := int64(1); run <= 6; run++ {
			for range rapid.IntRange(0, 3).Draw(t, "edits") {
				word := &words[rapid.IntRange(0, 1).Draw(t, "list")]
				at := 2 * rapid.IntRange(0, len(*word)/2).Draw(t, "at")
				*word = (*word)[:at] + rapid.StringMatching(`([a-j][01])?`).Draw(t, "record") + (*word)[min(len(*word), at+2*rapid.IntRange(0, 2).Draw(t, "cut")):]
			}
			refused := rapid.SampledFrom([]string{"a0", "c0", "z0", "z0"}).Draw(t, "rejected")
			read := lists(strings.NewReplacer(refused, refused+"!", refused[:1]+"1", refused+"!").Replace(strings.Join(words, " ")))
			complete := rapid.SampledFrom([][]string{nil, nil, {}, {"0"}}).Draw(t, "complete")
			counts := s.publish(run, read, complete)

			for list, records := range read {
				for position, r := range records {
					was := model[r.Key]
					if r.Rejected() && (was == nil || was.gone) {
						continue
					} else if was == nil {
						was = &row{key: r.Key}
						model[r.Key] = was
					}
					if was.lastRun != run {
						was.list, was.position, was.lastRun = list, position, run
					}
					if was.rejected = r.Rejected(); !was.rejected {
						was.price, was.gone, was.shared = gjson.Get(r.Fields, "price").Raw, false, was.shared || was.list != list
					}
				}
			}
			var all, ofRun []string
			for _, r := range slices.SortedFunc(maps.Values(model), func(a, b *row) int {
				return cmp.Or(a.list-b.list, int(b.lastRun-a.lastRun), a.position-b.position)
			}) {
				r.gone = r.gone || r.lastRun != run && (complete == nil || !r.shared && slices.Contains(complete, fmt.Sprint(r.list)))
				if !r.gone {
					all = append(all, fmt.Sprint(r.key, r.price, r.list)+day(r.lastRun).Format(time.RFC3339))
				}
				if r.lastRun == run && !r.rejected {
					ofRun = append(ofRun, r.key)
				}
			}
			got, site := s.rows(dataset.Query{}, 0, "_key", "price", "_url", "_last_seen"), s.site()
			if got != strings.Join(all, " ") || s.keys(run) != strings.Join(ofRun, "") || counts.Loaded != len(ofRun) || site.Stored != len(all) {
				t.Fatalf("after run %d of %q: got %s, %s, %+v\nwant %s, %s", run, words, got, s.keys(run), counts, all, ofRun)
			}
		}
	})
}

func (s *store) site() dataset.Site {
	site, err := dataset.LoadSite(s.Context(), s.db, s.Site)
	s.must(err)
	return site
}

func TestOnlyWhatHasChangedIsWritten(t *testing.T) {
	s := newStore(t)
	s.publish(1, lists("abcdef"), nil)
	s.publish(2, lists("xab1cyef"), nil)
	s.is(s.query(`SELECT key FROM records WHERE written_run = 2 ORDER BY key`), "b x y")
	s.is(s.query(`SELECT key, last_seen FROM all_records WHERE key IN ('a', 'd') ORDER BY key`), "a 2026-03-02T00:00:00Z d 2026-03-01T00:00:00Z")
	s.Site = "other"
	s.publish(3, lists("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"), nil)
	s.publish(4, lists("zABCabcdefghijklmnopqrstuvwxy"), nil)
	s.is(s.query(`SELECT key FROM records WHERE written_run = 4 ORDER BY key`), "a z")
	s.is(s.keys(0), "zABCabcdefghijklmnopqrstuvwxy")
}
