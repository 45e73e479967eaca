package dataset

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
)

// maxTextAge is how long before its run was published a stored text may have been written. The run took its time, and
// the page may have come from a cache.
const maxTextAge = time.Hour

// maxAgedTexts bounds the memory for [Publication.aged]. A list has few different texts such as "3 days ago".
const maxAgedTexts = 10_000

// A textChange is a stored text that has become another.
type textChange struct {
	old, current string
	lastSeen     int64 // when the old text was published, in milliseconds
}

// isRespelled reports whether a value means what the stored one did, and only its spelling has moved: an address has
// been signed anew, or "3 minutes ago" has become "2 hours ago". lastSeen is when the stored value was published.
func (p *Publication) isRespelled(old, current gjson.Result, lastSeen int64) bool {
	meansSame := func(a, b gjson.Result) bool { return equalJSON(a, b) || p.isRespelled(a, b, lastSeen) }
	switch {
	case old.IsArray() && current.IsArray():
		return slices.EqualFunc(old.Array(), current.Array(), meansSame)
	case old.IsObject() && current.IsObject():
		return maps.EqualFunc(old.Map(), current.Map(), meansSame)
	case old.Str == "" || current.Str == "":
		return false
	}
	return record.Unsigned(old.Str) == record.Unsigned(current.Str) || p.isSameMoment(textChange{old.Str, current.Str, lastSeen})
}

func (p *Publication) isSameMoment(change textChange) bool {
	if isSame, known := p.aged[change]; known {
		return isSame
	}
	then := time.UnixMilli(change.lastSeen).UTC()
	isSame := value.HasOnlyAged(
		value.Sighting{Text: change.old, From: then.Add(-maxTextAge), To: then},
		value.Sighting{Text: change.current, From: cmp.Or(p.ReadSince, p.Time), To: p.Time.UTC()})
	if len(p.aged) < maxAgedTexts {
		p.aged[change] = isSame
	}
	return isSame
}
