package dataset

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// newKeys are the records to which the site has given new keys in this run, and the values that changed with the keys.
type newKeys struct {
	storedKeys map[string]string // by the new key
	paths      []string          // such as offer.url; the elements of an array have the array's path
}

// Rekey moves stored records and their history to the new keys that the site has given them, none of which may be taken.
// storedKeys is indexed by the new keys. paths lead to the values that have changed with the keys, such as links and ids.
// Call it before the first list begins.
func (p *Publication) Rekey(ctx context.Context, storedKeys map[string]string, paths []string) error {
	const keysPerStatement = 200 // well within each database's limit on parameters
	p.newKeys = newKeys{storedKeys, paths}
	if len(storedKeys) > 0 {
		p.index = nil // it has the old keys
	}
	if len(storedKeys) >= manyWrites {
		if err := p.Dialect.EnlargeCache(ctx, p.tx); err != nil {
			return err
		}
	}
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
	if _, hasNewKey := p.newKeys.storedKeys[key]; hasNewKey && p.newKeys.explains(name, old, current) {
		return !slices.Contains(p.Track, name)
	}
	return old.Str != "" && record.KeyWithoutSession(old.Str) == record.KeyWithoutSession(current.Str)
}

// explains reports whether two values at a path differ only in what has changed with the keys. In an object that holds
// both a link and a price, a new price is still a change.
func (k newKeys) explains(path string, old, current gjson.Result) bool {
	switch {
	case old.IsArray() && current.IsArray():
		return slices.EqualFunc(old.Array(), current.Array(), func(a, b gjson.Result) bool { return k.explains(path, a, b) })
	case old.IsObject() && current.IsObject():
		oldMembers, members := old.Map(), current.Map()
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(oldMembers)), maps.Keys(members)) {
			if !k.explains(path+"."+name, oldMembers[name], members[name]) {
				return false
			}
		}
		return true
	}
	return slices.Contains(k.paths, path) || equalJSON(old, current)
}
