package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// stallAt holds the first request for a page until its client is gone, and returns a function that waits for that request.
func (s *shop) stallAt(t *testing.T, page int) (await func()) {
	reached := make(chan struct{})
	var once sync.Once
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) (answered bool) {
		if number(r, "page") == page {
			once.Do(func() { answered = true; close(reached) })
		}
		if answered {
			<-r.Context().Done()
		}
		return answered
	})
	return func() {
		eventually(t, "a request for page "+strconv.Itoa(page), func() bool {
			select {
			case <-reached:
				return true
			default:
				return false
			}
		})
	}
}

// awaitStored waits until the latest run has stored so many batches. A site cannot tell that from the requests that
// it gets, because a batch is stored while the next one is fetched.
func (u *user) awaitStored(batches int) {
	u.Helper()
	eventually(u, fmt.Sprint(batches, " stored batches"), func() bool {
		stored, _ := strconv.Atoi(u.query(`SELECT count(batch) FROM steps WHERE run = (SELECT max(id) FROM runs)`))
		return stored >= batches
	})
}

// chromes returns the command lines of the user's Chrome processes, by process id.
func (u *user) chromes() map[int]string {
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,ppid=,args=").Output()
	if err != nil {
		u.Fatal(err)
	}
	found := map[int]string{}
	for line := range strings.Lines(strings.Repeat(string(listing), 3)) { // a child may be listed before its parent
		var pid, parent int
		_, _ = fmt.Sscan(line, &pid, &parent)
		if found[parent] != "" || strings.Contains(line, "--user-data-dir="+u.temporary+"/") {
			found[pid] = line
		}
	}
	return found
}

func (u *user) leftNothingBehind() {
	u.Helper()
	eventually(u, "the end of Chrome", func() bool { return len(u.chromes()) == 0 })
	if left, _ := os.ReadDir(u.temporary); len(left) > 0 {
		u.Errorf("left in the temporary folder: %v", left)
	}
}
