package source

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

func TestALinkThatEchoesThePagesQueryIsNoNewCard(t *testing.T) {
	const list = "https://shop.example/log?branch=main"
	cards := newDrawnCards()
	for element, step := range []struct {
		query, card string
		isNew       bool
	}{
		{"", `{"url":"/rev/a?branch=main","age":"today"}`, true},
		{"&rows=120", `{"url":"/rev/a?branch=main&rows=120","age":"12:18"}`, false},
		{"&rows=120", `{"url":"/rev/b?rows=120"}`, true},
		{"&rows=240", `{"url":"/rev/b?rows=240"}`, false},
		{"&rows=240", `{"url":"/rev/b?rows=2400"}`, true},
	} {
		state := newDrawing(int64(element), record.Raw{Card: step.card}, nil, "")
		cards.hold([]drawing{state.withoutEcho(echoRemover(list, list+step.query))}, nil)
		if got := cards.release().Cards; (len(got) == 1) != step.isNew {
			t.Errorf("%s gave %v", step.card, got)
		}
	}
}
