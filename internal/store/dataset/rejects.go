package dataset

import (
	"cmp"
	"context"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Reject stores a rejected record with the reasons for rejecting it, whether or not the run is published.
func (p *Publication) Reject(ctx context.Context, list List, r record.Record) error {
	var reasons []string
	for _, flaw := range r.Flaws {
		if flaw.Rejects {
			reasons = append(reasons, flaw.String())
		}
	}
	return p.exec(ctx, `INSERT INTO rejects (site, run, key, at, address, fields, reason, raw, public) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (site, run, key) DO UPDATE SET fields = $6, reason = $7, raw = $8`,
		r.Key, p.atMillis, list.Address, r.Fields, strings.Join(reasons, "; "), cmp.Or(r.Raw.HTML, r.Raw.JSON), list.Public)
}

// DeleteReject undoes [Publication.Reject], for a key under which the run has also seen a valid record.
func (p *Publication) DeleteReject(ctx context.Context, key string) error {
	return p.exec(ctx, `DELETE FROM rejects WHERE site = $1 AND run = $2 AND key = $3`, key)
}

// MarkRejected notes that the current list still shows a stored record, which this run has rejected. The record keeps
// its earlier values and does not count as gone.
func (p *Publication) MarkRejected(ctx context.Context, key string) error {
	entry := p.index.find(key)
	p.advancePosition(entry)
	if entry != nil && entry.state == unchanged {
		return nil
	}
	if err := cmp.Or(p.flushIfPending(ctx, key), p.markWritten(ctx, key, entry)); err != nil {
		return err
	}
	return p.exec(ctx, `UPDATE records SET written_run = $2, last_run = `+latestRunSentinel+`, rejected = TRUE, content = 0, list = $4, position = $5
		WHERE site = $1 AND key = $3 AND written_run <> $2 AND gone_at IS NULL`, key, p.listID, p.position)
}
