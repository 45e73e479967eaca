package dataset

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Counts says how many records a publication has loaded, and how many of the site's are new, changed and gone. A record
// that was gone and is back counts as new.
type Counts struct{ Loaded, New, Changed, Gone int }

// Finish writes the history, and makes the run the site's latest publication.
//
// A record that the run did not see is marked as gone only if its absence proves that. If wholeSite is set, the run has
// read every list to its end, and all unseen records are gone. Otherwise a record is gone only if its list's address is
// in completeLists and no other list has shown it.
func (p *Publication) Finish(ctx context.Context, completeLists []string, wholeSite bool) (counts Counts, err error) {
	columns, err := json.Marshal(append([]Column{}, slices.Concat(p.Columns, p.added)...))
	if err != nil {
		return counts, err
	}
	if err = errors.Join(p.flush(ctx), p.stampUnseen(ctx), p.recordFieldChanges(ctx)); err != nil {
		return counts, err
	}
	// This is the only scan of all the site's records, unless some are gone or back.
	var stored, back, missing int
	err = p.tx.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE gone_at IS NULL), count(*) FILTER (WHERE last_run = `+latestRunSentinel+` AND NOT rejected),
			count(*) FILTER (WHERE first_run = $2), count(*) FILTER (WHERE `+isBack+`), count(*) FILTER (WHERE `+isMissing+`)
		FROM records WHERE site = $1`, p.Site, p.Run).Scan(&stored, &counts.Loaded, &counts.New, &back, &missing)
	if err == nil && back > 0 {
		err = p.markPresence(ctx, "back", isBack)
	}
	if err == nil && missing > 0 {
		err = p.markGone(ctx, completeLists, wholeSite)
	}
	if err != nil {
		return counts, err
	}
	// Grouping by the bare key would make SQLite use the index by key, and so read the site's whole history.
	var returned int
	err = p.tx.QueryRowContext(ctx, `SELECT count(*) FILTER (WHERE gone), count(*) FILTER (WHERE back AND NOT gone), count(*) FILTER (WHERE NOT back AND NOT gone) FROM (
			SELECT count(*) FILTER (WHERE change = 'gone') > 0 AS gone, count(*) FILTER (WHERE change = 'back') > 0 AS back
			FROM changes WHERE site = $1 AND run = $2 GROUP BY key || ''
		) AS touched`, p.Site, p.Run).Scan(&counts.Gone, &returned, &counts.Changed)
	counts.New += returned
	stored += back - counts.Gone
	if err != nil {
		return counts, err
	}
	return counts, p.exec(ctx, `UPDATE sites SET published_run = $2, published_at = $3, columns = $4, stored = $5, unwritten = NULL WHERE site = $1`,
		p.atMillis, string(columns), stored)
}

// Conditions on the table records, where $2 is the run.
const (
	isBack    = `gone_at IS NOT NULL AND written_run = $2`
	isMissing = `gone_at IS NULL AND written_run <> $2 AND last_run <> ` + latestRunSentinel
)

func (p *Publication) markGone(ctx context.Context, completeLists []string, wholeSite bool) error {
	if wholeSite {
		return p.markPresence(ctx, "gone", isMissing)
	}
	for condition, digests := range p.missingFrom(completeLists, 5) {
		if err := p.markPresence(ctx, "gone", condition, digests...); err != nil {
			return err
		}
	}
	return nil
}

// CountMissing returns how many records these lists lack that are not marked as gone. Call it after [Publication.Finish].
func (p *Publication) CountMissing(ctx context.Context, completeLists []string) (missing int, _ error) {
	for condition, digests := range p.missingFrom(completeLists, 3) {
		var count int
		args := append([]any{p.Site, p.Run}, digests...)
		if err := p.tx.QueryRowContext(ctx, `SELECT count(*) FROM records WHERE site = $1 AND `+condition, args...).Scan(&count); err != nil {
			return 0, err
		}
		missing += count
	}
	return missing, nil
}

// missingFrom yields SQL conditions that together find the missing records which only these lists have shown. Each comes
// with its parameters, which count from firstParameter.
func (p *Publication) missingFrom(lists []string, firstParameter int) iter.Seq2[string, []any] {
	const listsPerStatement = 500 // many, because each statement scans all the site's records
	return func(yield func(string, []any) bool) {
		for chunk := range slices.Chunk(lists, listsPerStatement) {
			var digests []any
			for _, address := range chunk {
				digests = append(digests, record.Digest(address))
			}
			onlyInTheseLists := ` AND NOT shared AND list IN (SELECT id FROM lists WHERE site = $1 AND digest IN (` + p.placeholders(firstParameter, len(chunk)) + `))`
			if !yield(isMissing+onlyInTheseLists, digests) {
				return
			}
		}
	}
}

// markPresence marks the records that meet an SQL condition as "gone" or as "back", and adds that to their history. The
// condition's own parameters, in more, count from $5.
func (p *Publication) markPresence(ctx context.Context, change, condition string, more ...any) error {
	result, err := p.tx.ExecContext(ctx, `INSERT INTO changes (site, key, run, at, change)
		SELECT site, key, $2, $3, $4 FROM records WHERE site = $1 AND `+condition+` ORDER BY list, position`,
		append([]any{p.Site, p.Run, p.atMillis, change}, more...)...)
	if err != nil {
		return err
	}
	if marked, err := result.RowsAffected(); err != nil || marked == 0 {
		return err
	}
	return p.exec(ctx, `UPDATE records SET gone_at = CASE WHEN $4 = 'gone' THEN CAST($3 AS BIGINT) END WHERE site = $1 AND `+condition,
		append([]any{p.atMillis, change}, more...)...)
}
