package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/spool"
)

// replacements are the stored records whose fields a publication has overwritten. They are compared only at its end,
// when all its columns are known, and each record that came twice has its final fields.
//
// The fields wait outside the database. In the record's own row, the column replaced would have the row grow, and be
// written twice; nothing uses that column.
type replacements struct {
	entries []replacement // in the order of the writes
	fields  spool.Spool
}

type replacement struct {
	key          string
	lastSeen     int64 // the stored column
	old, current spool.Span
}

// noteReplacements must be called before records are written. fieldsOf has their new fields, by key.
func (p *Publication) noteReplacements(ctx context.Context, fieldsOf map[string]string) error {
	if len(fieldsOf) == 0 {
		return nil
	}
	args := []any{p.Site, p.Run}
	for key := range fieldsOf {
		args = append(args, key)
	}
	query, err := p.prepare(ctx, `SELECT key, fields, last_seen FROM records
		WHERE site = $1 AND first_run <> $2 AND key IN (`+p.placeholders(3, len(fieldsOf))+`)`)
	if err != nil {
		return err
	}
	rows, err := query.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := p.replaced.add(rows, fieldsOf); err != nil {
			return err
		}
	}
	return rows.Err()
}

// add notes the stored record that rows is at, unless it keeps its fields.
func (rs *replacements) add(rows *sql.Rows, fieldsOf map[string]string) (err error) {
	var r replacement
	var old string
	if err := rows.Scan(&r.key, &old, &r.lastSeen); err != nil || old == fieldsOf[r.key] {
		return err
	}
	if r.old, err = rs.fields.Append(old); err == nil {
		r.current, err = rs.fields.Append(fieldsOf[r.key])
	}
	if err != nil {
		return hint.Wrap(fmt.Errorf("keeping the changed records in a temporary file: %w", err),
			"set TMPDIR (TMP on Windows) to a folder with room, and "+hint.RunAgain)
	}
	rs.entries = append(rs.entries, r)
	return nil
}

// byKey yields one replacement for each record, in the order of the keys. For a record that was written several times,
// it leads from the fields before the first write to those after the last.
func (rs *replacements) byKey() iter.Seq[replacement] {
	slices.SortFunc(rs.entries, func(a, b replacement) int {
		return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(a.old.Offset, b.old.Offset))
	})
	return func(yield func(replacement) bool) {
		for rest := rs.entries; len(rest) > 0; {
			whole := rest[0]
			for len(rest) > 0 && rest[0].key == whole.key {
				whole.current, rest = rest[0].current, rest[1:]
			}
			if !yield(whole) {
				return
			}
		}
	}
}
