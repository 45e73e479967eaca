package source

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

func (s *site) replay(t *testing.T, plan Plan, concurrency int) *Replay {
	r := NewReplay(s.session, s.settings, plan, concurrency)
	t.Cleanup(r.Close)
	return r
}

func mustNext(t *testing.T, r *Replay, at Position) Batch {
	t.Helper()
	batch, err := r.Next(t.Context(), at)
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

func TestReplayAsksForEachBatchOnce(t *testing.T) {
	for _, concurrency := range []int{1, 3} {
		s := newSite(t, map[string]string{"/api?page=0": firstAnswer, "/api?page=1": lastAnswer})
		plan := s.apiPlan()
		plan.Head = []record.Raw{{JSON: `{"title": "head"}`}}
		r := s.replay(t, plan, concurrency)
		first := mustNext(t, r, Start)
		if keysOf(first.Records) != "head a b" || first.Claim != recipe.More || first.Extent.Records != 3 || r.Skip(Start) != first.Next {
			t.Errorf("the first batch is %+v", first)
		}
		if last := mustNext(t, r, first.Next); keysOf(last.Records) != "c" || last.Claim != recipe.NoMore {
			t.Errorf("the last batch is %+v", last)
		}
		if n := s.timesAsked("/api?page=1"); n != 1 {
			t.Errorf("with %d requests at once, the last batch was asked for %d times", concurrency, n)
		}
	}
}

func TestLookaheadDropsAWrongGuess(t *testing.T) {
	s := newSite(t, map[string]string{"/api?page=0": firstAnswer, "/api?page=1": lastAnswer})
	r := s.replay(t, s.apiPlan(), 3)
	mustNext(t, r, Start)
	if again := mustNext(t, r, Start); keysOf(again.Records) != "a b" {
		t.Errorf("asked for the first batch again, and got %q", keysOf(again.Records))
	}
}

func TestOnlyAPromisedBatchOfALongListIsAskedForEarly(t *testing.T) {
	for name, c := range map[string]struct {
		page       int
		answer     string
		readsToEnd bool
		wantsEarly bool
	}{
		"a long list":      {minBatchesToSendEarly, firstAnswer, true, true},
		"a short list":     {1, firstAnswer, true, false},
		"a limit":          {minBatchesToSendEarly, firstAnswer, false, false},
		"the last batch":   {minBatchesToSendEarly, lastAnswer, true, false},
		"no promise":       {minBatchesToSendEarly, `{"items": [{"title": "a"}, {"title": "b"}]}`, true, false},
		"an empty promise": {minBatchesToSendEarly, `{"items": [], "more": true}`, true, false},
	} {
		nextPage := "/api?page=" + strconv.Itoa(c.page+1)
		s := newSite(t, map[string]string{"/api?page=" + strconv.Itoa(c.page): c.answer, nextPage: lastAnswer})
		r := s.replay(t, s.apiPlan(), 1)
		r.ReadsToEnd = c.readsToEnd
		batch := mustNext(t, r, encode(recipe.Position{Batch: c.page}))
		if isEarly := len(r.ahead.pending) > 0; isEarly != c.wantsEarly {
			t.Errorf("%s: a request was sent early: %t", name, isEarly)
		}
		if next := mustNext(t, r, batch.Next); keysOf(next.Records) != "c" || s.timesAsked(nextPage) != 1 {
			t.Errorf("%s: the next batch has %q, and was asked for %d times", name, keysOf(next.Records), s.timesAsked(nextPage))
		}
	}
}

func TestAKeptAnswerIsUsedOnce(t *testing.T) {
	s := newSite(t, map[string]string{"/api?page=0": firstAnswer})
	r := s.replay(t, s.apiPlan(), 1)
	mustNext(t, r, Start)
	r.KeepAnswer()
	for want := 1; want <= 2; want++ {
		mustNext(t, s.replay(t, s.apiPlan(), 1), Start)
		if got := s.timesAsked("/api?page=0"); got != want {
			t.Errorf("the site was asked %d times, want %d", got, want)
		}
	}
}

func TestReplayReportsRecordsWithoutTheirKey(t *testing.T) {
	s := newSite(t, map[string]string{"/api?page=0": `{"items": [{"notice": "try later"}]}`})
	if answer := mustNext(t, s.replay(t, s.apiPlan(), 1), Start).Answer; cause.Of(answer.Keyless) != cause.Shape || answer.LacksProfileKey {
		t.Errorf("got %+v", answer)
	}
}

func TestReplayReportsHowAPageEnds(t *testing.T) {
	const list = "<html><body><ul><li><h3>a</h3></li></ul>"
	for name, c := range map[string]struct {
		body      string
		linksOnly bool
		want      Answer
	}{
		"closed":               {list + "</body></html>", false, Answer{Closed: true}},
		"unclosed":             {list, false, Answer{Unclosed: true}},
		"a fragment":           {"<ul><li><h3>a</h3></li></ul>", false, Answer{}},
		"a button":             {list + "<button>Load more</button></body>", false, Answer{Closed: true, PageHasButton: true}},
		"an overlooked button": {list + "<button>Load more</button></body>", true, Answer{Closed: true}},
	} {
		s := newSite(t, map[string]string{"/list": c.body})
		r := s.replay(t, s.chainPlan(), 1)
		r.LinksOnly, c.want.URL = c.linksOnly, s.url+"/list"
		if got := mustNext(t, r, Start); !reflect.DeepEqual(got.Answer, c.want) || got.Claim != recipe.NoMore {
			t.Errorf("%s: got %+v with the claim %d, want %+v", name, got.Answer, got.Claim, c.want)
		}
	}
}

func TestReplayTellsAnEmptyListFromAnErrorPage(t *testing.T) {
	for body, empty := range map[string]bool{
		"<h1>Shop</h1><ul></ul>":                                  true,
		"<h1>Shop</h1><p>No results found</p>":                    true,
		"<h1>Shop</h1><ul></ul><p>Database is unreachable</p>":    false,
		`<h1>Shop</h1><ul></ul><script src="/cards.js"></script>`: false,
	} {
		s := newSite(t, map[string]string{"/list": "<html><body>" + body + "</body></html>"})
		plan := s.chainPlan()
		plan.Frame = Frame{Holder: "ul", Words: []string{"shop"}}
		if batch, err := s.replay(t, plan, 1).Next(t.Context(), Start); batch.ShowsEmpty != empty || (err == nil) != empty {
			t.Errorf("%s: got ShowsEmpty %t and %v", body, batch.ShowsEmpty, err)
		}
	}
}

func TestPatienceDependsOnTheCause(t *testing.T) {
	for kind, want := range map[cause.Cause]int{cause.Server: 3, cause.Network: 3, cause.NotFound: 2, cause.RateLimit: 9, cause.Robots: 1} {
		var patience Patience
		tries := 1
		for patience.Again(t.Context(), kind.Errorf("it failed")) {
			tries++
		}
		if tries != want {
			t.Errorf("%s is tried %d times, want %d", kind, tries, want)
		}
	}
}

func TestReplayReportsTheButtonInACallsHTML(t *testing.T) {
	const list = "<ul><li><h3>a</h3></li></ul>"
	for body, want := range map[string]bool{list: false, list + "<button>Load more</button>": true} {
		s := newSite(t, map[string]string{"/api?page=0": body})
		plan := s.apiPlan()
		plan.Scheme, plan.Recipe.Reading = s.chainPlan().Scheme, s.chainPlan().Recipe.Reading
		if got := mustNext(t, s.replay(t, plan, 1), Start).Answer; got.FragmentHasButton != want || got.PageHasButton {
			t.Errorf("%s: got %+v", body, got)
		}
	}
}
