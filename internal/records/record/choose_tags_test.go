package record_test

import (
	"fmt"
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// bike returns the fields of a card whose link ends in a query. A card with a query has a badge too.
func bike(id int, query, price string) string {
	badge := ""
	if query != "" {
		badge = `,"badge":"Featured"`
	}
	return fmt.Sprintf(`{"title":"Touring bike, frame %c","url":"https://bikes.test/%d%s","price":%q%s}`, 'A'+id, id, query, price, badge)
}

// bikes returns some cards, followed by ten plain ones from a number on.
func bikes(from int, cards ...string) []string {
	for id := from; id < from+10; id++ {
		cards = append(cards, bike(id, "", "$90"))
	}
	return cards
}

func TestATagOnAFewLinksIsNoPartOfTheKey(t *testing.T) {
	const tag = "?via=Top"
	for name, c := range map[string]struct {
		first, second []string
		isOneRecord   bool
	}{
		"on two links":                {bikes(0, bike(21, tag, "$90"), bike(22, tag, "$90")), nil, true},
		"on one link of each page":    {bikes(0, bike(21, tag, "$90")), bikes(10, bike(22, tag, "$90")), true},
		"beside the same record":      {bikes(0, bike(1, tag, "$90"), bike(22, tag, "$90")), nil, true},
		"beside another offer":        {bikes(0, bike(1, tag, "$45"), bike(22, tag, "$90")), nil, false},
		"on one link only":            {bikes(0, bike(21, tag, "$90")), bikes(10), false},
		"with a value for each offer": {bikes(0, bike(21, tag, "$90"), bike(22, "?via=Ann", "$90")), nil, false},
	} {
		scheme := record.Chooser{Evidence: record.CompareBatches(c.first, c.second)}.Choose(c.first, record.Card, nil, false)
		got, _ := scheme.Identify([]string{bike(25, "", "$90"), bike(25, tag, "$90"), bike(25, "?via=Bo", "$90")}, record.Card)
		plain, tagged, other := got[0], got[1], got[2]
		isOneRecord := plain.Identity() == tagged.Identity() && plain.SteadyHash == tagged.SteadyHash
		if isOneRecord != c.isOneRecord || other.Key == plain.Key {
			t.Errorf("%s: the keys are %s, %s and %s", name, plain.Key, tagged.Key, other.Key)
		}
	}
}
