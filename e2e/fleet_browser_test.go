//go:build fleet

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A run in Chrome with detail pages and files loses a worker in each of its three stages.
func TestFleetReadsInChromeWithDetailsAndFilesThoughWorkersAreKilled(t *testing.T) {
	t.Parallel()
	all := products(0, stock)
	f, s := newFleet(t), withPages(scripted(t, "onScroll(signed)"), servedAbout+`<img src="/img/ID">`)
	s.HandleFunc("/img/{name}", func(w http.ResponseWriter, r *http.Request) { write(w, "image/png", picture(r.PathValue("name"))) })
	f.addSite("shop", s.typedProfile("files: out", "detail: {follow: link, fields: {about: '#about', photo: {css: img, type: file}}}"))
	lastPage, lastFile := "/product/"+idOf(all[40]), "/img/"+idOf(all[40])
	d := f.killWorkersAt(s, []string{"/signed?page=4", lastPage, lastFile})

	d.has(d.done("1"), "[verdict,mode,loaded,new,details,files.missing]", `["complete","browser",67,67,{"read":67,"missing":0},0]`)
	rows := d.api("/sites/shop/records")
	for _, p := range all {
		row := rows.Get(fmt.Sprintf(`#(title==%q)`, p.Title))
		if row.Get("about").Str != about(p) || f.read(row.Get("photo").Str) != picture(idOf(p)) {
			t.Errorf("%s has the row %s", p.Title, row)
		}
	}
	if files := f.inFolder("out/*/*"); len(files) != stock {
		t.Errorf("the folder has %d files: %q", len(files), files)
	}
	asked := s.asked("/")
	for _, first := range []string{"/product/" + idOf(all[0]), "/img/" + idOf(all[0])} {
		if times := len(slices.DeleteFunc(slices.Clone(asked), func(address string) bool { return address != first })); times != 1 {
			t.Errorf("%s was asked for %d times", first, times)
		}
	}
	d.has(d.runs("shop"), "[verdict,loaded,new,changed,gone,files.downloaded]", `["complete",67,0,0,0,0]`)
}

func TestFleetFindsDetailsByItselfThoughAWorkerIsKilled(t *testing.T) {
	t.Parallel()
	all := products(0, stock)
	f, s := newFleet(t), withFullPages(serverRendered(t), labelledAbout)
	f.addSite("shop", "url: "+s.list+"\nmode: http\ndetail: auto")
	d := f.killWorkersAt(s, []string{"/product/" + idOf(all[40])})

	d.has(d.done("1"), "[verdict,loaded,details]", `["complete",67,{"read":67,"missing":0}]`)
	rows := d.api("/sites/shop/records")
	for _, p := range all {
		d.has(rows, fmt.Sprintf(`#(title==%q).description`, p.Title), fullAbout(p))
	}
	d.has(d.runs("shop"), "[verdict,loaded,new,changed,gone]", `["complete",67,0,0,0]`)
}

// killWorkersAt runs the site "shop". When a worker first asks for an address that starts with the next of the stops,
// it is killed and replaced. killWorkersAt returns the last worker.
func (f *fleet) killWorkersAt(s *shop, stops []string) *daemon {
	f.Helper()
	var mu sync.Mutex
	reached := 0
	s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
		mu.Lock()
		isStop := reached < len(stops) && strings.HasPrefix(r.URL.RequestURI(), stops[reached])
		if isStop {
			reached++
		}
		mu.Unlock()
		if isStop {
			<-r.Context().Done()
		}
		return isStop
	})
	d := f.workers(1)[0]
	d.request("shop")
	for i, stop := range stops {
		eventually(f.TB, "a worker asks for "+stop, func() bool { mu.Lock(); defer mu.Unlock(); return reached > i })
		d.kill()
		d = f.workers(1)[0]
	}
	return d
}
