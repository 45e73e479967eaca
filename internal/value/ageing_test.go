package value_test

import (
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/value"
)

func TestHasOnlyAged(t *testing.T) {
	const day = 24 * time.Hour
	then := time.Date(2026, time.May, 3, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		earlier, later string
		after          time.Duration
		want           bool
	}{
		{"3 minutes ago", "4 minutes ago", time.Second, true},
		{"3 minutes ago", "2 hours ago", 2 * time.Hour, true},
		{"just now", "5 minutes ago", 5 * time.Minute, true},
		{"a few seconds ago", "a minute ago", time.Minute, true},
		{"59 minutes ago", "about an hour ago", time.Minute, true},
		{"23 hours ago", "yesterday", 2 * time.Hour, true},
		{"yesterday", "2 days ago", day, true},
		{"Today 10:30", "Yesterday 10:30", day, true},
		{"6 days ago", "27 April 2026", day, true},
		{"4 weeks ago", "1 month ago", 3 * day, true},
		{"in 5 days", "in 3 days", day + time.Hour, true},
		{"in 3 hours", "in 2 hours", time.Hour, true},
		{"Posted 3 hours ago by ann", "Posted 1 day ago by ann", day, true},
		{"vor 3 Minuten", "vor 1 Stunde", time.Hour, true},
		{"il y a 2 jours", "il y a 3 jours", day, true},
		{"5 минут назад", "час назад", time.Hour, true},
		{"3分前", "2時間前", 2 * time.Hour, true},

		{"3 days ago", "1 minute ago", time.Hour, false},
		{"2 days ago", "1 day ago", time.Second, false},
		{"2 hours ago", "3 hours ago", day, false},
		{"Ships in 5 days", "Ships in 3 days", time.Hour, false},
		{"2 days ago", "3 years ago", day, false},
		{"Today 10:30", "Yesterday 11:00", day, false},
		{"3 hours ago by ann", "4 hours ago by bob", time.Hour, false},
		{"3 hours ago, 5 comments", "4 hours ago, 6 comments", time.Hour, false},
		{"Posted 3 hours ago", "Updated 4 hours ago", time.Hour, false},
		{"3 May 2026", "4 May 2026", day, false},
		{"3 days", "4 days", day, false},
		{"£3.50", "£4.50", day, false},
	} {
		now := then.Add(c.after)
		if got := value.HasOnlyAged(value.Sighting{Text: c.earlier, From: then, To: then}, value.Sighting{Text: c.later, From: now, To: now}); got != c.want {
			t.Errorf("%q, and after %s %q: got %v", c.earlier, c.after, c.later, got)
		}
	}
}
