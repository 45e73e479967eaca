package pager_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/page/pager"
)

func TestAPageShowsItsEnd(t *testing.T) {
	signs := func(after string) pager.EndSigns {
		page, err := dom.Parse("<ul><li>Hat <a href=/1>More</a><li>Cap</ul>"+after, "https://shop.test/")
		if err != nil {
			t.Fatal(err)
		}
		return pager.EndSignsOf(page, page.Find("li").Nodes)
	}
	const button = "<button>Load more</button>"
	for _, c := range []struct {
		first, last string
		want        bool
	}{
		{button, "", true},
		{button, "<p hidden>" + button, true},
		{"<button>Next</button>", "<button disabled>Next</button>", true},
		{"", "<p>No more results</p>", true},
		{button, button, false},
		{"", "", false},
		{"<p>No more results</p>", "<p>No more results</p>", false},
	} {
		if got := signs(c.last).ShowEndSince(signs(c.first)); got != c.want {
			t.Errorf("%q, and then %q: got %t", c.first, c.last, got)
		}
	}
}
