package discover

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

func TestTheEffectDecidesBetweenLinksThatTie(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		paged []string // the parameters that move the list
		from  recipe.Source
		claim recipe.Claim
	}{
		"one leads on": {[]string{"kettles_page"}, "series.list?kettles_page", recipe.Linked},
		"none does":    {nil, recipe.HTMLNext, recipe.NoMore},
		"both do":      {[]string{"news_page", "kettles_page"}, recipe.HTMLNext, recipe.More},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
				page := 1
				for _, parameter := range test.paged {
					page = max(page, number(r, parameter))
				}
				links := fmt.Sprintf(`<a href="?news_page=2">More</a> <a href="?kettles_page=%d">More</a>`, page+1)
				_, _ = io.WriteString(w, pageOf(cardsOf(products((page-1)*pageSize, pageSize))+links))
			})
			f := s.finder("/list")
			found, err := f.Discover(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			first, err := f.firstBatch(t.Context(), found.Session, found.Plan)
			if from := found.Plan.Recipe.Carried[0].From; err != nil || from != test.from || first.Claim != test.claim {
				t.Errorf("follows %s, with the claim %d and %v", from, first.Claim, err)
			}
		})
	}
}

func TestOnlyANewTieOnTheLastPageClaimsMore(t *testing.T) {
	t.Parallel()
	const tie = `<a href="?news_page=2">More</a> <a href="?jobs_page=2">More</a>`
	for onFirstPage, want := range map[string]recipe.Claim{"": recipe.More, tie: recipe.NoMore} {
		s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
			if number(r, "page") == 2 {
				_, _ = io.WriteString(w, pageOf(cardsOf(products(pageSize, pageSize))+tie))
			} else {
				_, _ = io.WriteString(w, pageOf(cardsOf(products(0, pageSize))+nextLink(1)+onFirstPage))
			}
		})
		f := s.finder("/list")
		found, err := f.Discover(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		replay := f.probe(found.Session, found.Plan)
		batch, err := replay.Next(t.Context(), source.Start)
		if err == nil {
			batch, err = replay.Next(t.Context(), batch.Next)
		}
		replay.Close()
		if err != nil || batch.Claim != want {
			t.Errorf("with %q on the first page: the claim is %d, and the error %v", onFirstPage, batch.Claim, err)
		}
	}
}

func TestATiedLinkThatIsDownIsNoEnd(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("after") != "" {
			http.Error(w, "down", http.StatusInternalServerError)
			return
		}
		_, _ = io.WriteString(w, pageOf(cardsOf(products(0, pageSize))+`<a href="?before=0">More</a> <a href="?after=10">More</a>`))
	})
	found, err := s.finder("/list").Discover(t.Context())
	if err != nil || found.Plan.Whole || found.Plan.Recipe.Carried[0].From != "series.list?after" {
		t.Errorf("the plan is %+v, and the error %v", found.Plan, err)
	}
}

func TestALinkThatOnlySaysNextIsTried(t *testing.T) {
	t.Parallel()
	for secondTitle, wantWhole := range map[string]bool{"Kettles": false, "Kettles, page 2 of 3": false, "Kettles that whistle": true, "Pots": true} {
		s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
			title, body := "Kettles", cardsOf(products(0, pageSize))+`[<a href="/beta.html">Next Page</a>]`
			if r.URL.Path == "/beta.html" {
				title, body = secondTitle, cardsOf(products(pageSize, pageSize))
			}
			_, _ = io.WriteString(w, "<title>"+title+"</title><main>"+body+"</main>")
		})
		found, err := s.finder("/alpha.html").Discover(t.Context())
		if err != nil || found.Plan.Whole != wantWhole || s.asked["/beta.html"] != 1 {
			t.Errorf("before %q, the plan is %+v, the error %v, and the requests %v", secondTitle, found.Plan, err, s.asked)
		}
	}
}

func TestAChainGoesOnWhereItsAddressesStopLookingLikePages(t *testing.T) {
	t.Parallel()
	for name, pages := range map[string]map[string]string{
		"by words":   {"/log": `<a href="/log/c9">Next</a>`, "/log/c9": `<a href="/log/f4">Next</a>`, "/log/f4": ""},
		"by numbers": {"/log": `<p>1 <a href="/c9">2</a> <a href="/f4">3</a></p>`, "/c9": `<p><a href="/log">1</a> 2 <a href="/f4">3</a></p>`, "/f4": ""},
	} {
		s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
			offset := map[string]int{"c9": pageSize, "f4": 2 * pageSize}[path.Base(r.URL.Path)]
			_, _ = io.WriteString(w, pageOf(cardsOf(products(offset, pageSize))+pages[r.URL.Path]))
		})
		f := s.finder("/log")
		found, err := f.Discover(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		replay, count := f.probe(found.Session, found.Plan), 0
		for batch := (source.Batch{Next: source.Start}); err == nil && batch.Next != source.Nowhere; count += len(batch.Records) {
			batch, err = replay.Next(t.Context(), batch.Next)
		}
		replay.Close()
		if count != 3*pageSize || err != nil || slices.Max(slices.Collect(maps.Values(s.asked))) != 1 {
			t.Errorf("%s: %d records came, with the error %v and the requests %v", name, count, err, s.asked)
		}
	}
}
