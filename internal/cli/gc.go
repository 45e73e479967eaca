package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/pagedrain/pagedrain"
)

// The numbers of records from which a list counts as of medium length, and as long.
const mediumList, longList = 10_000, 200_000

const (
	// With this heap, the program's code and SQLite's cache, the process takes some 90 MB.
	longListHeapBytes = 30 << 20
	// These bound GOGC. Below the lower one, collecting would take more time than the work itself.
	minGCPercent, maxGCPercent = 15, 200
)

// tuneGC sets how soon garbage is collected, by the length of the list, unless the user has set GOGC.
// A medium list has so small a heap that Go would collect all the time, so it collects later. A long list collects
// sooner, or its heap would double. That costs little: the heap is mostly keys, which hold no pointers to follow.
func tuneGC(p pagedrain.Progress) {
	switch {
	case os.Getenv("GOGC") != "":
	case p.Records > longList:
		collectSooner()
	case p.Records > mediumList:
		collectLater()
	}
}

var (
	collectLater  = sync.OnceFunc(func() { debug.SetGCPercent(maxGCPercent) })
	collectSooner = sync.OnceFunc(func() { keepHeapSmall(0) })
)

// keepHeapSmall lets garbage fill what the live data leaves of longListHeapBytes, and calls itself again after each
// collection. Go's own memory limit would not do: with more live data than the limit, it collects without a pause.
func keepHeapSmall(liveBefore int) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int(sample[0].Value.Uint64()), 1)
	debug.SetGCPercent(min(max(100*(longListHeapBytes-live)/live, minGCPercent), maxGCPercent))
	// The keys of a list that has been read are freed at once. Go would keep their memory for some seconds, just when
	// publishing needs it for SQLite's cache.
	if hasShrunk := live < liveBefore*2/3 && liveBefore > longListHeapBytes*2/3; hasShrunk {
		debug.FreeOSMemory()
	}
	runtime.AddCleanup(new(*int), keepHeapSmall, live) // the next collection finds this object to be garbage
}
