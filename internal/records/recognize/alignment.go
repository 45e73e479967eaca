package recognize

import (
	"cmp"
	"regexp"
	"slices"
)

const half = 0.5

// A pair is a row of the stored table and a row of the read one, which may be the same record.
type pair struct{ stored, read int }

// pairUnique pairs the rows whose fingerprint occurs exactly once on each side. So twins are never paired.
func pairUnique(stored, read []fingerprint) (pairs []pair) {
	storedRows, readRows := rowsByFingerprint(stored), rowsByFingerprint(read)
	for row, f := range read {
		if storedRow, found := storedRows[f]; found && storedRow != severalRows && readRows[f] == row {
			pairs = append(pairs, pair{storedRow, row})
		}
	}
	return pairs
}

const severalRows = -1

// rowsByFingerprint returns the row that has each fingerprint, or severalRows.
func rowsByFingerprint(fingerprints []fingerprint) map[fingerprint]int {
	rows := make(map[fingerprint]int, len(fingerprints))
	for row, f := range fingerprints {
		if _, isTaken := rows[f]; isTaken {
			rows[f] = severalRows
		} else if f != 0 {
			rows[f] = row
		}
	}
	return rows
}

// combine returns a fingerprint of each row's values in the columns.
func combine(rows int, columns []*column) []fingerprint {
	const oddMultiplier = 0x9e3779b97f4a7c15 // makes the order of the values count
	combined := make([]fingerprint, rows)
	for _, c := range columns {
		for row := range combined {
			combined[row] = combined[row]*oddMultiplier + c.at(row)
		}
	}
	return combined
}

// A columnPair is a column of each table, whatever their names, that mostly have the same value in paired rows.
type columnPair struct {
	stored, read *column
	agreement    float64 // the share of the paired rows in which they do
}

func (c columnPair) agreesOn(p pair) bool { return c.stored.at(p.stored) == c.read.at(p.read) }

// An alignment is what a trial pairing of rows shows about the columns of the two tables.
type alignment struct {
	stored, read *Table
	kept         []columnPair // the one that best tells records apart comes first
}

func align(stored, read *Table, pairs []pair) alignment {
	var sample []pair
	for i := 0; i < len(pairs); i += 1 + len(pairs)/SampleSize {
		sample = append(sample, pairs[i])
	}
	a := alignment{stored: stored, read: read}
	for _, readColumn := range read.columns {
		best := columnPair{agreement: half} // a column is kept if it agrees on most rows
		for _, storedColumn := range stored.columns {
			candidate := comparedOn(sample, storedColumn, readColumn)
			winsTie := candidate.agreement == best.agreement && storedColumn.path == readColumn.path
			if candidate.agreement > best.agreement || winsTie {
				best = candidate
			}
		}
		if best.read != nil {
			a.kept = append(a.kept, best)
		}
	}
	slices.SortStableFunc(a.kept, func(x, y columnPair) int { return cmp.Compare(y.read.namingPower(), x.read.namingPower()) })
	return a
}

func comparedOn(sample []pair, stored, read *column) columnPair {
	c, filled, agreeing := columnPair{stored: stored, read: read}, 0, 0
	for _, p := range sample {
		if stored.at(p.stored) == 0 && read.at(p.read) == 0 {
			continue
		}
		if filled++; c.agreesOn(p) {
			agreeing++
		}
	}
	c.agreement = float64(agreeing) / float64(max(filled, 1))
	return c
}

// namingPower is how well a column tells records apart. A text counts double, because it changes less than a figure,
// and is seldom equal by chance.
func (c *column) namingPower() float64 {
	power := c.variety() * float64(c.filled)
	if c.isText() {
		return 2 * power
	}
	return power
}

// differences counts the kept columns in which the two rows differ.
func (a alignment) differences(p pair) (count int) {
	for _, c := range a.kept {
		if !c.agreesOn(p) {
			count++
		}
	}
	return count
}

// varyingColumns counts the kept columns that have more than one value.
func (a alignment) varyingColumns() (count int) {
	for _, c := range a.kept {
		if slices.ContainsFunc(c.read.sample, func(other cell) bool { return other.text != c.read.sample[0].text }) {
			count++
		}
	}
	return count
}

// fingerprints returns a fingerprint of each row's values in all the kept columns.
func (a alignment) fingerprints() (stored, read []fingerprint) {
	var storedColumns, readColumns []*column
	for _, c := range a.kept {
		storedColumns, readColumns = append(storedColumns, c.stored), append(readColumns, c.read)
	}
	return combine(a.stored.Len(), storedColumns), combine(a.read.Len(), readColumns)
}

// unmatched returns the columns of one of the tables that the other table has no match for.
func (a alignment) unmatched(t *Table) []*column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool {
		return slices.ContainsFunc(a.kept, func(kept columnPair) bool { return kept.stored == c || kept.read == c })
	})
}

// followsKey reports whether a column of the table is expected to change when the keys do.
func (t *Table) followsKey(c *column) bool { return c.isAddress() || c.repeatsKey(t.keys) }

// replacedKinds returns the kinds of value that the paired rows have on both sides, but disagree on. Such a value
// speaks against the pairing, where a column that was only added or dropped does not.
func (a alignment) replacedKinds() map[kind]bool {
	kindsOf := func(t *Table) map[kind]bool {
		kinds := map[kind]bool{}
		for _, c := range a.unmatched(t) {
			if t.share(c.filled) >= half && !t.followsKey(c) && c.kind() != timestamp {
				kinds[c.kind()] = true
			}
		}
		return kinds
	}
	replaced, before := map[kind]bool{}, kindsOf(a.stored)
	for k := range kindsOf(a.read) {
		if before[k] {
			replaced[k] = true
		}
	}
	return replaced
}

var arrayIndex = regexp.MustCompile(`\[\d+\]`)

// keyPaths returns the paths, in either table, of the values that have changed along with the keys.
func (a alignment) keyPaths() (paths []string) {
	for _, t := range []*Table{a.stored, a.read} {
		for _, c := range a.unmatched(t) {
			if path := arrayIndex.ReplaceAllString(c.path, ""); t.followsKey(c) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
