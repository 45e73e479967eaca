package drain

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

func TestAShortListAdvisesTheBrowserOnlyIfItWasNotReadThere(t *testing.T) {
	short := func(mode source.Mode, browser *script) *script {
		return &script{pages: pages{1: {batch(1, 2).of(9)}, 2: {batch(3).of(9).says(recipe.NoMore)}}, lastPage: 2, mode: mode, browser: browser}
	}
	for name, test := range map[string]struct {
		script         *script
		kills          []int
		advisesBrowser bool
	}{
		"by its API":                     {script: short(source.API, nil), advisesBrowser: true},
		"in the browser":                 {script: short(source.Browser, nil)},
		"in the browser, and resumed":    {script: short(source.Browser, nil), kills: []int{1}},
		"by its API, and in the browser": {script: short(source.API, short(source.Browser, nil))},
	} {
		t.Run(name, func(t *testing.T) {
			r := drainScript(t, test.script, &Budget{}, test.kills...)
			r.want(t, verdict.Incomplete, cause.Total, 1, 2, 3)
			advice := r.Outcome.Hint
			if !strings.Contains(advice, "name the way with more") || strings.Contains(advice, hint.ModeBrowser) != test.advisesBrowser {
				t.Errorf("got the hint %q", advice)
			}
		})
	}
}
