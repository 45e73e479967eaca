// Package property is for tests. It checks a property on the same cases every time, so that no test is flaky.
package property

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tries so many cases from a fixed seed. The flags -rapid.seed and -rapid.checks give others.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]int{"rapid.seed": 1, "rapid.checks": cases} {
		// By way of its Value, so that the flag does not count as given.
		if !given[name] && flag.Lookup(name).Value.Set(strconv.Itoa(value)) != nil {
			t.Fatalf("the flag %s does not take %d", name, value)
		}
	}
	rapid.Check(t, property)
}
