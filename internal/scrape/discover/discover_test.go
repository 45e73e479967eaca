package discover

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

func nextLink(page int) string { return fmt.Sprintf(`<a rel="next" href="?page=%d">Next</a>`, page+1) }

func servedPages(extra string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page := max(number(r, "page"), 1)
		_, _ = io.WriteString(w, pageOf(extra+cardsOf(products((page-1)*pageSize, pageSize))+nextLink(page)))
	}
}

func TestServedPagesAreAskedForOnce(t *testing.T) {
	t.Parallel()
	offers := strings.NewReplacer("article", "div", `"product"`, `"offer"`, "section", "ol").Replace(cardsOf(products(400, pageSize+2)))
	s := newShop(t, servedPages(offers))
	inspection, err := s.finder("/list").Inspect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if plan := inspection.Plan; plan.Mode != source.HTTP || plan.Whole || plan.Card() != "article.product" || plan.Doubts != nil {
		t.Errorf("got %+v", plan)
	}
	if len(inspection.Survey) != 2 || inspection.Next != s.url+"/list?page=2" || len(inspection.WayOnWhy()) == 0 || len(inspection.ModeWhy) == 0 {
		t.Errorf("the lists are %v, and the next page is %s, by %v", inspection.Survey, inspection.Next, inspection.WayOnWhy())
	}
	if s.asked["/list"] != 1 || s.asked["/list?page=2"] != 1 || len(s.asked) != 2 {
		t.Errorf("asked for %v", s.asked)
	}
}

func TestALinkThatBringsTheSameRecordsIsNoWayOn(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, pageOf(cardsOf(products(0, pageSize))+nextLink(1)))
	})
	found, err := s.finder("/list").Discover(t.Context())
	if err != nil || !found.Plan.Whole || !found.Plan.Provisional {
		t.Errorf("got %+v, %v", found.Plan, err)
	}
}

func TestAPageWhoseScriptsMayBringMoreNeedsChrome(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, pageOf(cardsOf(products(0, pageSize))+`<script src="/more.js"></script>`))
	})
	f := s.finder("/list")
	if _, err := f.Discover(t.Context()); !errors.Is(err, chrome.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	f.Mode = source.HTTP
	if found, err := f.Discover(t.Context()); err != nil || !found.Plan.Whole {
		t.Errorf("with --mode http: %+v, %v", found.Plan, err)
	}
}

func byOffset(maxSize int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		sendJSON(w, products(number(r, "offset"), min(number(r, "limit"), maxSize)))
	}
}

func offsets(from int, suffix func(offset int) string) (paths []string) {
	for offset := from; len(paths) < enoughCalls; offset += pageSize {
		paths = append(paths, fmt.Sprintf("/api?offset=%d&limit=%d", offset, pageSize)+suffix(offset))
	}
	return paths
}

func plainly(int) string { return "" }

func planFor(t *testing.T, f *Finder, seen *look) source.Plan {
	t.Helper()
	if err := f.planFromCalls(t.Context(), seen); err != nil {
		t.Fatal(err)
	}
	return seen.Plan
}

func TestAReplayIsRewoundAndEnlarged(t *testing.T) {
	t.Parallel()
	s := newShop(t, byOffset(60))
	f := s.finder("/list")
	seen := s.scroll(f, products(0, pageSize), nil, offsets(pageSize, plainly)...)
	plan := planFor(t, f, seen)
	if plan.Mode != source.API || plan.Recipe.Counters[0].Start != 0 || plan.Recipe.Size.Value != 60 || plan.Head != nil || plan.Provisional {
		t.Fatalf("got %+v with %+v", plan, plan.Recipe)
	}
	first, err := f.firstBatch(t.Context(), seen.Session, plan)
	if err != nil || len(first.Records) != 60 || first.Records[0].Key != "5000" {
		t.Errorf("the first batch has %d records: %v", len(first.Records), err)
	}
}

func TestASignedCallStaysInTheBrowser(t *testing.T) {
	t.Parallel()
	sign := func(offset int) string { return fmt.Sprintf("&sig=%x", (offset+7)*2654435761%4294967291) }
	s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.RequestURI, sign(number(r, "offset"))) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		byOffset(pageSize)(w, r)
	})
	f := s.finder("/list")
	if plan := planFor(t, f, s.scroll(f, nil, nil, offsets(0, sign)...)); plan.Mode != source.Browser || !strings.Contains(plan.Why, "a replay for an earlier batch failed") {
		t.Errorf("got %+v", plan)
	}
}

func TestAReplayWithOtherRecordsIsNotBlamedOnTheToken(t *testing.T) {
	t.Parallel()
	const token = "Bearer Zk3pQ9vLx2Wm7Ra8"
	var replaying atomic.Bool
	s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != token:
			w.WriteHeader(http.StatusUnauthorized)
		case replaying.Load():
			sendJSON(w, products(0, pageSize))
		default:
			byOffset(pageSize)(w, r)
		}
	})
	f := s.finder("/list")
	seen := s.scroll(f, nil, http.Header{"Authorization": {token}}, offsets(0, plainly)...)
	replaying.Store(true)
	planFor(t, f, seen)
	if why := fmt.Sprint(seen.ModeWhy); !strings.Contains(why, "it brought other records") {
		t.Errorf("got the reasons %s", why)
	}
}

func TestTheLeastSessionIsKeptAndNotStored(t *testing.T) {
	t.Parallel()
	const token = "Bearer Zk3pQ9vLx2Wm7Ra8"
	s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		byOffset(pageSize)(w, r)
	})
	f := s.finder("/list")
	header := http.Header{"Authorization": {token}, "Cookie": {"visitor=h7Gq2LpX9mN4"}, "X-Trace-Token": {"b8Kd3Ws7Qp1Zt6Yv"}}
	seen := s.scroll(f, nil, header, offsets(0, plainly)...)
	plan := planFor(t, f, seen)
	if plan.Mode != source.API || !slices.Equal(plan.Recipe.Session, []string{"header.Authorization"}) || len(plan.Recipe.Headers) > 0 {
		t.Fatalf("got %+v with %+v", plan, plan.Recipe)
	}
	if got := seen.Session.Tokens["header.Authorization"]; got != token {
		t.Errorf("the session has %q", got)
	}
}

func TestAPlanServesOtherListsOnceTwoHaveShownHow(t *testing.T) {
	t.Parallel()
	const perShelf = 100
	s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
		sendJSON(w, products(number(r, "shelf")*perShelf+number(r, "offset"), pageSize))
	})
	var cache PlanCache
	for shelf := 1; shelf <= 2; shelf++ {
		f := s.finder(fmt.Sprintf("/shelf/%d", shelf))
		if _, found := cache.Reuse(t.Context(), f); found {
			t.Fatalf("shelf %d was read by a plan that nothing has shown to fit it", shelf)
		}
		seen := s.scroll(f, nil, nil, offsets(0, func(int) string { return fmt.Sprintf("&shelf=%d", shelf) })...)
		planFor(t, f, seen)
		seen.Plan.Address = f.Visit.Address
		cache.Add(t.Context(), f, seen.Result)
	}
	f := s.finder("/shelf/3")
	reused, found := cache.Reuse(t.Context(), f)
	if !found {
		t.Fatal("the third shelf got no plan")
	}
	first, err := f.firstBatch(t.Context(), reused.Session, reused.Plan)
	if want := fmt.Sprint(products(3*perShelf, 1)[0].ID); err != nil || first.Records[0].Key != want {
		t.Errorf("its first batch is %+v, want it to begin with %s: %v", first.Records, want, err)
	}
}

func TestAStoredPlanThatHasStoppedPagingIsNoticed(t *testing.T) {
	t.Parallel()
	s := newShop(t, byOffset(pageSize))
	f := s.finder("/list")
	plan := planFor(t, f, s.scroll(f, nil, nil, offsets(0, plainly)...))
	if _, err := f.Verify(t.Context(), plan); err != nil {
		t.Fatal(err)
	}
	plan.Recipe.URL = strings.Replace(plan.Recipe.URL, "offset=", "skip=", 1)
	plan.Recipe.Counters[0].At = "query.skip" // which the shop does not heed
	if _, err := f.Verify(t.Context(), plan); err == nil || !strings.Contains(err.Error(), "no longer leads past its first batch") {
		t.Errorf("got %v", err)
	}
}

func TestPagesThatAControlHasJumpedOverAreRead(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		numbersPerPage int
		step           int64
	}{"a jump": {1, 0}, "the site's own numbering": {5, 5}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
				sendJSON(w, products((number(r, "page")-1)/test.numbersPerPage*30, 30))
			})
			f := s.finder("/list")
			plan := planFor(t, f, s.scroll(f, nil, nil, "/api?page=1", "/api?page=6", "/api?page=11"))
			if plan.Mode != source.API || plan.Recipe.Counters[0].Step != test.step {
				t.Errorf("got %+v with %+v", plan, plan.Recipe)
			}
		})
	}
}

func TestATotalOfWholePagesMayBeAnEstimate(t *testing.T) {
	t.Parallel()
	for shown, want := range map[int]int{50: 0, 43: 43} {
		s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
			offset := (number(r, "page") - 1) * pageSize
			sendJSON(w, map[string]any{"last_page": 5, "data": products(offset, min(pageSize, 43-offset))})
		})
		f := s.finder("/list")
		seen := s.scroll(f, nil, nil, "/api?page=1", "/api?page=2", "/api?page=3")
		seen.Snapshot.Trace.Total = shown
		if plan := planFor(t, f, seen); plan.Mode != source.API || plan.PageTotal != want {
			t.Errorf("with %d on the page, got %+v", shown, plan)
		}
	}
}
