package recognize

import (
	"cmp"
	"slices"
)

// MinMatches is the fewest records that show a change of the site's keys. One or two records with the values of ones
// that have just gone are more likely to have been listed anew.
const MinMatches = 3

// minNameShare is how nearly a column must be unique, or unchanged, to count as the records' name.
const minNameShare = 0.9

// Matches are stored records that a run has read under other keys.
type Matches struct {
	StoredKeys map[string]string // by the new key
	// KeyPaths lead to the values that have changed along with the keys, such as id and offer.url. The elements of an
	// array have the array's path.
	KeyPaths []string
}

// Match finds, one to one, the records that have only changed their keys. missing holds the stored records whose keys
// the run has not read, and unknown the run's records whose keys are not stored. siteSize is how many records the site
// had, or how many the run has read if that is fewer.
//
// A wrong match would give a record another's history, so records stay unmatched wherever the evidence is unclear.
// The time taken is linear in the number of records.
func Match(missing, unknown *Table, siteSize int) Matches {
	pairs, a := matchByKeyPart(missing, unknown)
	if pairs == nil {
		pairs, a = matchByValues(missing, unknown, siteSize)
	}
	if pairs == nil {
		return Matches{}
	}
	matches := Matches{StoredKeys: make(map[string]string, len(pairs)), KeyPaths: a.keyPaths()}
	for _, p := range pairs {
		matches.StoredKeys[unknown.keys[p.read]] = missing.keys[p.stored]
	}
	return matches
}

// isEnough reports whether so many pairs among a number of records show a change of the site, and not chance.
func isEnough(pairs []pair, among int) bool { return len(pairs) >= MinMatches && 2*len(pairs) >= among }

// matchByKeyPart pairs records by a part of the key that has stayed, where their values bear that out. This also tells
// twins apart, and follows a record whose values have changed in the same run.
func matchByKeyPart(stored, read *Table) (best []pair, bestAlignment alignment) {
	storedParts, readParts := partsOfKeys(stored.keys), partsOfKeys(read.keys)
	candidates := min(stored.Len(), read.Len())
	for part := range keyParts {
		pairs := pairUnique(storedParts[part], readParts[part])
		if len(pairs) <= len(best) || !isEnough(pairs, candidates) {
			continue
		}
		a := align(stored, read, pairs)
		if !a.confirmsKeyPart() {
			continue
		}
		if pairs = a.withoutContradicted(pairs); len(pairs) > len(best) && isEnough(pairs, candidates) {
			best, bestAlignment = pairs, a
		}
	}
	return best, bestAlignment
}

// confirmsKeyPart reports whether rows that share a part of their key are the same records. They are not if the part is
// only a position: lot 7 of the next auction has another text, and the next day's class at 7 has another date.
func (a alignment) confirmsKeyPart() bool {
	if a.varyingColumns() == 0 {
		return false
	}
	name, replaced := a.kept[0], a.replacedKinds()
	if replaced[prose] || replaced[date] || name.agreement < minNameShare {
		return false
	}
	return len(replaced) == 0 || name.read.isText() && name.read.variety() >= minNameShare
}

// withoutContradicted drops the pairs whose values say that they are two records. A record may have changed anything
// but its name, or only its name. It must not have changed into the exact likeness of another record.
func (a alignment) withoutContradicted(pairs []pair) []pair {
	stored, read := a.fingerprints()
	storedRows, readRows := rowsByFingerprint(stored), rowsByFingerprint(read)
	hasMoreThanName := a.varyingColumns() > 1
	return slices.DeleteFunc(pairs, func(p pair) bool {
		differences := a.differences(p)
		if differences == 0 {
			return false
		}
		_, wasAnother := storedRows[read[p.read]]
		_, isAnother := readRows[stored[p.stored]]
		isEdit := a.kept[0].agreesOn(p) || differences == 1 && hasMoreThanName
		return !isEdit || wasAnother || isAnother
	})
}

// matchByValues pairs records whose keys have nothing in common. Values alone are weaker evidence, since a shop may list
// a few things anew. So at least half of the site must match, and no column may have changed throughout.
func matchByValues(stored, read *Table, siteSize int) ([]pair, alignment) {
	trial := likeliestPairs(stored, read)
	if len(trial) < MinMatches {
		return nil, alignment{}
	}
	a := align(stored, read, trial)
	if len(a.kept) == 0 || len(a.replacedKinds()) > 0 {
		return nil, a
	}
	name := a.kept[0]
	hasName := name.read.isText() && min(name.stored.variety(), name.read.variety()) >= minNameShare
	if !hasName && a.varyingColumns() < 2 { // a single figure, such as a rank, says nothing of who has it
		return nil, a
	}
	pairs := pairUnique(a.fingerprints())
	if hasName {
		// A pair with a unique name and no difference is among the pairs already, and shares no row with these.
		edited := slices.DeleteFunc(pairUnique(name.stored.values, name.read.values), func(p pair) bool { return a.differences(p) != 1 })
		pairs = append(pairs, edited...)
	}
	if !isEnough(pairs, siteSize) {
		return nil, a
	}
	return pairs, a
}

// likeliestPairs returns a trial pairing, from which the columns can be aligned. It goes by all the columns that have
// kept their names, or by any one column of texts, whichever pairs more rows.
func likeliestPairs(stored, read *Table) []pair {
	var storedColumns, readColumns []*column
	for _, c := range read.columns {
		if namesake := stored.byPath[c.path]; namesake != nil && !read.followsKey(c) && c.kind() != timestamp {
			storedColumns, readColumns = append(storedColumns, namesake), append(readColumns, c)
		}
	}
	byColumns := pairUnique(combine(stored.Len(), storedColumns), combine(read.Len(), readColumns))
	if byName := likeliestNamePairs(stored, read); len(byName) > len(byColumns) {
		return byName
	}
	return byColumns
}

// likeliestNamePairs pairs the rows by the two columns of texts that share the most unique values.
func likeliestNamePairs(stored, read *Table) (best []pair) {
	for _, storedColumn := range stored.likelyNames() {
		for _, readColumn := range read.likelyNames() {
			if pairs := pairUnique(storedColumn.values, readColumn.values); len(pairs) > len(best) {
				best = pairs
			}
		}
	}
	return best
}

// likelyNames returns the few columns of texts that best tell the table's records apart.
func (t *Table) likelyNames() []*column {
	const maxNames = 3 // each is tried against each of the other table's
	texts := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return !c.isText() })
	slices.SortStableFunc(texts, func(a, b *column) int { return cmp.Compare(b.namingPower(), a.namingPower()) })
	return texts[:min(len(texts), maxNames)]
}
