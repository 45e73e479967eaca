package transform

import (
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// Gate is how much may be wrong with a list before its run is withheld. Both are shares, from 0 to 1.
type Gate struct {
	Off         bool
	MaxRejected float64
	MaxDrop     float64
}

// DefaultGate is that of a profile that has none.
var DefaultGate = Gate{MaxRejected: 0.1, MaxDrop: 0.5}

// ListStats is what a list has given.
type ListStats struct {
	Site              string
	Records, Rejected int
	Commonest         string // reason for rejecting
	Complete          bool
	Before            int // how many records it had when it was last published
}

// Judge returns why a list must not be published, or nil.
func (g Gate) Judge(h ListStats) error {
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	switch {
	case g.Off:
	case share(h.Rejected, h.Records) > g.MaxRejected:
		return hint.Wrap(cause.Rejects.Errorf("%d of %d records were rejected, and the gate allows %.4g%%; mostly for %s", h.Rejected, h.Records, 100*g.MaxRejected, h.Commonest),
			"see them with pagedrain export "+h.Site+" --rejects; fix the profile and use pagedrain reprocess, or add --force to publish the others")
	case h.Complete && share(h.Before-h.Records, h.Before) > g.MaxDrop:
		return hint.Wrap(cause.Drop.Errorf("the list fell from %d records to %d, and the gate allows a drop of %.4g%%", h.Before, h.Records, 100*g.MaxDrop),
			"check the list in a browser; if it really is that short, publish it with --force")
	}
	return nil
}

// JudgeSite returns why a site that gave so many records must not be published, or nil.
func (g Gate) JudgeSite(records int) error {
	if g.Off || records > 0 {
		return nil
	}
	return hint.Wrap(cause.Empty.Errorf("the site gave no records"), "check the address in a browser; if the list really is empty, publish it with --force")
}
