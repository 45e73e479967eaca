package dataset

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/value"
)

// recordFieldChanges compares each record that the publication has rewritten with its earlier fields, and adds the
// differences to the history.
func (p *Publication) recordFieldChanges(ctx context.Context) error {
	for r := range p.replaced.byKey() {
		old, oldErr := p.replaced.fields.Text(r.old)
		current, currentErr := p.replaced.fields.Text(r.current)
		if err := cmp.Or(oldErr, currentErr); err != nil {
			return err
		}
		if p.index.find(r.key) != nil { // the column is up to date only for a record that the previous run lacked
			r.lastSeen = p.previous.PublishedAt.UnixMilli()
		}
		if err := p.diffRecord(ctx, r.key, r.lastSeen, fieldMap(old), fieldMap(current)); err != nil {
			return err
		}
	}
	return p.flushChanges(ctx)
}

// A fieldsByName has the JSON text of each of a record's fields. Only the few that differ need be parsed.
type fieldsByName map[string]string

func fieldMap(object string) fieldsByName {
	fields := fieldsByName{}
	for name, v := range gjson.Parse(object).ForEach {
		if _, isRepeated := fields[name.Str]; !isRepeated {
			fields[name.Str] = v.Raw
		}
	}
	return fields
}

func (f fieldsByName) get(name string) gjson.Result { return gjson.Parse(f[name]) }

func (p *Publication) diffRecord(ctx context.Context, key string, lastSeen int64, old, current fieldsByName) error {
	var names []string
	for _, fields := range []fieldsByName{old, current} {
		for name := range fields {
			if old[name] != current[name] && !slices.Contains(p.Untracked, name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, is := old.get(name), current.get(name)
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
			err = p.addChange(ctx, key, name, oldValue, newValue)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// valuesPerChange is how many values [Publication.addChange] passes for each change.
const valuesPerChange = 4

// addChange adds the change of a field to the history. Like records, changes are written many to a statement.
func (p *Publication) addChange(ctx context.Context, key, field, oldValue, newValue string) error {
	p.pendingChanges = append(p.pendingChanges, key, field, oldValue, newValue)
	if len(p.pendingChanges) < upsertSize*valuesPerChange {
		return nil
	}
	return p.flushChanges(ctx)
}

func (p *Publication) flushChanges(ctx context.Context) error {
	const sharedArgs = 3 // the site, the run and the time
	rows := make([]string, len(p.pendingChanges)/valuesPerChange)
	if len(rows) == 0 {
		return nil
	}
	for i := range rows {
		rows[i] = "($1, $2, $3, 'changed', " + p.placeholders(1+sharedArgs+valuesPerChange*i, valuesPerChange) + ")"
	}
	args := append([]any{p.atMillis}, p.pendingChanges...)
	p.pendingChanges = p.pendingChanges[:0]
	return p.exec(ctx, `INSERT INTO changes (site, run, at, change, key, field, old_value, new_value) VALUES `+strings.Join(rows, ", "), args...)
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
