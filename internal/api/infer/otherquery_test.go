package infer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
)

var sortedHats = protocol{"/api?sort=name&skip=«offset»", items}

func TestAnotherQueryToTheListsEndpointIsSetAside(t *testing.T) {
	const stranger = `{"id":1,"name":"Woollen scarf"}`
	for name, records := range map[string]string{
		"records of its own":     stranger,
		"one is on a later card": fmt.Sprintf(`%s,{"id":%s,"name":%q}`, stranger, id(2*size), title(2*size)),
	} {
		strip := protocol{"/api?similar=yes&t=«noise»", `{"items":[` + records + `]}`}
		for _, at := range []int{0, len(distractions) + 1} { // before the first batch, and after it
			evidence := sortedHats.evidence(0)
			evidence.Calls = slices.Insert(evidence.Calls, at, strip.call(0))
			feed := best(t, evidence)
			if err := sortedHats.follow(feed.Recipe, 0); err != nil || len(feed.Unexplained) > 0 {
				t.Errorf("%s, at %d: %v; unexplained: %s", name, at, err, feed.Unexplained)
			}
			if want := []string{infer.QueryOf(infer.Request(strip.call(1)))}; !slices.Equal(feed.OtherQueries, want) {
				t.Errorf("%s, at %d: the other queries are %q, want %q", name, at, feed.OtherQueries, want)
			}
		}
	}
}

func TestABatchOfTheListIsNoOtherQuery(t *testing.T) {
	unusual := protocol{"/api?view=plain", items}
	for name, change := range map[string]func(*infer.Evidence){
		"the first has a request of its own": func(e *infer.Evidence) { e.Calls[len(distractions)] = unusual.call(0) },
		"it is fetched ahead":                func(e *infer.Evidence) { e.Calls = slices.Insert(e.Calls, 0, sortedHats.call(4)) },
		"it is not drawn yet":                func(e *infer.Evidence) { e.Calls = append(e.Calls, unusual.call(4)) },
	} {
		evidence := sortedHats.evidence(0)
		change(&evidence)
		if feed := best(t, evidence); len(feed.Calls) != 4 || len(feed.OtherQueries) > 0 {
			t.Errorf("%s: got %d calls, and the other queries %q", name, len(feed.Calls), feed.OtherQueries)
		}
	}
}
