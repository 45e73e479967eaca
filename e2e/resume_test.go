//go:build unix

package e2e

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

func TestResumeAfterKill(t *testing.T) {
	t.Parallel()
	for mode, newSite := range map[string]func(testing.TB) *shop{
		"http":    serverRendered,
		"api":     func(t testing.TB) *shop { return scripted(t, byPageNumber) },
		"browser": func(t testing.TB) *shop { return scripted(t, "onScroll(signed)") },
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s, u := newSite(t), newUser(t)
			await := s.stallAt(t, 5)
			first := u.startDrain(s.list)
			await()
			u.awaitStored(3)
			if mode == "browser" && len(u.chromes()) == 0 {
				t.Fatal("the test cannot see Chrome")
			}
			_ = first.Process.Kill()
			first.ends(-1)
			eventually(t, "the end of Chrome", func() bool { return len(u.chromes()) == 0 })
			s.asked("")

			u.drain(0, s.list).completes(mode)
			again := slices.ContainsFunc(s.asked(""), func(address string) bool { return strings.Contains(address, "page=3") })
			if !u.report().Resumed || again && mode != "browser" {
				t.Errorf("the run did not go on from its position: %+v", u.report())
			}
			u.leftNothingBehind()
		})
	}
}

func TestInterruptAndSecondRun(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	await := s.stallAt(t, 3)
	first := u.start("run", s.list)
	await()
	u.drain(1, s.list).concludes("failed", "busy").says("hint: ")
	_ = first.Process.Signal(syscall.SIGINT)
	first.ends(130).says("interrupted", "the same command goes on").gives(nil)
	if status := u.run(0, "status", "--json").stdout.String(); gjson.Get(status, "state").Str != "interrupted" {
		t.Errorf("the status is %s", status)
	}
	s.asked("")
	u.drain(0, s.list, "--restart").completes("http")
	if asked := s.asked("/list"); u.report().Resumed || len(asked) != 6 {
		t.Errorf("--restart asked for %q", asked)
	}
}

func TestChromeThatDiesOrHangsIsReplaced(t *testing.T) {
	t.Parallel()
	browser := func(commandLine string) bool { return !strings.Contains(commandLine, "--type=") }
	tab := func(commandLine string) bool { return strings.Contains(commandLine, "--type=renderer") }
	for name, c := range map[string]struct {
		victim func(string) bool
		signal syscall.Signal
		says   string
	}{
		"the browser crashes": {browser, syscall.SIGKILL, "crashed"},
		"the tab crashes":     {tab, syscall.SIGKILL, "crashed"},
		"the browser hangs":   {browser, syscall.SIGSTOP, "answer"},
		"the tab hangs":       {tab, syscall.SIGSTOP, "answer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, u := scripted(t, "onScroll(signed)"), newUser(t)
			await := s.stallAt(t, 5)
			run := u.startDrain(s.list)
			await()
			var victims []int
			for pid, line := range u.chromes() {
				if c.victim(line) && syscall.Kill(pid, c.signal) == nil {
					victims = append(victims, pid)
				}
			}
			if victims == nil {
				t.Fatalf("found nothing to kill among %v", u.chromes())
			}
			run.ends(0).completes("browser").says(c.says)
			for _, pid := range victims { // an orphan is no longer known by its parent
				eventually(t, "the end of process "+strconv.Itoa(pid), func() bool {
					state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
					return len(state) == 0 || strings.Contains(string(state), "Z")
				})
			}
			u.leftNothingBehind()
		})
	}
}
