package schedule

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads a length of time that is not negative, such as 500ms, 1h30m or 7d.
func ParseDuration(text string) (time.Duration, error) {
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return time.Duration(days) * 24 * time.Hour, nil
		}
	}
	length, err := time.ParseDuration(text)
	if err != nil || length < 0 {
		return 0, fmt.Errorf("%q is no length of time; write it with a unit, such as 500ms, 2s, 1h or 7d", text)
	}
	return length, nil
}
