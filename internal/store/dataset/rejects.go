package dataset

import (
	"cmp"
	"context"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Reject keeps a record of a list with the reasons for rejecting it, whether or not the run is published.
func (p *Publication) Reject(ctx context.Context, list List, r record.Record) error {
	var reasons []string
	for _, flaw := range r.Flaws {
		if flaw.Rejects {
			reasons = append(reasons, flaw.String())
		}
	}
	return p.exec(ctx, `INSERT INTO rejects (site, run, key, at, address, fields, reason, raw, public) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (site, run, key) DO UPDATE SET fields = $6, reason = $7, raw = $8`,
		r.Key, p.at, list.Address, r.Fields, strings.Join(reasons, "; "), cmp.Or(r.Raw.HTML, r.Raw.JSON), list.Public)
}

// DeleteReject forgets a reject, for a record that the run has also seen without a fault.
func (p *Publication) DeleteReject(ctx context.Context, key string) error {
	return p.exec(ctx, `DELETE FROM rejects WHERE site = $1 AND run = $2 AND key = $3`, key)
}
