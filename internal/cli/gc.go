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
// A medium list has so small a heap that Go would collect all the time. A long list's heap is mostly its keys, which
// hold no pointers and are cheap to collect, and by default Go would let that heap grow to twice its size.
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
