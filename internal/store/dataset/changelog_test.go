package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

func TestTheChangelogCountsAsTheRunsDid(t *testing.T) {
	s := newStore(t)
	var want []string
	for i, listed := range []string{"abcd", "a1ce", "a1ce", "a2b5c1d"} { // b comes back with another price
		counts := s.publish(int64(i+1), lists(listed), nil)
		if counts.New+counts.Changed+counts.Gone > 0 {
			want = slices.Insert(want, 0, fmt.Sprint(i+1, counts.New, counts.Changed, counts.Gone))
		}
	}
	runs, err := dataset.ChangesByRun(t.Context(), s.db, s.Site)
	s.must(err)
	var got []string
	for _, run := range runs {
		got = append(got, fmt.Sprint(run.Run, run.New, run.Changed, run.Gone))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for only, want := range map[dataset.Change]string{
		"":          "1a:new 1b:new 1c:new 1d:new 2a:changed 2b:gone 2d:gone 2e:new 4a:changed 4b:back 4c:changed 4d:back 4e:gone",
		dataset.New: "1a:new 1b:new 1c:new 1d:new 2e:new 4b:back 4d:back", dataset.Gone: "2b:gone 2d:gone 4e:gone",
	} {
		for _, size := range []int{1, 3, 20} {
			var got []string
			for offset := 0; offset < 20; offset += size {
				page, err := dataset.Changelog(t.Context(), s.db, s.Site, dataset.ChangelogPage{Runs: runs, Only: only, Offset: offset, Limit: size})
				s.must(err)
				for _, e := range page {
					got = append(got, fmt.Sprintf("%d%s:%s", e.Run, e.Key, e.Change))
				}
			}
			isNewestFirst := slices.IsSortedFunc(got, func(a, b string) int { return int(b[0]) - int(a[0]) })
			if sorted := strings.Join(slices.Sorted(slices.Values(got)), " "); sorted != want || !isNewestFirst {
				t.Errorf("%q in pages of %d: got %s", only, size, got)
			}
		}
	}
}

func TestGoneRecordsSayWhenTheyWent(t *testing.T) {
	s := newStore(t)
	s.publish(1, lists("abc"), nil)
	s.publish(2, lists("ac"), nil)
	for status, want := range map[dataset.Status]string{
		dataset.Listed: "a c", dataset.Unlisted: "b2026-03-02T00:00:00Z", dataset.AnyStatus: "a c b2026-03-02T00:00:00Z",
	} {
		if got := s.rows(dataset.Query{Status: status}, 0, "_key", "_gone_at"); got != want {
			t.Errorf("%q: got %s, want %s", status, got, want)
		}
	}
}
