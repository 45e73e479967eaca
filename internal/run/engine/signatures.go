package engine

import (
	"github.com/pagedrain/pagedrain/internal/run/signature"
	"github.com/pagedrain/pagedrain/internal/scrape"
)

// signatures returns the fingerprints of the job's settings, which decide what stored work is still good.
func (job Job) signatures(site *scrape.Site) signature.Set {
	access := site.Access()
	return signature.Of(signature.Settings{
		Site: job.Site, Mode: string(job.Mode), List: job.List, Range: site.Whole,
		Login: access.Login, HasLogin: access.HasLogin(), Headers: access.Headers,
	})
}
