package survey

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/netcapture"
)

func choose(t *testing.T, snapshot *Snapshot, wanted Wanted) Choice {
	t.Helper()
	choice, err := Choose(Propose(snapshot, wanted), wanted)
	if err != nil {
		t.Fatal(err)
	}
	return choice
}

func doubtsRival(c Choice) bool { return len(c.Doubts) == 1 && c.Doubts[0].Cause == doubt.Rival }

func TestEveryListIsProposedWithItsCountAndSample(t *testing.T) {
	snapshot := &Snapshot{Served: pageWith(t, products(0, 24)+events(6))}
	lists := Propose(snapshot, Wanted{})
	if len(lists) != 2 {
		t.Fatalf("got %v", lists)
	}
	for i, want := range []struct {
		count  int
		sample string
	}{{24, title(0)}, {6, "Tasting number 0"}} {
		if got := lists[i]; got.Number != i+1 || got.Count != want.count || !strings.Contains(got.Sample(), want.sample) || len(got.Clues) == 0 {
			t.Errorf("list %d is %v with the sample %s and the clues %v", i+1, got, got.Sample(), got.Clues)
		}
	}
	if second := choose(t, snapshot, Wanted{Number: 2}); second.Count != 6 || second.Doubts != nil {
		t.Errorf("--list 2 took %v, with the doubts %v", second.Candidate, second.Doubts)
	}
	if _, err := Choose(lists, Wanted{Number: 3}); cause.Of(err) != cause.NoList {
		t.Errorf("--list 3 gave %v", err)
	}
}

func TestRivalIsADoubtUntilTheUserSettlesIt(t *testing.T) {
	snapshot := &Snapshot{Served: pageWith(t, products(0, 12)+twins(50, 12))}
	if choice := choose(t, snapshot, Wanted{}); !doubtsRival(choice) || !strings.Contains(choice.Doubts[0].Text, "--list 2") {
		t.Errorf("two lists alike gave the doubts %v", choice.Doubts)
	}
	for _, wanted := range []Wanted{{Number: 1}, {Number: 2}, {Card: "div.offer"}} {
		if choice := choose(t, snapshot, wanted); choice.Doubts != nil {
			t.Errorf("%+v left the doubts %v", wanted, choice.Doubts)
		}
	}
	if alone := choose(t, &Snapshot{Served: pageWith(t, products(0, 12))}, Wanted{}); alone.Doubts != nil {
		t.Errorf("a lone list has the doubts %v", alone.Doubts)
	}
}

func TestTheListThatTheNextPageContinuesWins(t *testing.T) {
	snapshot := &Snapshot{Served: pageWith(t, twins(50, 14)+products(0, 12)), NextPage: pageWith(t, twins(50, 14)+products(12, 12))}
	if choice := choose(t, snapshot, Wanted{}); choice.Count != 12 || !choice.has(clueGrows) || choice.Doubts != nil {
		t.Errorf("took %v by %v, with the doubts %v", choice.Candidate, choice.Clues, choice.Doubts)
	}
}

func TestAListThatGrowsBeatsTheOneThatWasMoved(t *testing.T) {
	for name, atRest := range map[string]string{"there from the start": products(0, 6), "drawn late": ""} {
		snapshot := &Snapshot{
			AtRest: View{pageWith(t, twins(50, 8)+atRest)}, AfterMoves: View{pageWith(t, twins(50, 8)+products(0, 36))},
			Trace: traceOf(t, "div.offer", twins(50, 8)), Calls: []netcapture.Call{callFor("?page=1", 0, 36, nil)},
		}
		choice := choose(t, snapshot, Wanted{})
		if choice.Card != "article.product" || choice.Watched != nil || !choice.has(clueFed) {
			t.Errorf("%s: took %v by %v", name, choice.Candidate, choice.Clues)
		}
	}
}

func TestAStoredSiteKeepsItsList(t *testing.T) {
	snapshot := &Snapshot{Served: pageWith(t, products(0, 24)+events(6))}
	stored := choose(t, snapshot, Wanted{Number: 2}).Layout()
	stored.Card = "main table tr" // as an earlier version may have put it
	kept := choose(t, snapshot, Wanted{Stored: &stored, StayWithStored: true})
	if kept.Layout().Card != stored.Card || kept.Count != 6 || !doubtsRival(kept) {
		t.Errorf("took %v, with the doubts %v", kept.Candidate, kept.Doubts)
	}
	if anew := choose(t, snapshot, Wanted{Stored: &stored}); anew.Count != 24 {
		t.Errorf("a new discovery took %v", anew.Candidate)
	}
	if redesigned := choose(t, snapshot, Wanted{Stored: &cards.Layout{Card: "h1"}, StayWithStored: true}); redesigned.Count != 24 {
		t.Errorf("a selector that no longer finds a list took %v", redesigned.Candidate)
	}
}

func TestOnlyRecordsCountAsAListInAScript(t *testing.T) {
	script := func(data string) *Snapshot {
		return &Snapshot{Served: pageWith(t, `<script id="data" type="application/json">`+data+`</script>`)}
	}
	withRecords := script(string(callFor("", 0, 9, nil).Body))
	if choice := choose(t, withRecords, Wanted{}); choice.Card != "" || choice.Count != 9 || !doubtsRival(choice) {
		t.Errorf("took %v, with the doubts %v", choice.Candidate, choice.Doubts)
	}
	if lists := Propose(withRecords, Wanted{CardsOnly: true}); len(lists) > 0 {
		t.Errorf("cards were wanted, and the survey has %v", lists)
	}
	if lists := Propose(script(`{"sizes":[[300,250],[728,90],[320,50]],"slots":[{"id":"top_1"},{"id":"side_2"}]}`), Wanted{}); len(lists) > 0 {
		t.Errorf("the sizes of advertisements were taken for %v", lists)
	}
	if lists := Propose(script(`{"@graph":[{"@type":"WebSite","name":"Hat shop"},{"@type":"WebPage","name":"All hats"}]}`), Wanted{}); len(lists) > 0 {
		t.Errorf("the description of the page was taken for %v", lists)
	}
}

func TestOneAnswerHoldsAll(t *testing.T) {
	for name, c := range map[string]struct {
		call netcapture.Call
		want bool
	}{
		"as many as the total":         {callFor("", 0, 200, map[string]any{"total": 200}), true},
		"fewer than the total":         {callFor("", 0, 200, map[string]any{"total": 900}), false},
		"few enough to scroll through": {callFor("", 0, 493, nil), false},
		"too many, a round number":     {callFor("", 0, 7000, nil), true},
		"too many, but with a size":    {callFor("?n=7000", 0, 7000, nil), false},
		"it says that there is more":   {callFor("", 0, 7000, map[string]any{"hasMore": true}), false},
	} {
		snapshot := &Snapshot{Trace: traceOf(t, "article", products(0, 40)), Calls: []netcapture.Call{c.call}}
		if got := snapshot.Watched().OneAnswerHoldsAll(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestASavedSnapshotGivesTheSameSurvey(t *testing.T) {
	snapshot := &Snapshot{
		Address: address, Served: pageWith(t, `<p data-key="hush">Café</p>`),
		AtRest: View{pageWith(t, products(0, 12)+events(6))}, AfterMoves: View{pageWith(t, products(0, 36)+events(6))},
		Trace: traceOf(t, "article.product", products(0, 36)),
		Calls: []netcapture.Call{callFor("?page=1", 0, 12, nil), callFor("?page=2", 12, 12, nil), callFor("?page=3", 24, 12, nil)},
	}
	var saved bytes.Buffer
	if err := snapshot.Save(&saved, strings.NewReplacer("hush", "").Replace); err != nil || strings.Contains(saved.String(), "hush") {
		t.Fatalf("%v:\n%s", err, &saved)
	}
	loaded, err := Load(saved.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	same := func(a, b Candidate) bool {
		return a.Card == b.Card && a.Count == b.Count && slices.Equal(a.Clues, b.Clues)
	}
	if was, is := Propose(snapshot, Wanted{}), Propose(loaded, Wanted{}); len(was) != 2 || !slices.EqualFunc(was, is, same) {
		t.Errorf("the survey was %v, and is %v", was, is)
	}
	if got := loaded.Watched().Feed.Recipe.Describe(); got != "query.page counts pages" || !strings.Contains(loaded.Served.Text(), "Café") {
		t.Errorf("the feed is %q, and the page %s", got, loaded.Served.Text())
	}
	for _, text := range []string{"", "[]", "{}", `{"pagedrain_snapshot":2}`, `{"pagedrain_snapshot":1,"served":{}}`, `{"pagedrain_snapshot":1,"calls":3}`} {
		if _, err := Load([]byte(text)); err == nil {
			t.Errorf("%q was taken for a snapshot", text)
		}
	}
}

func TestRediscoveryKeepsTheStoredPartsOfRecords(t *testing.T) {
	var rows strings.Builder
	for i := range 8 {
		rows.WriteString(`<tr class=story><td>News<td><a href="/` + title(i) + `">` + title(i) + `</a><tr class=by><td><td>By the author of ` + title(i))
	}
	snapshot := &Snapshot{Served: pageWith(t, "<table>"+rows.String()+"</table>")}
	for _, selector := range []string{"tr.by", "tr"} {
		stored := cards.LearnVersion1(selector, snapshot.Served.cardsOf(selector))
		if layout := choose(t, snapshot, Wanted{Stored: &stored}).Layout(); layout.Card != selector || !slices.Equal(layout.Fields, stored.Fields) {
			t.Errorf("%+v became %+v", stored, layout)
		}
		if layout := choose(t, snapshot, Wanted{Stored: &stored, Number: 1}).Layout(); !layout.ReadsSiblings() {
			t.Errorf("after %s, --list 1 gives %+v", selector, layout)
		}
	}
}
