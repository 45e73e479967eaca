package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

// A daemon is pagedrain serve, on the user's folder profiles.
type daemon struct {
	*command
	url, token string
}

func (u *user) addSite(name, text string) {
	u.Helper()
	if err := os.MkdirAll(filepath.Join(u.folder, "profiles"), 0o700); err != nil {
		u.Fatal(err)
	}
	u.write("profiles/"+name+".yaml", text)
}

var serving = regexp.MustCompile(`"msg":"serving","address":"([^"]+)"`)

func (u *user) serve(flags ...string) *daemon { return u.startDaemon(flags...).await() }

func (u *user) startDaemon(flags ...string) *daemon {
	u.Helper()
	d := &daemon{command: u.start(append([]string{"serve", "--listen", "127.0.0.1:0", "--log-format", "json"}, flags...)...)}
	if at := slices.Index(flags, "--token"); at >= 0 {
		d.token = flags[at+1]
	}
	u.Cleanup(func() {
		if log := d.stderr.String(); u.Failed() || strings.Contains(log, "DATA RACE") {
			u.Errorf("the daemon said:\n%s", log[max(0, len(log)-6000):])
		}
	})
	return d
}

func (d *daemon) await() *daemon {
	d.Helper()
	eventually(d.TB, "the daemon listens", func() bool { return serving.MatchString(d.stderr.String()) })
	d.url = serving.FindStringSubmatch(d.stderr.String())[1]
	return d
}

func (d *daemon) stop() {
	d.Helper()
	_ = d.Process.Signal(syscall.SIGTERM)
	d.ends(0)
}

func (d *daemon) kill() {
	d.Helper()
	_ = d.Process.Kill()
	d.ends(-1)
}

type answer struct {
	gjson.Result
	text   string
	header http.Header
}

// ask sends a request such as "GET /healthz", with headers as "Name: value", and checks its status.
func (d *daemon) ask(status int, request string, headers ...string) answer {
	d.Helper()
	return d.submit(status, request, "", headers...)
}

// submit is ask with a body.
func (d *daemon) submit(status int, request, body string, headers ...string) answer {
	d.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(d.Context(), method, d.url+path, strings.NewReader(body))
	if err != nil {
		d.Fatal(err)
	}
	if d.token != "" {
		r.Header.Set("Authorization", "Bearer "+d.token)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Set(name, value); name == "Host" {
			r.Host = value
		}
	}
	r.Close = true
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		d.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		d.Fatalf("%s: got %d, want %d: %.500s (%v)", request, response.StatusCode, status, text, err)
	}
	d.fitsOpenAPI(r, response, text)
	return answer{gjson.ParseBytes(text), string(text), response.Header}
}

func (d *daemon) api(path string) answer { d.Helper(); return d.ask(200, "GET /api/v1"+path) }

func (d *daemon) request(site string) string {
	d.Helper()
	return d.ask(202, "POST /api/v1/sites/"+site+"/runs").Get("id").Raw
}

// until waits for a part of an answer, by its gjson path, to have a value.
func (d *daemon) until(path, part, want string) (last answer) {
	d.Helper()
	eventually(d.TB, fmt.Sprintf("%s of %s is %s", part, path, want), func() bool { last = d.api(path); return last.Get(part).String() == want })
	return last
}

func (d *daemon) done(id string) answer { d.Helper(); return d.until("/runs/"+id, "state", "done") }

func (d *daemon) runs(site string) answer { d.Helper(); return d.done(d.request(site)) }

func (d *daemon) has(a answer, part, want string) {
	d.Helper()
	if got := a.Get(part).String(); got != want {
		d.Errorf("%s is %s, want %s, in %.600s", part, got, want, a.text)
	}
}

// metric returns the value of a series, or -1.
func (d *daemon) metric(series string) float64 {
	d.Helper()
	for line := range strings.Lines(d.ask(200, "GET /metrics").text) {
		if text, is := strings.CutPrefix(strings.TrimSpace(line), series+" "); is {
			value, _ := strconv.ParseFloat(text, 64)
			return value
		}
	}
	return -1
}

// A webhook keeps what it is told, after it has refused so many times.
type webhook struct {
	url string

	mu       sync.Mutex
	refusals int
	heard    []string
}

func newWebhook(t testing.TB, refusals int) *webhook {
	hook := &webhook{refusals: refusals}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hook.mu.Lock()
		defer hook.mu.Unlock()
		if hook.refusals--; hook.refusals >= 0 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		hook.heard = append(hook.heard, body(r))
	}))
	t.Cleanup(server.Close)
	hook.url = server.URL + "/hooks/w3bhook-secret"
	return hook
}

// all returns what it has heard, as an array.
func (w *webhook) all() gjson.Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	return gjson.Parse("[" + strings.Join(w.heard, ",") + "]")
}
