package discover

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
)

func TestAVagueColumnTakesTheAPIsKey(t *testing.T) {
	t.Parallel()
	found := foundCards{
		layout:   cards.Layout{Fields: []cards.Field{{Name: "title", Place: "h3"}, {Name: "text", Place: "i"}, {Name: "text_2", Place: "b"}}},
		cards:    []record.Raw{{Card: `{"title":"Sencha","text":"Uji","text_2":"Tea"}`}},
		bindings: []bind.Binding{{Field: "title", Path: "$.name"}, {Field: "text", Path: "$.shipsFrom"}, {Field: "text_2", Path: "$.title"}},
	}
	for name, c := range map[string]struct {
		wanted survey.Wanted
		want   string
	}{
		"a new site":                 {survey.Wanted{}, "ships_from"},
		"a stored site":              {survey.Wanted{Stored: &found.layout}, "text"},
		"a name that a profile uses": {survey.Wanted{Names: []string{"text"}}, "text"},
	} {
		f := Finder{Wanted: c.wanted, Settings: source.Settings{Rules: new(transform.Rules)}}
		got := f.namedByKeys(found)
		card := `{"title":"Sencha","` + c.want + `":"Uji","text_2":"Tea"}`
		if got.cards[0].Card != card || got.layout.Fields[1].Name != c.want || got.bindings[1].Field != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
