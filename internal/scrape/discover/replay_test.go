package discover

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func TestAStoredPlanThatMixesTwoQueriesIsGivenUp(t *testing.T) {
	t.Parallel()
	s := newShop(t, func(w http.ResponseWriter, r *http.Request) {
		var call struct{ Requests []struct{ Page int } }
		_ = json.NewDecoder(r.Body).Decode(&call)
		list := map[string]any{"hits": products(call.Requests[0].Page*pageSize, pageSize)}
		bestsellers := map[string]any{"hits": products(stock-2, 2)}
		sendJSON(w, map[string]any{"results": []any{list, bestsellers}})
	})
	request := message.Request{Method: http.MethodPost, URL: s.url + "/queries", Body: `{"requests":[{"page":0},{"page":0}]}`}
	for records, wantsNewPlan := range map[jsonpath.Path]bool{"$.results[*].hits": true, "$.results[0].hits": false} {
		r := recipe.Recipe{
			Request: request, Reading: recipe.Reading{Records: records},
			Counters: []recipe.Counter{{At: "body.requests.0.page", By: recipe.ByPage}},
		}
		plan := source.Plan{Mode: source.API, Recipe: &r, Scheme: record.Scheme{Form: record.JSON, Key: []jsonpath.Path{"$.id"}}}
		_, err := s.finder("/list").Verify(t.Context(), plan)
		if (err != nil) != wantsNewPlan || wantsNewPlan && cause.Of(err) != cause.Shape {
			t.Errorf("%s: got %v", records, err)
		}
	}
}
