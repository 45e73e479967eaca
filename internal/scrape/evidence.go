package scrape

import (
	"context"
	"time"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// screenshotTimeout bounds the look at a page that is taken only for evidence.
const screenshotTimeout = 10 * time.Second

// Evidence returns files that show what a part which went wrong last saw, by name.
// If it was read by its API, its page is opened once, so that there is a screenshot too.
func (p *Planner) Evidence(ctx context.Context, result drain.Result) map[string][]byte {
	const screenshot, page = "screenshot.png", "page.html"
	files := p.finder.Visit.Evidence()
	wasReplayed := result.Plan != nil && result.Plan.Mode == source.API
	mayBrowse := p.finder.Mode == source.Auto && !result.Resumable // a list that is resumable was told to wait
	if !wasReplayed || !mayBrowse || files[screenshot] != nil {
		return files
	}
	ctx, cancel := context.WithTimeout(ctx, screenshotTimeout)
	defer cancel()
	if screen, err := source.Open(ctx, p.planned, p.finder.Settings, *result.Plan, source.Feed{}); err == nil {
		screen.Tab.KeepEvidence(ctx)
		screen.Close()
	}
	for name, content := range p.finder.Visit.Evidence() {
		if name == screenshot || name == page && files[page] == nil {
			files[name] = content
		}
	}
	return files
}
