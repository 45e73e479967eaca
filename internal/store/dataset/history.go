package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"
)

// mark notes that the records which meet a condition are gone, or back. Further parameters count from $5.
func (p *Publication) mark(ctx context.Context, change, condition string, more ...any) error {
	result, err := p.tx.ExecContext(ctx, `INSERT INTO changes (site, key, run, at, change)
		SELECT site, key, $2, $3, $4 FROM records WHERE site = $1 AND `+condition+` ORDER BY list, position`,
		append([]any{p.Site, p.Run, p.at, change}, more...)...)
	if err != nil {
		return err
	}
	if marked, err := result.RowsAffected(); err != nil || marked == 0 {
		return err
	}
	return p.exec(ctx, `UPDATE records SET gone_at = CASE WHEN $4 = 'gone' THEN CAST($3 AS BIGINT) END WHERE site = $1 AND `+condition,
		append([]any{p.at, change}, more...)...)
}

// noteChanges compares each record that the publication has rewritten with what it was.
func (p *Publication) noteChanges(ctx context.Context) error {
	type rewritten struct{ key, old, fresh string }
	for after := ""; ; {
		// A few at a time: a connection cannot write while it reads.
		some, err := all(each(ctx, p.tx, func(rows *sql.Rows) (r rewritten, err error) {
			err = rows.Scan(&r.key, &r.old, &r.fresh)
			return r, err
		},
			`SELECT key, replaced, fields FROM records WHERE site = $1 AND key > $2 AND replaced IS NOT NULL ORDER BY key LIMIT 500`, p.Site, after))
		if err != nil || len(some) == 0 {
			return err
		}
		for _, r := range some {
			if err := p.compare(ctx, r.key, gjson.Parse(r.old).Map(), gjson.Parse(r.fresh).Map()); err != nil {
				return err
			}
		}
		last := some[len(some)-1].key
		_, err = p.tx.ExecContext(ctx, `UPDATE records SET replaced = NULL WHERE site = $1 AND key > $2 AND key <= $3 AND replaced IS NOT NULL`, p.Site, after, last)
		after = last
		if err != nil {
			return err
		}
	}
}

func (p *Publication) compare(ctx context.Context, key string, old, fresh map[string]gjson.Result) error {
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !p.tracks(name) || same(old[name], fresh[name]) {
			continue
		}
		was, is := cmp.Or(old[name].Raw, "null"), cmp.Or(fresh[name].Raw, "null")
		var err error
		if p.spared != nil && !p.spared[key] {
			err = p.correct(ctx, key, name, is)
		} else {
			err = p.exec(ctx, `INSERT INTO changes (site, run, key, at, change, field, old_value, new_value) VALUES ($1, $2, $3, $4, 'changed', $5, $6, $7)`,
				key, p.at, name, was, is)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// correct puts right the change that the run has noted for a field, if it has noted one.
func (p *Publication) correct(ctx context.Context, key, field, value string) error {
	const noted = `site = $1 AND run = $2 AND key = $3 AND field = $4`
	if err := p.exec(ctx, `DELETE FROM changes WHERE `+noted+` AND old_value = $5`, key, field, value); err != nil {
		return err
	}
	return p.exec(ctx, `UPDATE changes SET new_value = $5 WHERE `+noted, key, field, value)
}

// tracks reports whether a difference in a field is a change. It is none if the profile has added, dropped or
// retyped the field.
func (p *Publication) tracks(name string) bool {
	if len(p.Track) > 0 && !slices.Contains(p.Track, name) {
		return false
	}
	at := slices.IndexFunc(p.Columns, func(c Column) bool { return c.Name == name })
	return len(p.Columns)+len(p.before.Columns) == 0 || at >= 0 && slices.Contains(p.before.Columns, p.Columns[at])
}

// same compares values, however their JSON is spelled. A field that is absent is null.
func same(a, b gjson.Result) bool {
	switch {
	case a.Raw == b.Raw:
		return true
	case a.Type != b.Type || a.IsArray() != b.IsArray():
		return false
	case a.IsArray():
		return slices.EqualFunc(a.Array(), b.Array(), same)
	case a.IsObject():
		return maps.EqualFunc(a.Map(), b.Map(), same)
	case a.Type == gjson.Number && a.Num == b.Num && a.Num != 0: // a float does not tell long ids apart
		x, xErr := decimal.NewFromString(a.Raw)
		y, yErr := decimal.NewFromString(b.Raw)
		return xErr == nil && yErr == nil && (x.Exponent()-y.Exponent())/100 == 0 && x.Equal(y)
	}
	return a.Str == b.Str && a.Num == b.Num
}
