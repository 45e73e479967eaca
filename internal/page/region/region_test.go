package region_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/region"
)

func TestClassify(t *testing.T) {
	for element, want := range map[region.Element]region.Region{
		{Tag: "aside"}:                             {Declared: region.Sidebar},
		{Tag: "div", Role: "alertdialog"}:          {Declared: region.Dialog},
		{Tag: "nav", Class: "Pagination__list"}:    {Declared: region.Navigation, Named: region.Pager},
		{Tag: "div", Class: "a menu", ID: "ads"}:   {Named: region.Menu | region.Advert},
		{Tag: "div", Class: "canvas loads"}:        {},
		{Tag: "div", Class: "HeroSlider"}:          {Hinted: region.Carousel},
		{Tag: "div", Class: "with-sidebar no-ads"}: {},
		{Tag: "body", Class: "left-sidebar"}:       {},
	} {
		if got := region.Classify(element); got != want {
			t.Errorf("%+v: got %+v, want %+v", element, got, want)
		}
	}
}

func TestEveryKindHasADescription(t *testing.T) {
	for kind := region.Kind(1); kind&region.Any != 0; kind <<= 1 {
		if kind.String() == "" {
			t.Errorf("kind %b has none", uint(kind))
		}
	}
}
