package cli

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/pagedrain/pagedrain/internal/run/report"
)

// The numbers of records from which a list counts as of medium length, and as long.
const mediumList, longList = 10_000, 300_000

// tuneGC sets how soon garbage is collected, by the length of the list, unless the user has set GOGC.
// A medium list has so small a heap that Go would collect all the time, so it collects later. A long list collects
// sooner, or its heap would double. That costs little: the heap is mostly keys, which hold no pointers to follow.
func tuneGC(p report.Progress) {
	switch {
	case os.Getenv("GOGC") != "":
	case p.Records > longList:
		collectSooner()
	case p.Records > mediumList:
		collectLater()
	}
}

var (
	collectLater  = sync.OnceFunc(func() { debug.SetGCPercent(200) })
	collectSooner = sync.OnceFunc(func() { debug.SetGCPercent(25) })
)
