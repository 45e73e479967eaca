package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/cli"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/testkit/servers"
)

// The test binary doubles as pagedrain, so that the race detector can watch that too.
const asProgram = "E2E_BE_PAGEDRAIN"

func TestMain(m *testing.M) {
	switch os.Getenv(asProgram) {
	case "pagedrain":
		os.Exit(cli.Pagedrain(os.Args[1:]))
	case "netcapture":
		os.Exit(cli.Netcapture(os.Args[1:]))
	}
	os.Exit(servers.Main(m))
}

// A user gives commands in a folder of their own, which holds the database.
type user struct {
	testing.TB
	folder, temporary string
	db                string // if it is not the file in the folder
	env               []string
	stdin             io.Reader
	program           string // in place of the test binary
	patience          time.Duration
}

func newUser(t testing.TB) *user {
	// Chrome puts a socket there, and the path of a socket must be short.
	temporary, err := os.MkdirTemp("", "e2e")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	u := &user{TB: t, folder: t.TempDir(), temporary: temporary}
	if servers.OnPostgres() {
		u.db = servers.Database(t)
	}
	return u
}

// A command is pagedrain, running or done.
type command struct {
	*user
	*exec.Cmd
	stdout, stderr transcript
}

// A transcript can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func (u *user) start(args ...string) *command {
	u.Helper()
	return u.prepare(args...).launch()
}

// prepare returns a command that has not started, so that its streams can still be changed.
func (u *user) prepare(args ...string) *command {
	ctx, cancel := context.WithTimeout(u.Context(), cmp.Or(u.patience, 4*time.Minute))
	program, _ := os.Executable()
	program = cmp.Or(u.program, program)
	c := &command{user: u, Cmd: exec.CommandContext(ctx, program, args...)}
	c.Dir, c.Stdout, c.Stderr, c.WaitDelay = u.folder, &c.stdout, &c.stderr, 10*time.Second
	c.Stdin, c.Env = u.stdin, slices.Concat(os.Environ(), []string{
		asProgram + "=pagedrain", "GORACE=atexit_sleep_ms=0 halt_on_error=1", "TMPDIR=" + u.temporary, "PAGEDRAIN_DELAY=0s", "PAGEDRAIN_NO_SANDBOX=true",
		"PAGEDRAIN_DB=" + u.db,
	}, u.env)
	u.Cleanup(func() { cancel(); _ = c.Wait() })
	return c
}

func (c *command) launch() *command {
	c.Helper()
	if err := c.Start(); err != nil {
		c.Fatal(err)
	}
	return c
}

// run gives a command, and waits for it to end with the status.
func (u *user) run(status int, args ...string) *command {
	u.Helper()
	return u.start(args...).ends(status)
}

// drain runs a site, with the records on standard output and a report.
func (u *user) drain(status int, site string, flags ...string) *command {
	u.Helper()
	return u.startDrain(site, flags...).ends(status)
}

func (u *user) startDrain(site string, flags ...string) *command {
	u.Helper()
	return u.start(append([]string{"run", site, "--report", "report.json"}, flags...)...)
}

func (u *user) write(name, text string) string {
	u.Helper()
	if err := os.WriteFile(filepath.Join(u.folder, name), []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
	return name
}

func (u *user) read(name string) string {
	u.Helper()
	text, err := os.ReadFile(filepath.Join(u.folder, name))
	if err != nil {
		u.Fatal(err)
	}
	return string(text)
}

func (u *user) report() (report report.Report) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.read("report.json")), &report); err != nil {
		u.Fatal(err)
	}
	return report
}

// ends waits for the exit status, which is -1 for a process that a signal killed.
func (c *command) ends(status int) *command {
	c.Helper()
	_ = c.Wait()
	if got := c.ProcessState.ExitCode(); got != status {
		c.Fatalf("pagedrain %s ended with %d, want %d:\n%s", strings.Join(c.Args[1:], " "), got, status, &c.stderr)
	}
	return c
}

// says checks standard error.
func (c *command) says(phrases ...string) *command {
	c.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(c.stderr.String(), phrase) {
			c.Errorf("pagedrain did not say %q:\n%s", phrase, &c.stderr)
		}
	}
	return c
}

// gives checks that standard output has exactly these products, in order.
func (c *command) gives(want []product) *command {
	c.Helper()
	var got, wanted []string
	for line := range strings.Lines(c.stdout.String()) {
		got = append(got, gjson.Get(line, "title").Str+" "+strings.TrimPrefix(gjson.Get(line, "price").String(), "£"))
	}
	for _, p := range want {
		wanted = append(wanted, p.Title+" "+p.Price)
	}
	if !slices.Equal(got, wanted) {
		c.Errorf("got %d records, want %d:\n%q\n%.300s\n%s", len(got), len(wanted), got, &c.stdout, &c.stderr)
	}
	return c
}

// completes checks that a drain brought the whole stock in a mode.
func (c *command) completes(mode string) *command {
	c.Helper()
	if report := c.report(); report.Verdict != verdict.Complete || string(report.Mode) != mode || report.Loaded != stock {
		c.Errorf("the run was %s in %s mode with %d records, want complete in %s mode:\n%s", report.Verdict, report.Mode, report.Loaded, mode, &c.stderr)
	}
	return c.gives(products(0, stock))
}

// concludes checks the report's verdict and cause.
func (c *command) concludes(verdict, cause string) *command {
	c.Helper()
	if report := c.report(); string(report.Verdict) != verdict || string(report.Cause) != cause {
		c.Errorf("the run was %s with cause %q, want %s with %q:\n%s", report.Verdict, report.Cause, verdict, cause, &c.stderr)
	}
	return c
}

// endedBy checks the word for the rule that ended each of the report's lists.
func (c *command) endedBy(want ...string) *command {
	c.Helper()
	var got []string
	for _, list := range c.report().Lists {
		got = append(got, string(list.Ended))
	}
	if !slices.Equal(got, want) {
		c.Errorf("the lists ended by %q, want %q:\n%s", got, want, &c.stderr)
	}
	return c
}

// eventually waits for something that sends no event.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited a minute for this in vain: %s", what)
		}
	}
}

// keepsSecret checks that a text is in nothing that pagedrain said or wrote.
func (c *command) keepsSecret(secret string) *command {
	c.Helper()
	written := map[string]string{"standard output": c.stdout.String(), "standard error": c.stderr.String()}
	_ = filepath.WalkDir(c.folder, func(path string, entry os.DirEntry, _ error) error {
		if name, _ := filepath.Rel(c.folder, path); !entry.IsDir() {
			written[name] = c.read(name)
		}
		return nil
	})
	for name, text := range written {
		if strings.Contains(text, secret) {
			c.Errorf("%s holds the secret %s", name, secret)
		}
	}
	return c
}
