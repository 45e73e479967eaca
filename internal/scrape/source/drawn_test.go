package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// shown makes the state of an element from its title and its other texts. A second text that begins with "/" is its link.
func shown(element int64, texts ...string) drawing {
	fields, places := fmt.Sprintf(`{"title":%q,"rest":%q`, texts[0], strings.Join(texts[1:], " ")), map[string]string{}
	if len(texts) > 1 && strings.HasPrefix(texts[1], "/") {
		fields += fmt.Sprintf(`,"url":%q`, texts[1])
	}
	for i, text := range texts {
		places[fmt.Sprint(i)] = text
	}
	return newDrawing(element, record.Raw{Card: fields + "}", HTML: strings.Join(texts, " ")}, places, "")
}

func TestOnlyACardsLastStateCounts(t *testing.T) {
	type moment struct {
		state drawing
		gone  []int64
		held  bool // it is not released before the next moment
	}
	for name, test := range map[string]struct {
		moments []moment
		want    string
	}{
		"filled in":           {[]moment{{state: shown(1, "hat"), held: true}, {state: shown(1, "hat", "£1")}}, "new hat £1;"},
		"replaced when done":  {[]moment{{state: shown(1, "hat"), held: true}, {state: shown(2, "hat", "£1"), gone: []int64{1}}}, "new hat £1;"},
		"a sparse neighbour":  {[]moment{{state: shown(1, "hat"), held: true}, {state: shown(2, "hat", "£1")}}, "new hat;new hat £1;"},
		"reused while held":   {[]moment{{state: shown(1, "hat", "£1"), held: true}, {state: shown(1, "cap", "£1")}}, "new hat £1;new cap £1;"},
		"filled in later":     {[]moment{{state: shown(1, "hat")}, {state: shown(1, "hat", "£1")}}, "new hat;0 is hat £1;"},
		"half drawn again":    {[]moment{{state: shown(1, "hat", "/hat", "£1")}, {state: shown(1, "hat", "/hat")}}, "new hat /hat £1;"},
		"scrolled back to":    {[]moment{{state: shown(1, "hat", "£1")}, {state: shown(1, "cap", "£2")}, {state: shown(2, "hat", "£1")}}, "new hat £1;new cap £2;"},
		"reused, then edited": {[]moment{{state: shown(1, "hat", "£1")}, {state: shown(1, "cap", "£2")}, {state: shown(1, "cap", "£3")}}, "new hat £1;new cap £2;1 is cap £3;"},
	} {
		cards, got := newDrawnCards(), ""
		for _, m := range test.moments {
			if cards.hold([]drawing{m.state}, m.gone); m.held {
				continue
			}
			sight := cards.release()
			for _, card := range sight.Cards {
				got += "new " + card.HTML + ";"
			}
			for _, change := range sight.Changed {
				got += fmt.Sprintf("%d is %s;", change.Number, change.Card.HTML)
			}
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestATurnedPageBringsNewCardsUnderOldNames(t *testing.T) {
	first := []drawing{shown(1, "Ann", "/ann", "May"), shown(2, "Bo", "/bo", "May"), shown(3, "Cy", "/cy", "May"), shown(4, "Di", "/di", "May")}
	for name, test := range map[string]struct {
		before, after []drawing
		gone          []int64
		wantNew       int
	}{
		"a short last page": {
			[]drawing{shown(1, "Rent", "May"), shown(2, "Gas", "May"), shown(3, "Tax", "May")}, []drawing{shown(1, "Rent", "June")}, []int64{2, 3}, 1,
		},
		"a link that stays in its row": {
			first, []drawing{shown(1, "Ann", "/ann", "June"), shown(2, "Ed", "/ed", "June"), shown(3, "Bo", "/bo", "June"), shown(4, "Cy", "/cy", "June")}, nil, 4,
		},
		"live values": {first, []drawing{shown(1, "Ann", "/ann", "June"), shown(2, "Bo", "/bo", "June"), shown(3, "Cy", "/cy", "June")}, nil, 0},
	} {
		cards := newDrawnCards()
		cards.hold(test.before, nil)
		cards.release()
		cards.hold(test.after, test.gone)
		if sight := cards.release(); len(sight.Cards) != test.wantNew || len(sight.Changed) != len(test.after)-test.wantNew {
			t.Errorf("%s: got %d new cards and %d changed ones", name, len(sight.Cards), len(sight.Changed))
		}
	}
}
