// Package record gives records their identity: a key that is the same in every pass, run and mode.
// Start with [Choose], which picks a [Scheme] from samples.
package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"hash/fnv"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Record is one entry of a list.
type Record struct {
	Key    string
	Fields string // a JSON object
	// TieBreaker is a hash of other fields that identify the record, such as its title, or 0. Two records with
	// the same key and different tie-breakers are different records.
	TieBreaker uint32
	// SteadyHash is a hash of values that seldom change, or 0. If two records have the same key and differ in
	// this hash, the key may not be unique.
	SteadyHash uint32
	// Partial marks a record of which only some fields could be seen. The others keep their stored values.
	Partial bool
	Flaws   []Flaw
	Raw     Raw // what the record was made from
}

// Identity is what tells a record from all others.
type Identity struct {
	Key        string
	TieBreaker uint32
}

// Identity returns what deduplication compares.
func (r Record) Identity() Identity { return Identity{r.Key, r.TieBreaker} }

// Form is what a raw record was taken from.
type Form string

// The forms of a raw record.
const (
	Card Form = "card" // the fields found on a card
	JSON Form = "json" // an API's object
	Row  Form = "row"  // the profile's fields, which are the same from either
)

// Scheme says how a site's records get their keys. It is stored with the site, so that later runs give the same keys.
type Scheme struct {
	Form       Form            `json:"form"` // the form whose fields the paths name
	Key        []jsonpath.Path `json:"key"`
	Hashed     bool            `json:"hashed,omitempty"`
	NoQuery    bool            `json:"no_query,omitempty"` // the key is an address whose query only tracks
	TieBreaker []jsonpath.Path `json:"witness,omitempty"`  // see [Record.TieBreaker]
	Steady     []jsonpath.Path `json:"details,omitempty"`  // see [Record.SteadyHash]
	Bindings   []bind.Binding  `json:"bindings,omitempty"` // translate between the forms

	// These name parameters of links, in lower case.
	Target  string   `json:"target,omitempty"`  // the key is a click-through link, and this holds the record's address
	Ignored []string `json:"ignored,omitempty"` // left out of the key; see [parameter.isAmong]
	Session []string `json:"session,omitempty"` // left out of every link, also in a card's fields

	Evidence Evidence `json:"evidence,omitempty"` // what the choice rested on, besides the samples
}

// SameKeys reports whether the two schemes give a record the same key.
func (s Scheme) SameKeys(other Scheme) bool {
	sameFields := slices.Equal(s.Key, other.Key) && s.Hashed == other.Hashed && (s.Form == Row) == (other.Form == Row)
	sameParameters := s.Target == other.Target && slices.Equal(s.Ignored, other.Ignored) && slices.Equal(s.Session, other.Session)
	return sameFields && s.NoQuery == other.NoQuery && sameParameters
}

// Names returns the names of the key's fields.
func (s Scheme) Names() (names []string) {
	for _, path := range s.Key {
		names = append(names, cmp.Or(path.Name(), "the whole record"))
	}
	return names
}

// Identify makes records of raw ones, and counts those that had the key's fields.
// A record that lacks them is keyed by a hash of its whole text.
func (s Scheme) Identify(raws []string, form Form) (records []Record, keyed int) {
	identify := s.Identifier()
	for _, raw := range raws {
		r, hasKey := identify(raw, form)
		records = append(records, r)
		if hasKey {
			keyed++
		}
	}
	return records, keyed
}

// Identifier returns [Scheme.Identify] for one record at a time.
func (s Scheme) Identifier() func(raw string, form Form) (_ Record, keyed bool) {
	keyPaths, tieBreakerPaths, steadyPaths := compile(s.Key), compile(s.TieBreaker), compile(s.Steady)
	return func(raw string, form Form) (Record, bool) {
		r, keyedBy := Record{Fields: raw}, raw
		switch {
		case form == Card && s.Form == JSON:
			keyedBy = s.toJSON(raw)
			r.Fields, r.Partial = keyedBy, true
		case form == JSON && s.Form == Card:
			keyedBy = s.toCard(raw)
		}
		keyedBy = s.WithoutSession(keyedBy)
		if form == Card && s.Form == Card {
			raw, r.Fields = keyedBy, keyedBy
		}
		object := gjson.Parse(keyedBy)
		key, complete := joined(keyPaths, object)
		key = s.linkKey(key)
		keyed := key != "" && (complete || form == s.Form)
		switch {
		case !keyed:
			r.Key, r.Fields = Digest(raw), raw
		case s.Hashed:
			r.Key = Digest(key)
		default:
			r.Key = storable(key)
		}
		if form == s.Form {
			r.TieBreaker, r.SteadyHash = hashOf(tieBreakerPaths, object), hashOf(steadyPaths, object)
		}
		return r, keyed
	}
}

// Fits reports whether the scheme finds its key in nearly all of these records.
func (s Scheme) Fits(raws []string, form Form) bool {
	_, keyed := s.Identify(raws, form)
	return NearlyAll(keyed, len(raws))
}

// NearlyAll reports whether part is at least 80% of whole, and not 0. The rest is room for the advertisements and
// the repeated records in a list.
func NearlyAll(part, whole int) bool { return part > 0 && 100*part >= 80*whole }

// A lookup finds one value of a record.
type lookup struct {
	path jsonpath.Compiled
	key  string // set if the path is a single top-level key
}

func compile(paths []jsonpath.Path) []lookup {
	lookups := make([]lookup, len(paths))
	for i, path := range paths {
		lookups[i].path, _ = path.Compile()
		if name := path.Name(); path == jsonpath.Root.Key(name) {
			lookups[i].key = name
		}
	}
	return lookups
}

// joined returns the values at the paths as one text, which is empty if there are none.
// complete says that every path has a value.
func joined(paths []lookup, object gjson.Result) (text string, complete bool) {
	values := make([]string, len(paths))
	// Each lookup scans the record from its start, so for many paths it is cheaper to index the record once.
	const fewPaths = 30
	var byKey map[string]gjson.Result
	if len(paths) > fewPaths {
		byKey = object.Map()
	}
	found := 0
	for i, l := range paths {
		if byKey != nil && l.key != "" {
			values[i] = jsonpath.Text(byKey[l.key])
		} else {
			values[i] = jsonpath.Text(l.path.Get(object))
		}
		if values[i] != "" {
			found++
		}
		if len(paths) > 1 {
			values[i] = separatorEscaper.Replace(values[i])
		}
	}
	if found == 0 {
		return "", false
	}
	return strings.Join(values, "|"), found == len(paths)
}

// hashOf returns a hash of the values at the paths, which is 0 only if there are none.
func hashOf(paths []lookup, object gjson.Result) uint32 {
	text, _ := joined(paths, object)
	if text == "" {
		return 0
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text)) // a hash never fails
	return hash.Sum32() | 1
}

var separatorEscaper = strings.NewReplacer(`\`, `\\`, `|`, `\|`)

// storable returns a key that any database can index, and that still differs from all others.
func storable(key string) string {
	const maxBytes, keptBytes = 1000, 200
	if len(key) <= maxBytes && utf8.ValidString(key) && !strings.Contains(key, "\x00") {
		return key
	}
	return strings.ToValidUTF8(strings.ReplaceAll(key[:min(len(key), keptBytes)], "\x00", ""), "") + "…" + Digest(key)
}

// Digest returns a short hash of a text, fit to be a key.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}
