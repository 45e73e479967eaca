package recipe_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func TestARecipeMovesToAnotherAddress(t *testing.T) {
	// Each list is its address and its call, with any body after a space. The third call is worked out from the others.
	for name, lists := range map[string][3][2]string{
		"a name in the path":            {{"/c/red-hats", "/api/red-hats/items"}, {"/c/caps", "/api/caps/items"}, {"/c/silk-ties", "/api/silk-ties/items"}},
		"a character that was not seen": {{"/c/hats", "/api?c=hats"}, {"/c/caps", "/api?c=caps"}, {"/c/silk-ties", ""}},
		"a number that others have too": {{"/c/1", "/api?v=1&cat=1"}, {"/c/2", "/api?v=1&cat=2"}, {"/c/40", "/api?v=1&cat=40"}},
		"a range in a text": {
			{"/s?price=0-50", `/api {"filter":"price:[0 TO 50]"}`}, {"/s?price=50-100", `/api {"filter":"price:[50 TO 100]"}`}, {"/s?price=25-37", `/api {"filter":"price:[25 TO 37]"}`},
		},
		"cents": {{"/s?max=5", `/api {"max":500}`}, {"/s?max=7", `/api {"max":700}`}, {"/s?max=7.25", `/api {"max":725}`}},
		"dates": {
			{"/s?a=2026-01-01&b=2026-01-09", "/api?a=2026-01-01T00:00:00Z&b=1767916800000"}, {"/s?a=2026-01-09&b=2026-01-17", "/api?a=2026-01-09T00:00:00Z&b=1768608000000"},
			{"/s?a=2025-12-31&b=2026-02-01", "/api?a=2025-12-31T00:00:00Z&b=1769904000000"},
		},
		"a route in the fragment":       {{"/#/c/hats", "/api?c=hats"}, {"/#/c/caps", "/api?c=caps"}, {"/#/c/ties", "/api?c=ties"}},
		"a value that has not differed": {{"/c/hats?size=m", "/api?c=hats&size=m"}, {"/c/caps?size=m", "/api?c=caps&size=m"}, {"/c/ties?size=l", ""}},
		"a value that is added":         {{"/c/hats", "/api?c=hats"}, {"/c/caps", "/api?c=caps"}, {"/c/ties?sale=1", ""}},
		"an id for a name":              {{"/c/hats", "/api?c=7"}, {"/c/caps", "/api?c=9"}, {"/c/ties", ""}},
	} {
		const origin = "https://shop.test"
		of := func(list [2]string) (string, recipe.Recipe) {
			path, body, _ := strings.Cut(list[1], " ")
			return origin + list[0], recipe.Recipe{Request: message.Request{URL: origin + path, Body: body}}
		}
		address, r := of(lists[0])
		otherAddress, other := of(lists[1])
		got := ""
		if moved, ok := r.Retarget(recipe.SlotsBetween(address, r, otherAddress, other), address, origin+lists[2][0]); ok {
			got = strings.TrimSpace(strings.TrimPrefix(moved.URL, origin) + " " + moved.Body)
		}
		if got != lists[2][1] {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
