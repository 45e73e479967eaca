package pager_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/page/pager"
)

func TestPostsForNext(t *testing.T) {
	for markup, want := range map[string]bool{
		`<form method=POST><input type=hidden name=s value=30><input type=submit value="›"></form>`:                                           true,
		`<form method=post action=/rows><button name=page value=2>Next</button></form>`:                                                       true,
		`<form method=post action=/checkout><button>Next</button></form>`:                                                                     false,
		`<form method=post><input name=email><button>Next</button></form>`:                                                                    false,
		`<form method=post><button disabled>Next</button><button>Previous</button></form>`:                                                    false,
		`<form method=post><article>Hat</article><p><b>1</b><button name=page value=2>2</button></p></form>`:                                  true,
		`<form method=post><div><div><div><article>Hat</article></div></div></div><p><b>1</b><button name=page value=2>2</button></p></form>`: false,
		`<article><form method=post><button>→</button></form></article>`:                                                                      false,
	} {
		page := parse(t, "/hats", markup)
		if got := pager.PostsForNext(page, page.Find("article").Nodes); got != want {
			t.Errorf("%s: got %v, want %v", markup, got, want)
		}
	}
}
