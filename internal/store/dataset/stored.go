package dataset

import (
	"context"
	"database/sql"
	"iter"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// CurrentRecords yields the keys and fields of a site's records that are not gone, in the order of the keys.
func CurrentRecords(ctx context.Context, db Reader, site string) iter.Seq2[record.Record, error] {
	return queryRows(ctx, db, scanKeyAndFields, `SELECT key, fields FROM records WHERE site = $1 AND gone_at IS NULL ORDER BY key`, site)
}

// FirstRecords returns the keys and fields of up to limit records of a list, those that were last seen first.
func FirstRecords(ctx context.Context, db Reader, site, address string, limit int) ([]record.Record, error) {
	return collect(queryRows(ctx, db, scanKeyAndFields, `SELECT key, fields FROM records
		WHERE site = $1 AND list = (SELECT id FROM lists WHERE site = $1 AND digest = $2) AND gone_at IS NULL
		ORDER BY last_run DESC, position LIMIT $3`, site, record.Digest(address), limit))
}

func scanKeyAndFields(rows *sql.Rows) (r record.Record, err error) {
	err = rows.Scan(&r.Key, &r.Fields)
	return r, err
}

// HasTurnedOver reports whether some run has marked nearly all of a site's records as gone: nearly as many as the site
// had then, or as it has today. It goes by the records and not by the history, which a [Copy] lacks.
func HasTurnedOver(ctx context.Context, db Reader, site string, today int) (bool, error) {
	type moment struct{ added, gone int }
	moments := queryRows(ctx, db, func(rows *sql.Rows) (m moment, err error) {
		err = rows.Scan(&m.added, &m.gone)
		return m, err
	}, `SELECT count(*) FILTER (WHERE added), count(*) FILTER (WHERE NOT added) FROM (
			SELECT first_seen AS at, TRUE AS added FROM records WHERE site = $1
			UNION ALL
			SELECT gone_at, FALSE FROM records WHERE site = $1 AND gone_at IS NOT NULL
		) AS events GROUP BY at ORDER BY at`, site)
	size := 0
	for m, err := range moments {
		if err != nil || record.NearlyAll(m.gone, min(size, today)) {
			return err == nil, err
		}
		size += m.added - m.gone
	}
	return false, nil
}
