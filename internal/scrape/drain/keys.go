package drain

import (
	"fmt"
	"math"
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/keymap"
	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Keys deduplicates the records of a list. It keeps a hash of each key and no record, as a list may have millions.
type Keys struct {
	seen keymap.Map[sighting]

	prepaid func(key string) bool // see [Stops.Prepaid]; may be nil
	paid    int                   // the distinct records that count against the budget

	pass    int
	inPass  int             // distinct records of this pass
	batches map[uint64]bool // fingerprints of this pass's batches
}

// A sighting is what is remembered of a record. Its pass is the latest that had the record, or 0 if none has.
type sighting struct {
	tieBreaker    uint32
	details, pass uint16
}

// NewKeys returns the keys of a list with no records yet.
func NewKeys() *Keys {
	k := &Keys{}
	k.beginPass(1)
	return k
}

// Assign gives records the keys that the loop would: one that shares its key with a different, earlier record
// gets a longer key.
func (k *Keys) Assign(records []record.Record) { k.add(records, k.pass, math.MaxInt) }

func (k *Keys) beginPass(pass int) { k.pass, k.inPass, k.batches = pass, 0, map[uint64]bool{} }

func (k *Keys) forgetAll() { k.seen, k.paid = keymap.Map[sighting]{}, 0 }

// identify returns what is remembered of a record, whose key it lengthens if a different record has that key.
func (k *Keys) identify(r *record.Record) sighting {
	seen := k.sightingOf(r.Key)
	if seen.tieBreaker != 0 && r.TieBreaker != 0 && seen.tieBreaker != r.TieBreaker {
		r.Key = fmt.Sprintf("%s~%08x", r.Key, r.TieBreaker)
		return k.sightingOf(r.Key)
	}
	return seen
}

func (k *Keys) sightingOf(key string) sighting {
	if seen := k.seen.Find(key); seen != nil {
		return *seen
	}
	return sighting{}
}

// novelty is what a batch adds to a pass, in records.
type novelty struct {
	newToPass      int
	newToList      int  // no pass has had them
	repeated       int  // this pass has had them
	sameBatchAgain bool // this pass has had the very same records as one batch
	fingerprint    uint64
}

// compare tells what a batch would add, without adding it.
func (k *Keys) compare(records []record.Record) (n novelty) {
	var repeated []uint64
	for _, r := range records {
		seen := k.identify(&r)
		id := keymap.Hash(r.Key)
		n.fingerprint += id // a sum, so that the order of the records does not matter
		if int(seen.pass) == k.pass {
			repeated = append(repeated, id)
			continue
		}
		n.newToPass++
		if seen.pass == 0 {
			n.newToList++
		}
	}
	slices.Sort(repeated)
	n.repeated = len(slices.Compact(repeated))
	n.sameBatchAgain = len(records) > 0 && k.batches[n.fingerprint]
	return n
}

// add counts records as seen in a pass. It returns them with their final keys, cut off at the first new record for
// which there is no room. A clash is a record whose key came earlier in the pass with other details.
func (k *Keys) add(records []record.Record, pass, room int) (kept []record.Record, clashes int) {
	var fingerprint uint64
	for i := range records {
		seen := k.identify(&records[i])
		if seen.pass == 0 && (k.prepaid == nil || !k.prepaid(records[i].Key)) {
			if room <= 0 {
				return records[:i], clashes
			}
			room--
			k.paid++
		}
		details := records[i].SteadyHash
		switch {
		case pass != k.pass: // a batch of an earlier pass is being restored
		case int(seen.pass) != pass:
			k.inPass++
		case seen.details != 0 && details != 0 && seen.details != uint16(details):
			clashes++
		}
		latest, _ := k.seen.Add(records[i].Key)
		*latest = sighting{max(seen.tieBreaker, records[i].TieBreaker), uint16(details), uint16(pass)}
		fingerprint += keymap.Hash(records[i].Key)
	}
	if pass == k.pass {
		k.batches[fingerprint] = true
	}
	return records, clashes
}
