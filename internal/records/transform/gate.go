package transform

import (
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/columns"
)

// Gate is how much may be wrong with a list before its run is withheld. The limits are shares, from 0 to 1.
type Gate struct {
	Off         bool
	MaxRejected float64
	MaxDrop     float64
	MaxEmptied  *float64 // nil for no limit
}

// DefaultGate is that of a profile that has none.
var DefaultGate = Gate{MaxRejected: 0.1, MaxDrop: 0.5}

// ListStats are the counts that the gate judges a list by.
type ListStats struct {
	Site              string
	Records, Rejected int
	Commonest         string // the commonest reason for a rejection
	Complete          bool
	Before            int   // how many records it had when it was last published
	OtherList         error // why the records are not those of the stored list at all, or nil
	Losses            []columns.Loss
}

// Judge returns why a list must not be published, or nil.
func (g Gate) Judge(list ListStats) error {
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	switch {
	case g.Off:
	case share(list.Rejected, list.Records) > g.MaxRejected:
		return hint.Wrap(cause.Rejects.Errorf("%d of %d records were rejected, and the gate allows %.4g%%; mostly for %s", list.Rejected, list.Records, 100*g.MaxRejected, list.Commonest),
			fmt.Sprintf(hint.ReviewRejects, list.Site))
	case list.OtherList != nil:
		return list.OtherList
	case list.Complete && share(list.Before-list.Records, list.Before) > g.MaxDrop:
		return hint.Wrap(cause.Drop.Errorf("the list fell from %d records to %d, and the gate allows a drop of %.4g%%", list.Before, list.Records, 100*g.MaxDrop),
			"check the list in a browser; if it really is that short, "+hint.PublishIt)
	case g.MaxEmptied != nil:
		return g.judgeLosses(list.Losses)
	}
	return nil
}

func (g Gate) judgeLosses(losses []columns.Loss) error {
	for _, loss := range losses {
		if loss.Share() > *g.MaxEmptied && !loss.MayEndWithSale() {
			return hint.Wrap(cause.Emptied.Errorf("%s, and the gate allows a column to lose %.4g%% of its values", loss, 100**g.MaxEmptied),
				"if the site was redesigned, "+hint.Heal+"; if the values really are gone, "+hint.PublishRun)
		}
	}
	return nil
}

// JudgeSite returns why a site with this number of records must not be published, or nil.
func (g Gate) JudgeSite(records int) error {
	if g.Off || records > 0 {
		return nil
	}
	return hint.Wrap(cause.Empty.Errorf("the site gave no records"), "check the address in a browser; if the list really is empty, "+hint.PublishIt)
}
