package fleet

import (
	"strings"
	"testing"
)

// Temporal holds workflows and schedules under these ids, so they must stay the same from release to release.
func TestIDs(t *testing.T) {
	f := New(nil, nil, "pagedrain")
	for _, c := range []struct{ got, want string }{
		{f.workflowID("shop"), "pagedrain/run/shop"},
		{f.scheduleID("shop"), "pagedrain/due/shop"},
		{f.workflowID("çay/evi"), "pagedrain/run/%C3%A7ay%2Fevi"},
		{f.workflowID(strings.Repeat("a", 300)), "pagedrain/run/" + strings.Repeat("a", 169) + "~c38e7c826ed16139"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestCheckName(t *testing.T) {
	for name, valid := range map[string]bool{
		"pagedrain": true, "eu-west/1": true, strings.Repeat("a", 100): true,
		"": false, "two words": false, "çay": false, strings.Repeat("a", 101): false,
	} {
		if err := CheckName(name); (err == nil) != valid {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
