package preview

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestALooksSizeCountsTheAnswerAroundItsRecords(t *testing.T) {
	const padding = 100_000
	s := newShop(t, noChrome)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"items":[{"id":1,"name":"Sencha"},{"id":2,"name":"Assam"},{"id":3,"name":"Oolong"}],"terms":%q}`, strings.Repeat("x", padding))
	}))
	defer api.Close()
	if size := s.look(jobFor(profile.ForAddress(api.URL + "/teas"))).Size(); size < padding {
		t.Errorf("the size is %d", size)
	}
}
