package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/value"
)

// recordFieldChanges compares each record that the publication has rewritten with its earlier fields, and adds the
// differences to the history.
func (p *Publication) recordFieldChanges(ctx context.Context) error {
	type rewritten struct {
		key, old, current string
		lastSeen          int64
	}
	for after := ""; ; {
		// Read a page at a time, because a connection cannot write while it has rows open.
		page, err := collect(queryRows(ctx, p.tx, func(rows *sql.Rows) (r rewritten, err error) {
			err = rows.Scan(&r.key, &r.old, &r.current, &r.lastSeen)
			return r, err
		},
			`SELECT key, replaced, fields, last_seen FROM records WHERE site = $1 AND key > $2 AND replaced IS NOT NULL ORDER BY key LIMIT 500`, p.Site, after))
		if err != nil || len(page) == 0 {
			return err
		}
		for _, r := range page {
			if p.index.find(r.key) != nil { // the column is up to date only for a record that the previous run lacked
				r.lastSeen = p.previous.PublishedAt.UnixMilli()
			}
			if err := p.diffRecord(ctx, r.key, r.lastSeen, gjson.Parse(r.old).Map(), gjson.Parse(r.current).Map()); err != nil {
				return err
			}
		}
		last := page[len(page)-1].key
		_, err = p.tx.ExecContext(ctx, `UPDATE records SET replaced = NULL WHERE site = $1 AND key > $2 AND key <= $3 AND replaced IS NOT NULL`, p.Site, after, last)
		after = last
		if err != nil {
			return err
		}
	}
}

func (p *Publication) diffRecord(ctx context.Context, key string, lastSeen int64, old, current map[string]gjson.Result) error {
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(p.Untracked, name) })
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, is := old[name], current[name]
		if equalJSON(was, is) || !p.tracks(key, name, was, is) {
			continue
		}
		if p.restoresWhiteSpace(name, was, is) || p.hasOnlyMoved(key, name, was, is) || p.hasOnlyAged(name, old, current) {
			continue
		}
		isCorrection := p.wasRejected != nil && !p.wasRejected[key]
		if !isCorrection && p.isRespelled(was, is, lastSeen) {
			continue
		}
		oldValue, newValue := cmp.Or(was.Raw, "null"), cmp.Or(is.Raw, "null")
		var err error
		if isCorrection {
			err = p.amendChange(ctx, key, name, newValue)
		} else {
			err = p.exec(ctx, `INSERT INTO changes (site, run, key, at, change, field, old_value, new_value) VALUES ($1, $2, $3, $4, 'changed', $5, $6, $7)`,
				key, p.atMillis, name, oldValue, newValue)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// amendChange corrects the new value of the change that this run recorded for a field, if there is one. A change whose
// corrected value equals its old value is deleted.
func (p *Publication) amendChange(ctx context.Context, key, field, corrected string) error {
	const thisChange = `site = $1 AND run = $2 AND key = $3 AND field = $4`
	if err := p.exec(ctx, `DELETE FROM changes WHERE `+thisChange+` AND old_value = $5`, key, field, corrected); err != nil {
		return err
	}
	return p.exec(ctx, `UPDATE changes SET new_value = $5 WHERE `+thisChange, key, field, corrected)
}

// restoresWhiteSpace reports whether a field of the type html differs only in white space that its stored value lacks.
// The first release stored all HTML on one line, even the content of a pre element, so this is no change on the site.
func (p *Publication) restoresWhiteSpace(name string, old, current gjson.Result) bool {
	isHTML := slices.ContainsFunc(p.Columns, func(c Column) bool { return c.Name == name && c.Type == "html" })
	return isHTML && slices.EqualFunc(old.Array(), current.Array(), func(stored, read gjson.Result) bool {
		return stored.Str == value.Clean(read.Str)
	})
}

// equalJSON compares a stored value a with a current value b however they are spelled, so that 1.0 equals 1. An absent
// field equals null, and a text that was decoded wrongly equals its correction.
func equalJSON(a, b gjson.Result) bool {
	switch {
	case a.Raw == b.Raw, isMisreadingOf(a.Str, b):
		return true
	case a.Type != b.Type || a.IsArray() != b.IsArray():
		return false
	case a.IsArray():
		return slices.EqualFunc(a.Array(), b.Array(), equalJSON)
	case a.IsObject():
		return maps.EqualFunc(a.Map(), b.Map(), equalJSON)
	case a.Type == gjson.Number && a.Num == b.Num && a.Num != 0:
		return equalDecimals(a.Raw, b.Raw) // two long ids can round to the same float
	}
	return a.Str == b.Str && a.Num == b.Num
}

func equalDecimals(a, b string) bool {
	// Equal scales both numbers to one exponent, which takes very long if the exponents are far apart.
	const maxExponentGap = 99
	x, xErr := decimal.NewFromString(a)
	y, yErr := decimal.NewFromString(b)
	if xErr != nil || yErr != nil {
		return false
	}
	gap := x.Exponent() - y.Exponent()
	return -maxExponentGap <= gap && gap <= maxExponentGap && x.Equal(y)
}
