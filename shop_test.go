package pagedrain_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
)

// The shop has this many pages of teas.
const pages, teasPerPage = 3, 5

// newShop serves a list with next links on loopback.
func newShop() *httptest.Server { return httptest.NewServer(http.HandlerFunc(serveTeas)) }

func serveTeas(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/teas" {
		http.NotFound(w, r)
		return
	}
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = max(page, 1)
	html := `<!doctype html><title>Teas</title><main><h1>Teas</h1><ul>`
	for n := (page-1)*teasPerPage + 1; n <= page*teasPerPage; n++ {
		html += fmt.Sprintf(`<li class="tea"><h2><a href="/tea/%d">Tea no. %[1]d</a></h2><span class="price">$%[1]d.50</span></li>`, n)
	}
	html += `</ul>`
	if page < pages {
		html += fmt.Sprintf(`<a rel="next" href="/teas?page=%d">Next</a>`, page+1)
	}
	_, _ = w.Write([]byte(html + `</main>`))
}

// failingAt answers one page of the shop with a status.
func failingAt(page string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == page {
			w.WriteHeader(status)
			return
		}
		serveTeas(w, r)
	}
}
