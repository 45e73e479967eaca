package cli

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/pagedrain/pagedrain/internal/run/report"
)

// economise sets how soon garbage is collected, by the length of the list. A short one has so small a heap that
// Go would collect all the time. A long one's is mostly its keys, which hold no pointers and so cost a collection
// nothing, and Go would leave as much again unused.
func economise(p report.Progress) {
	switch {
	case os.Getenv("GOGC") != "":
	case p.Records > 300_000:
		collectSooner()
	case p.Records > 10_000:
		collectLater()
	}
}

var (
	collectLater  = sync.OnceFunc(func() { debug.SetGCPercent(200) })
	collectSooner = sync.OnceFunc(func() { debug.SetGCPercent(25) })
)
