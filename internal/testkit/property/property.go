// Package property runs property tests on the same cases every time, so that none is flaky. Start with [Check].
// The generators and the shrinking are package rapid's.
package property

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tries the given number of cases, from a fixed seed. The flags -rapid.seed and -rapid.checks override both.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]int{"rapid.seed": 1, "rapid.checks": cases} {
		if given[name] {
			continue
		}
		// Unlike flag.Set, this does not mark the flag as given, so the next test can set it again.
		if err := flag.Lookup(name).Value.Set(strconv.Itoa(value)); err != nil {
			t.Fatalf("the flag %s does not take %d", name, value)
		}
	}
	rapid.Check(t, property)
}
