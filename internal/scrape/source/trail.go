package source

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// A trail is the last things that a visit saw, for a person who wants to know why a run was not complete.
type trail struct {
	mu         sync.Mutex
	calls      []trace
	answer     *message.Response // the last that failed, else the last
	page       string
	screenshot []byte
}

type trace struct {
	Time    time.Time `json:"time"`
	Method  string    `json:"method"`
	URL     string    `json:"url"`
	Status  int       `json:"status"`
	Bytes   int       `json:"bytes"`
	Failure string    `json:"failure,omitempty"`

	request message.Request
}

const (
	keptCalls = 30
	keptBytes = 1 << 20
)

func (t *trail) add(request message.Request, response message.Response, failure error) {
	call := trace{Time: time.Now().UTC(), Method: cmp.Or(request.Method, http.MethodGet), Status: response.Status, Bytes: len(response.Body), request: request}
	if failure != nil {
		call.Failure = failure.Error()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = append(t.calls[max(0, len(t.calls)-keptCalls+1):], call)
	if len(response.Body) > 0 && (t.answer == nil || t.answer.Status < 400 || response.Status >= 400) {
		t.answer = &response
	}
}

// Evidence returns files that show what the visit last saw, by name, without secrets.
func (v *Visit) Evidence() map[string][]byte {
	t := &v.trail
	t.mu.Lock()
	defer t.mu.Unlock()
	var scrubber secret.Scrubber
	for _, value := range v.Session {
		scrubber.Learn(value)
	}
	for _, value := range slices.AppendSeq(login.Secrets(v.Login), maps.Values(v.Headers)) {
		scrubber.Learn(value)
	}
	for _, step := range v.Steps {
		scrubber.Learn(step.Value) // it may be a password
	}
	for _, call := range t.calls {
		scrubber.LearnFrom(call.request)
	}
	files := map[string][]byte{}
	add := func(name, text string) {
		if text != "" {
			files[name] = []byte(scrubber.Scrub(text[:min(len(text), keptBytes)]))
		}
	}
	for i, call := range t.calls {
		t.calls[i].URL = scrubber.Scrub(call.request.URL)
	}
	if len(t.calls) > 0 {
		files["calls.json"], _ = json.MarshalIndent(t.calls, "", "  ") // plain fields always encode
	}
	add("page.html", t.page)
	if t.answer != nil && t.page == "" && strings.Contains(t.answer.MediaType(), "html") {
		add("page.html", t.answer.Text())
	} else if t.answer != nil {
		add("answer.txt", t.answer.Text())
	}
	if t.screenshot != nil {
		files["screenshot.png"] = t.screenshot
	}
	return files
}
