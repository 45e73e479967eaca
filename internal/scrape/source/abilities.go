package source

// Abilities say how a source may be used.
type Abilities struct {
	// Seeks is set if the source can begin at any position, such as one that an earlier process has stored.
	// Otherwise it can only go forward from [Start].
	Seeks bool
	// Retries is set if the source can be asked for the same batch again.
	Retries bool
	// SendsUpdates is set if the source sends a record a second time only to update it.
	SendsUpdates bool
}

// Abilities reports that any request can be sent at any time.
func (r *Replay) Abilities() Abilities { return Abilities{Seeks: true, Retries: true} }

// Abilities reports that a page only goes forward, and that its cards may change after they were read.
func (l *Live) Abilities() Abilities { return Abilities{SendsUpdates: true} }

// Abilities reports that the only batch can be had at any time.
func (Empty) Abilities() Abilities { return Abilities{Seeks: true, Retries: true} }
