package source

import (
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/netcapture"
)

// buttonPage draws the API's batches, the next one each time that its button is pressed.
const buttonPage = `<html><body><ul></ul><button>Load more</button><script>
let page = 0
const button = document.querySelector('button')
button.onclick = async () => {
	const answer = await (await fetch('/api?page=' + page++)).json()
	for (const item of answer.items) document.querySelector('ul').insertAdjacentHTML('beforeend', '<li><h3>' + item.title + '</h3></li>')
	if (!answer.more) button.remove()
}
button.onclick()
</script></body></html>`

func TestLiveReportsEachAnswerAndRecordOncePerLoad(t *testing.T) {
	s := newSite(t, map[string]string{"/list": buttonPage, "/api?page=0": firstAnswer, "/api?page=1": lastAnswer})
	plan := s.apiPlan()
	plan.Mode, plan.Layout = Browser, cards.Layout{Card: "li"}
	live := NewLive(s.session, s.settings, plan)
	defer live.Close()
	want := []FeedAnswer{
		{Claim: recipe.More, Total: 3, Full: true, PagingKnown: true, TotalKnown: true},
		{Claim: recipe.NoMore, Total: 3, PagingKnown: true, TotalKnown: true},
	}
	for range 2 {
		if batch, err := live.Load(t.Context()); err != nil || batch.ShowsEmpty {
			t.Fatalf("got %+v, %v", batch, err)
		}
		var answers []FeedAnswer
		var records []record.Record
		for len(answers) < len(want) {
			move, err := live.Move(t.Context(), func(answer FeedAnswer) bool {
				answers = append(answers, answer)
				return answer.Claim == recipe.NoMore
			})
			if err != nil || move.Exhausted || move.NewRecords != len(move.Records) {
				t.Fatalf("got %+v, %v after %+v", move, err, answers)
			}
			records = append(records, move.Records...)
		}
		if keysOf(records) != "a b c" || !slices.Equal(answers, want) {
			t.Errorf("got the records %q and the answers %+v", keysOf(records), answers)
		}
	}
}

func TestTheAnswerToAnotherQueryCountsOnlyIfTheListShowsMoreCards(t *testing.T) {
	const teasers = `{"items":[{"id":"z","title":"z"}],"more":false,"total":1}`
	s := newSite(t, nil)
	plan := s.apiPlan()
	request, err := plan.Recipe.Ask(recipe.Position{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	batch := netcapture.Call{Method: "GET", URL: request.URL, Status: 200, Body: []byte(firstAnswer)}
	strip := netcapture.Call{Method: "GET", URL: request.URL + "&similar=yes", Status: 200, Body: []byte(teasers)}
	plan.Mode, plan.OtherQueries = Browser, []string{infer.QueryOf(infer.Request(strip))}
	for shown, want := range map[int]string{2: "a b", 3: "a b z"} {
		live := NewLive(s.session, s.settings, plan)
		live.known = map[record.Identity]bool{}
		sight := Sight{Calls: []netcapture.Call{batch, strip}, Cards: make([]record.Raw, shown)}
		ended := live.see(sight, func(answer FeedAnswer) bool { return answer.Claim == recipe.NoMore })
		live.takeBackIfShort()
		if got := keysOf(live.move.Records); got != want || ended {
			t.Errorf("with %d cards: got %q, want %q; ended: %v", shown, got, want, ended)
		}
	}
}

func TestLiveReadsCardsUntilNoMoveBringsMore(t *testing.T) {
	s := newSite(t, map[string]string{"/list": buttonPage, "/api?page=0": firstAnswer, "/api?page=1": lastAnswer})
	live := NewLive(s.session, s.settings, Plan{Mode: Browser, Layout: cards.Layout{Card: "li"}, Scheme: s.chainPlan().Scheme})
	defer live.Close()
	_, err := live.Load(t.Context())
	var records []record.Record
	var move Move
	for err == nil && !move.Exhausted {
		move, err = live.Move(t.Context(), nil)
		records = append(records, move.Records...)
	}
	if err != nil || keysOf(records) != "a b c" {
		t.Errorf("got %q, %v", keysOf(records), err)
	}
}
