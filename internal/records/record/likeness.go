package record

// Likeness is the answer to "are these the same records?", for two looks at one place in a list.
type Likeness int

// The likenesses, from the least.
const (
	Different Likeness = iota
	// Shifted is most of the same records, as when a busy list has moved on between the two looks.
	Shifted
	// Same allows for a stray record, such as an advertisement that rotates.
	Same
)

// How many of the wanted records may be missing for each likeness, in per cent.
const (
	maxMissingIfSame    = 5 // rounded to whole records: none of 9, one of 10 to 29
	maxMissingIfShifted = 30
)

// Compare tells how many of the wanted records are among the others. Records are given by anything that identifies
// them. With none wanted the result is [Different], because that shows nothing.
func Compare[ID comparable](wanted, among []ID) Likeness {
	present := make(map[ID]bool, len(among))
	for _, id := range among {
		present[id] = true
	}
	missing := 0
	for _, id := range wanted {
		if !present[id] {
			missing++
		}
	}
	switch {
	case len(wanted) == 0:
		return Different
	case missing <= (len(wanted)*maxMissingIfSame+50)/100:
		return Same
	case missing*100 <= len(wanted)*maxMissingIfShifted:
		return Shifted
	}
	return Different
}

// Identities returns what tells each of the records from all others.
func Identities(records []Record) []Identity {
	ids := make([]Identity, len(records))
	for i, r := range records {
		ids[i] = r.Identity()
	}
	return ids
}
