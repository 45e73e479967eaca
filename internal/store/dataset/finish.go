package dataset

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Counts is what a publication has changed. A record that is back counts as new.
type Counts struct{ Loaded, New, Changed, Gone int }

// Finish writes the history. It marks as gone the records that the run did not see: those that only a list
// at one of the complete addresses had, or with whole, those of the whole site.
func (p *Publication) Finish(ctx context.Context, complete []string, whole bool) (counts Counts, err error) {
	columns, err := json.Marshal(append([]Column{}, p.Columns...))
	if err != nil {
		return counts, err
	}
	if err = errors.Join(p.flush(ctx), p.lapse(ctx), p.noteChanges(ctx)); err != nil {
		return counts, err
	}
	// The one look at all records, unless some are gone or back.
	var stored, back, missing int
	err = p.tx.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE gone_at IS NULL), count(*) FILTER (WHERE last_run = `+still+` AND NOT rejected),
			count(*) FILTER (WHERE first_run = $2), count(*) FILTER (WHERE `+isBack+`), count(*) FILTER (WHERE `+isUnseen+`)
		FROM records WHERE site = $1`, p.Site, p.Run).Scan(&stored, &counts.Loaded, &counts.New, &back, &missing)
	if err == nil && back > 0 {
		err = p.mark(ctx, "back", isBack)
	}
	if err == nil && missing > 0 {
		err = p.markGone(ctx, complete, whole)
	}
	if err != nil {
		return counts, err
	}
	var returned int
	err = p.tx.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE gone), count(*) FILTER (WHERE back AND NOT gone), count(*) FILTER (WHERE NOT back AND NOT gone) FROM (
			SELECT count(*) FILTER (WHERE change = 'gone') > 0 AS gone, count(*) FILTER (WHERE change = 'back') > 0 AS back
			FROM changes WHERE site = $1 AND run = $2 GROUP BY key
		) AS touched`, p.Site, p.Run).Scan(&counts.Gone, &returned, &counts.Changed)
	counts.New, stored = counts.New+returned, stored+back-counts.Gone
	if err != nil {
		return counts, err
	}
	return counts, p.exec(ctx, `UPDATE sites SET published_run = $2, published_at = $3, columns = $4, stored = $5, unwritten = NULL WHERE site = $1`,
		p.at, string(columns), stored)
}

const (
	isBack   = `gone_at IS NOT NULL AND written_run = $2`
	isUnseen = `gone_at IS NULL AND written_run <> $2 AND last_run <> ` + still
)

func (p *Publication) markGone(ctx context.Context, complete []string, whole bool) error {
	if whole {
		return p.mark(ctx, "gone", isUnseen)
	}
	// A few hundred lists at a time, as each statement looks at all records.
	for some := range slices.Chunk(complete, 500) {
		var digests []any
		for _, address := range some {
			digests = append(digests, record.Digest(address))
		}
		err := p.mark(ctx, "gone", isUnseen+` AND NOT shared AND list IN (SELECT id FROM lists WHERE site = $1 AND digest IN (`+p.parameters(5, len(some))+`))`, digests...)
		if err != nil {
			return err
		}
	}
	return nil
}
