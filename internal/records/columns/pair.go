package columns

import "github.com/tidwall/gjson"

// PairByValues finds the stored row of each row that was read, where neither keys nor names can be relied on. Two rows
// are one record if they share a value that no other stored row has, and most of the stored row's values.
//
// The pairs are only evidence of which columns were renamed, so a wrong one does little harm. Package recognize gives
// a record another's history, and is therefore stricter: it pairs nothing if a column has been replaced.
func PairByValues(stored, read []string) (pairs Pairs) {
	const several = -1
	storedValues, rowWith := make([]map[string]bool, len(stored)), map[string]int{}
	for i, row := range stored {
		storedValues[i] = valuesOf(row)
		for v := range storedValues[i] {
			if _, isSeen := rowWith[v]; isSeen {
				rowWith[v] = several
			} else {
				rowWith[v] = i
			}
		}
	}
	for _, row := range read {
		values, best, mostShared := valuesOf(row), 0, 0
		for v := range values {
			if i, isStored := rowWith[v]; isStored && i != several {
				if shared := countShared(values, storedValues[i]); shared > mostShared || shared == mostShared && i < best {
					best, mostShared = i, shared
				}
			}
		}
		if mostShared > 0 && 2*mostShared > len(storedValues[best]) {
			pairs.Add(stored[best], row)
		}
	}
	return pairs
}

// valuesOf returns the fingerprints of a row's values.
func valuesOf(row string) map[string]bool {
	values := map[string]bool{}
	for _, v := range gjson.Parse(row).ForEach {
		values[fingerprint(v)] = true
	}
	delete(values, "")
	return values
}

func countShared(a, b map[string]bool) (shared int) {
	for v := range a {
		if b[v] {
			shared++
		}
	}
	return shared
}
