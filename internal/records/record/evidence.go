package record

import (
	"slices"
	"strings"
)

// Evidence tells of some fields, by name, whether a record keeps their value when it is fetched again.
// It outweighs what a field's name suggests. The parameters of a record's link count as fields; see [parameterField].
type Evidence map[string]bool

func parameterField(name string) string { return "?" + name }

func (e Evidence) keeps(field string) bool { return e[field] }

func (e Evidence) changes(field string) bool {
	keeps, isKnown := e[field]
	return isKnown && !keeps
}

// minPairs is the fewest records that must have been seen twice. A single pair may be two records with one title.
const minPairs = 2

// CompareLoads returns the evidence from two answers that have some of the same records. It covers tokens,
// the parameters of links, and ids other than a plain id, which is beyond doubt.
func CompareLoads(first, second []string) Evidence {
	columns := Chooser{}.columnsOf(slices.Concat(first, second))
	pairs := pairRows(columns, len(first), len(first)+len(second))
	evidence := Evidence{}
	if 2*len(pairs) < len(first) { // these are other records, of which a few have the same words
		return evidence
	}
	judge := func(field string, c column) {
		values, same, different := c.byRow(), 0, 0
		for _, pair := range pairs {
			switch one, other := values[pair[0]], values[pair[1]]; {
			case one == "" || other == "":
			case one == other:
				same++
			default:
				different++
			}
		}
		if same+different >= minPairs {
			evidence[field] = same > different
		}
	}
	for _, c := range columns {
		if !idName.MatchString(c.name) && !linkName.MatchString(c.name) && (isID(c.name) || c.mostly(isToken)) {
			judge(c.name, c)
		}
		if linkName.MatchString(c.name) {
			for _, p := range parameterColumns(c.byRow()) {
				judge(parameterField(p.name), p)
			}
		}
	}
	return evidence
}

// pairRows returns the pairs of a row before split and a row after it that have the same prose, which no other row has.
func pairRows(columns []column, split, samples int) (pairs [][2]int) {
	texts := make([]string, samples)
	for _, c := range proseColumns(columns) {
		if !c.mostly(isToken) && !isID(c.name) && !linkName.MatchString(c.name) {
			for row, value := range c.byRow() {
				texts[row] += value + "\n"
			}
		}
	}
	rowsWith := map[string][]int{}
	for row, text := range texts {
		rowsWith[text] = append(rowsWith[text], row)
	}
	for text, rows := range rowsWith {
		if strings.TrimSpace(text) != "" && len(rows) == 2 && rows[0] < split && rows[1] >= split {
			pairs = append(pairs, [2]int(rows))
		}
	}
	return pairs
}

// CompareBatches returns the evidence from two batches of a list. A parameter that has one value in all links of
// the first, and another in all links of the second, is about the batch, unless the links need it to differ.
// A tag may be on just one link of each batch.
func CompareBatches(first, second []string) Evidence {
	evidence := Evidence{}
	for _, links := range (Chooser{}).columnsOf(slices.Concat(first, second)) {
		if !linkName.MatchString(links.name) || len(first) < minLinks {
			continue
		}
		for _, p := range parameterColumns(links.byRow()) {
			values := p.byRow()
			inFirst, inSecond := slices.Compact(slices.Clone(values[:len(first)])), slices.Compact(values[len(first):])
			followsBatch := len(inFirst) == 1 && len(inSecond) == 1 && inFirst[0] != inSecond[0]
			if followsBatch && len(Scheme{}.ignoring(p.name, links, false).Ignored) > 0 {
				evidence[parameterField(p.name)] = false
			}
			if p.mayBeTag() && len(p.values) >= minTagged {
				evidence[parameterField(p.pair())] = false
			}
		}
	}
	return evidence
}
