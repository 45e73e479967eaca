package engine

import "github.com/pagedrain/pagedrain/internal/run/signature"

// signatures returns the fingerprints of the job's settings, which decide what stored work is still good.
func (v *Visitor) signatures() signature.Set {
	return signature.Of(signature.Settings{
		Site: v.job.Site, Mode: string(v.job.Mode), Range: v.whole,
		Login: v.access.Login, HasLogin: v.access.HasLogin(), Headers: v.access.Headers,
	})
}
