package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/system/term"
)

const (
	kettles     = 23
	kettleToken = "k7Qz19xWm4Rt82Lp55"
)

// kettleShop serves a list that a button moves on, by a call that needs a token. It counts its requests.
func kettleShop(t *testing.T) (address string, requests *atomic.Int32) {
	page, err := os.ReadFile("testdata/kettles.html")
	if err != nil {
		t.Fatal(err)
	}
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch {
		case r.URL.Path == "/":
			_, _ = w.Write(bytes.ReplaceAll(page, []byte("TOKEN"), []byte(kettleToken)))
		case r.URL.Path == "/kettles.js":
			http.ServeFile(w, r, "testdata/kettles.js")
		case r.URL.Path != "/api":
			http.NotFound(w, r)
		case r.Header.Get("X-Token") != kettleToken:
			w.WriteHeader(http.StatusForbidden)
		default:
			number, _ := strconv.Atoi(r.FormValue("page"))
			var items []string
			for n := 5*number - 4; n <= min(5*number, kettles); n++ {
				items = append(items, fmt.Sprintf(`{"id":%d,"name":"Copper kettle no. %d","price":"%d.50","\u001b[2J\u009b":1}`, 700+n, n, 20+n))
			}
			_, _ = fmt.Fprintf(w, `{"items":[%s],"total":%d}`, strings.Join(items, ","), kettles)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/", requests
}

func runNetcapture(t *testing.T, stdin io.Reader, wantStatus int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	a := &app{stdout: term.Stream{Writer: &out}, stderr: term.Stream{Writer: &errs}}
	if status := a.execute(a.netcaptureCommand(stdin), append(args, "--delay", "0s")); status != wantStatus {
		t.Fatalf("netcapture %q: exit %d, want %d\n%s", args, status, wantStatus, &errs)
	}
	if text := out.String() + errs.String(); strings.ContainsAny(text, "\x1b\u009b") || strings.Contains(text, kettleToken) && !slices.Contains(args, "--secrets") {
		t.Errorf("netcapture %q shows a control character or a secret: %q", args, text)
	}
	return out.String(), errs.String()
}

func outputOf(t *testing.T, program, source string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, "-")
	command.Stdin, command.Stderr = strings.NewReader(source), t.Output()
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return string(out)
}

func TestNetcaptureFromThePageToEveryOutput(t *testing.T) {
	address, requests := kettleShop(t)
	folder := t.TempDir()
	har, written, rows := filepath.Join(folder, "k.har"), filepath.Join(folder, "k.yaml"), filepath.Join(folder, "k.jsonl")
	script, _ := runNetcapture(t, nil, 0, address, "--python", "--secrets", "--har", har, "--write-profile", written)
	if got := strings.Count(outputOf(t, "python3", script), "\n"); got != kettles || !strings.Contains(script, "PROVED = True") {
		t.Errorf("the script printed %d records", got)
	}
	if text, _ := os.ReadFile(written); !bytes.Contains(text, []byte("header.X-Token")) || bytes.Contains(text, []byte(kettleToken)) {
		t.Errorf("the profile must name its session, and not hold it:\n%s", text)
	}
	status := Pagedrain([]string{"run", written, "-q", "--delay", "0s", "--db", ":memory:", "-o", rows})
	if text, _ := os.ReadFile(rows); status != 0 || bytes.Count(text, []byte("\n")) != kettles {
		t.Errorf("the profile's run: exit %d\n%s", status, text)
	}

	before := requests.Load()
	table, _ := runNetcapture(t, nil, 0, har)
	for _, want := range []string{"/api?page=1", "not proved", "query.page counts pages", "$.items", "header.X-Token"} {
		if !strings.Contains(table, want) {
			t.Errorf("the table lacks %q:\n%s", want, table)
		}
	}
	report, _ := runNetcapture(t, nil, 0, har, "--json", "--match", `page=[12]$`)
	if got := gjson.Get(report, "[calls.#.status,recipe.proved,recipe.records]").Raw; got != `[[200,200],false,"$.items"]` {
		t.Errorf("got %s in %s", got, report)
	}
	for _, output := range []string{"--har=-", "--write-profile=-", "--curl", "--python"} {
		if text, _ := runNetcapture(t, nil, 0, har, output); !strings.Contains(text, "X-Token") {
			t.Errorf("%s wrote %s", output, text)
		}
	}
	if _, stderr := runNetcapture(t, nil, 1, har, "--curl", "--match", "nothing"); !strings.Contains(stderr, "no call to replay") {
		t.Errorf("got %s", stderr)
	}
	command, _ := runNetcapture(t, nil, 0, har, "--curl", "--secrets")
	if sent := requests.Load() - before; sent > 0 {
		t.Errorf("a HAR file cost %d requests", sent)
	}
	if got := gjson.Get(outputOf(t, "sh", command), "items.0.id").Int(); got != 701 {
		t.Errorf("curl's first record is %d", got)
	}
}

// A person who presses Enter once the page has made its first call.
type patientUser struct{ requests *atomic.Int32 }

func (u patientUser) Read(p []byte) (int, error) {
	const untilReport = 5 // robots.txt, the page, its script, the call, and the report that the call has come
	for deadline := time.Now().Add(time.Minute); u.requests.Load() < untilReport && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	return copy(p, "\n"), nil
}

func TestNetcaptureHeadedRecordsUntilEnter(t *testing.T) {
	t.Setenv("DISPLAY", "unused")
	address, requests := kettleShop(t)
	report, stderr := runNetcapture(t, patientUser{requests}, 0, address, "--headed", "--browser", "testdata/windowless-chrome", "--json")
	if !strings.Contains(stderr, "press Enter") || gjson.Get(report, "calls.#(feeds==true).url").Str != address+"api?page=1" {
		t.Errorf("got %s%s", stderr, report)
	}
}

func TestNetcaptureHeadedNeedsAScreen(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	address, _ := kettleShop(t)
	if _, stderr := runNetcapture(t, strings.NewReader("\n"), 1, address, "--headed", "--browser", "false"); !strings.Contains(stderr, "needs a screen") {
		t.Errorf("got %s", stderr)
	}
}

func TestNetcaptureNamesWhatIsWrong(t *testing.T) {
	cut := filepath.Join(t.TempDir(), "cut.har")
	if err := os.WriteFile(cut, []byte(`{"log": {"entries": [`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		status int
		want   string
		args   []string
	}{
		{1, "cut.har: it is cut short", []string{cut}},
		{2, "neither a file nor an address", []string{"saved"}},
		{2, "--curl and --json", []string{cut, "--json", "--curl"}},
		{2, "--match", []string{cut, "--match", "("}},
		{2, "needs an address", []string{cut, "--headed"}},
		{2, "the file that is being read", []string{cut, "--har", cut}},
		{2, "cannot be written", []string{cut, "--write-profile", filepath.Join(cut, "..", "none", "p.yaml")}},
		{2, "one address or HAR file", nil},
	} {
		if stdout, stderr := runNetcapture(t, nil, c.status, c.args...); stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%q: got %s%s, want %q", c.args, stdout, stderr, c.want)
		}
	}
}
