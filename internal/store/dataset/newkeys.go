package dataset

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// newKeys are the records to which the site has given new keys in this run, and the fields that changed with the keys.
type newKeys struct {
	storedKeys map[string]string // by the new key
	fields     []string
}

// NoteNewKeys says that the site has changed the keys of some records, and with them some fields, such as links and ids.
// storedKeys is indexed by the new keys. The caller still moves each record with [Publication.Rename].
func (p *Publication) NoteNewKeys(storedKeys map[string]string, fields []string) {
	p.newKeys = newKeys{storedKeys, fields}
}

// hasOnlyMoved reports whether a field differs only because the site now addresses the record in another way: by a new
// key, or by a link with another session. That is no news about the record, unless the profile's track names the field.
func (p *Publication) hasOnlyMoved(key, name string, old, current gjson.Result) bool {
	if _, hasNewKey := p.newKeys.storedKeys[key]; hasNewKey && slices.Contains(p.newKeys.fields, name) {
		return !slices.Contains(p.Track, name)
	}
	return old.Str != "" && record.KeyWithoutSession(old.Str) == record.KeyWithoutSession(current.Str)
}
