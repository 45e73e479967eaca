package visit

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// A trail is the last things that a visit saw. It is the evidence for a person who asks why a run was not complete.
type trail struct {
	mu         sync.Mutex
	calls      []trailCall
	answer     *message.Response // the last one that failed, else the last one
	page       string
	screenshot []byte
	sessions   []*Session // whose tokens must not show in the evidence
	signatures []string   // the leaves that the page's wrapper writes, which must not show either
}

type trailCall struct {
	Time    time.Time `json:"time"`
	Method  string    `json:"method"`
	URL     string    `json:"url"`
	Status  int       `json:"status"`
	Bytes   int       `json:"bytes"`
	Failure string    `json:"failure,omitempty"`

	request message.Request
}

// Evidence is stored in the database, so it is kept small.
const (
	maxTrailCalls    = 30
	maxEvidenceBytes = 1 << 20 // in each file
)

func (t *trail) add(request message.Request, response message.Response, failure error) {
	call := trailCall{Time: time.Now().UTC(), Method: cmp.Or(request.Method, http.MethodGet), Status: response.Status, Bytes: len(response.Body), request: request}
	if failure != nil {
		call.Failure = failure.Error()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls = append(t.calls[max(0, len(t.calls)-maxTrailCalls+1):], call)
	hidesFailure := t.answer != nil && t.answer.Status >= http.StatusBadRequest && response.Status < http.StatusBadRequest
	if len(response.Body) > 0 && !hidesFailure {
		t.answer = &response
	}
}

func (t *trail) addSession(s *Session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sessions = append(t.sessions, s)
}

func (t *trail) setSignatures(addresses []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.signatures = addresses
}

// KeepEvidence adds a screenshot and the HTML of the tab to the visit's evidence, as far as they can be had.
func (t *Tab) KeepEvidence(ctx context.Context) {
	if t.crashed || ctx.Err() != nil {
		return
	}
	screenshot, _ := t.chrome.Screenshot(ctx)
	frames, _ := t.chrome.Pages(ctx)
	trail := t.visit.trail
	trail.mu.Lock()
	defer trail.mu.Unlock()
	trail.screenshot = screenshot
	if len(frames) > 0 {
		withList := slices.IndexFunc(frames, func(frame browser.Page) bool { return frame.URL == t.frame })
		trail.page = frames[max(withList, 0)].HTML
	}
}

// Scrubber returns a scrubber for every secret that the visit knows: its login, headers, steps and tokens.
func (v *Visit) Scrubber() *secret.Scrubber {
	scrubber := &secret.Scrubber{}
	for _, value := range slices.AppendSeq(login.Secrets(v.Login), maps.Values(v.Headers)) {
		scrubber.Learn(value)
	}
	for _, step := range v.Steps {
		scrubber.LearnWhole(step.Value) // it may be a password
	}
	v.trail.mu.Lock()
	defer v.trail.mu.Unlock()
	for _, session := range v.trail.sessions {
		for _, token := range session.Tokens {
			scrubber.Learn(token)
		}
	}
	for _, call := range v.trail.calls {
		scrubber.LearnFrom(call.request)
	}
	return scrubber
}

// Evidence returns files that show what the visit last saw, by name and without secrets.
func (v *Visit) Evidence() map[string][]byte {
	scrubber, t := v.Scrubber(), v.trail
	t.mu.Lock()
	defer t.mu.Unlock()
	files := map[string][]byte{}
	add := func(name, text string) {
		if text != "" {
			files[name] = []byte(scrubber.Scrub(text[:min(len(text), maxEvidenceBytes)]))
		}
	}
	for i, call := range t.calls {
		t.calls[i].URL = scrubber.Scrub(leaf.Without(call.request, t.signatures).URL)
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
