package drain

import (
	"math"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// Keys gives a list's records the keys that the loop would give them.
type Keys struct{ tally *tally }

// NewKeys returns the keys of a list with no records yet.
func NewKeys() *Keys { return &Keys{newTally()} }

// Assign lengthens the key of each record that shares it with a different, earlier record.
func (k *Keys) Assign(records []record.Record) { k.tally.add(records, 1, math.MaxInt) }
