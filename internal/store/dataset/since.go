package dataset

import (
	"fmt"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// ParseSince reads a time that is given as a duration before now, such as 7d, or as a date. A date without an offset is
// in this machine's time zone.
func ParseSince(text string) (time.Time, error) {
	if length, err := schedule.ParseDuration(text); err == nil {
		return time.Now().Add(-length), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is neither a length of time, such as 24h or 7d, nor a date, such as 2026-03-01 or 2026-03-01T09:00:00Z", text)
}
