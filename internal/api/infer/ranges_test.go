package infer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

// askingFor returns the call for the records from one index up to another.
func askingFor(request string, from, to int) protocol {
	var records []string
	for n := from; n < to; n++ {
		records = append(records, fmt.Sprintf(`{"id":%s,"name":%q}`, id(n), title(n)))
	}
	request = strings.NewReplacer("FROM", fmt.Sprint(from), "FIRST", fmt.Sprint(from+1), "END", fmt.Sprint(to), "LAST", fmt.Sprint(to-1),
		"LENGTH", fmt.Sprint(to-from), "PAGE", fmt.Sprint(from/(to-from)+1), "CURSOR", fmt.Sprint("c", id(from), "x")).Replace(request)
	return protocol{request, fmt.Sprintf(`{"items":[%s],"next":"c%sx"}`, strings.Join(records, ","), id(to))}
}

func TestRangesOfAnyLength(t *testing.T) {
	var (
		longFirst   = [][2]int{{0, 9}, {9, 12}, {12, 15}}
		anyLengths  = [][2]int{{0, 4}, {4, 11}, {11, 14}, {14, 20}}
		overlapping = [][2]int{{0, 8}, {5, 12}, {10, 20}}
	)
	for _, c := range []struct {
		request string
		calls   [][2]int
		size    int
	}{
		{"/api?offset=FROM&limit=LENGTH", longFirst, 9},
		{"/api?offset=FROM&limit=LENGTH", overlapping, 10},
		{"/api?offset=FROM", anyLengths, 7},
		{"/api?start=FROM&end=END", longFirst, 9},
		{"/api?start=FROM&end=END", longFirst[:2], 9},
		{"/api?start=FIRST&end=END", anyLengths, 7},
		{"/api\nRange: items=FROM-LAST", overlapping, 10},
		{"/api\n" + `{"startRow":FROM,"endRow":END,"rows":LENGTH}`, anyLengths, 7},
		{"/api?page=PAGE&size=LENGTH", longFirst, 3},
		{"/api?after=CURSOR&first=LENGTH", longFirst, 9},
	} {
		evidence := protocol{byPage, items}.evidence(4)
		seen := c.calls[len(c.calls)-1][1]
		evidence.Cards = evidence.Cards[:seen]
		for _, call := range c.calls {
			evidence.Calls = append(evidence.Calls, askingFor(c.request, call[0], call[1]).call(0))
		}
		feed, at := best(t, evidence), recipe.Position{}
		if len(feed.Unexplained) > 0 || len(feed.Records()) != seen {
			t.Errorf("%s %v: %d records; unexplained: %s", c.request, c.calls, len(feed.Records()), feed.Unexplained)
		}
		for from := 0; from < 3*c.size; from += c.size {
			want := askingFor(c.request, from, from+c.size).call(0)
			if got, err := feed.Recipe.Ask(at, nil); err != nil || fmt.Sprint(got) != fmt.Sprint(infer.Request(want)) {
				t.Errorf("%s %v: asks for %v (%v), want %v", c.request, c.calls, got, err, infer.Request(want))
				break
			}
			batch, _ := feed.Recipe.Read(at, infer.Response(want))
			at = *batch.Next
		}
	}
}
