package dataset

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// newKeys are the records to which the site has given new keys in this run, and the fields that changed with the keys.
type newKeys struct {
	storedKeys map[string]string // by the new key
	fields     []string
}

// Rekey moves stored records and their history to the new keys that the site has given them, none of which may be taken.
// storedKeys is indexed by the new keys. fields are those that have changed with the keys, such as links and ids.
// Call it before the first list begins.
func (p *Publication) Rekey(ctx context.Context, storedKeys map[string]string, fields []string) error {
	const keysPerStatement = 200 // well within each database's limit on parameters
	p.newKeys = newKeys{storedKeys, fields}
	// In the order of the keys, a statement touches few of the index's pages.
	for chunk := range slices.Chunk(slices.Sorted(maps.Keys(storedKeys)), keysPerStatement) {
		var moves []string
		var args []any
		for _, key := range chunk {
			moves = append(moves, "("+p.placeholders(len(args)+1, 3)+")")
			args = append(args, p.Site, storedKeys[key], key)
		}
		for _, table := range []string{"records", "changes"} {
			update, err := p.prepare(ctx, `UPDATE `+table+` SET key = moves.column3 FROM (VALUES `+strings.Join(moves, ", ")+`) AS moves
				WHERE site = moves.column1 AND key = moves.column2`)
			if err == nil {
				_, err = update.ExecContext(ctx, args...)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// hasOnlyMoved reports whether a field differs only because the site now addresses the record in another way: by a new
// key, or by a link with another session. That is no news about the record, unless the profile's track names the field.
func (p *Publication) hasOnlyMoved(key, name string, old, current gjson.Result) bool {
	if _, hasNewKey := p.newKeys.storedKeys[key]; hasNewKey && slices.Contains(p.newKeys.fields, name) {
		return !slices.Contains(p.Track, name)
	}
	return old.Str != "" && record.KeyWithoutSession(old.Str) == record.KeyWithoutSession(current.Str)
}
