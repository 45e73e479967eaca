package source

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A site is a loopback server with a session on it.
type site struct {
	url      string
	session  *visit.Session
	settings Settings
	mu       sync.Mutex
	asked    map[string]int // by path and query
}

// newSite serves a body for each path and query, and 404 for any other. The list's address is /list.
func newSite(t *testing.T, bodies map[string]string) *site {
	t.Helper()
	s := &site{settings: Settings{Rules: &transform.Rules{}}, asked: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked[r.RequestURI]++
		s.mu.Unlock()
		body, ok := bodies[r.RequestURI]
		if !ok {
			http.NotFound(w, r)
			return
		}
		if strings.HasPrefix(body, "{") {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = io.WriteString(w, body) // the test sees what is missing
	}))
	t.Cleanup(server.Close)
	s.url = server.URL

	db, err := database.OpenTemporary(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	pool := &chrome.Pool{}
	t.Cleanup(pool.Close)
	visitor, err := visit.NewVisitor(profile.Profile{}, visit.Options{}, pace.New(db), pool)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(visitor.Close)
	list, err := visitor.Visit(0, s.url+"/list")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(list.Close)
	s.session = list.NewSession()
	return s
}

func (s *site) timesAsked(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[path]
}

var titleKey = []jsonpath.Path{"$.title"}

// apiPlan reads /api?page=0 and the pages after it, of two records each.
func (s *site) apiPlan() Plan {
	return Plan{Mode: API, Scheme: record.Scheme{Form: record.JSON, Key: titleKey}, Recipe: &recipe.Recipe{
		Request:  message.Request{Method: "GET", URL: s.url + "/api?page=0"},
		Reading:  recipe.Reading{Records: "$.items"},
		Counters: []recipe.Counter{{At: "query.page", By: recipe.ByPage, Step: 1}},
		Size:     recipe.Size{Value: 2}, More: "$.more", Total: "$.total",
	}}
}

// chainPlan reads /list, and follows its next links.
func (s *site) chainPlan() Plan {
	return Plan{Mode: HTTP, Scheme: record.Scheme{Form: record.Card, Key: titleKey}, Recipe: &recipe.Recipe{
		Request: message.Request{URL: s.url + "/list"},
		Reading: recipe.Reading{Cards: &cards.Layout{Card: "li"}},
		Carried: []recipe.Carry{{At: leaf.URL, From: "href.a.next"}},
	}}
}

func keysOf(records []record.Record) string {
	var keys []string
	for _, r := range records {
		keys = append(keys, r.Key)
	}
	return strings.Join(keys, " ")
}

const (
	firstAnswer = `{"items": [{"title": "a"}, {"title": "b"}], "more": true, "total": 3}`
	lastAnswer  = `{"items": [{"title": "c"}], "more": false, "total": 3}`
)
