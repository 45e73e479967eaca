package infer

import (
	"strconv"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

// Whether a leaf is a counter, and what it counts.
const (
	maxPosition = 100_000_000 // larger numbers are times or random, never positions in a list

	// If only the second request has the leaf, its value must be a usual second position.
	secondPageFromZero = 1
	secondPageFromOne  = 2
	minImpliedOffset   = 3 // an offset of 1 or 2 could not be told from a page number

	// An even step is an offset if it is about as large as the batches. They need not be equal:
	// a server may add adverts to a batch, or drop records from it after it has counted them.
	maxBatchToStepRatio = 2
	maxStepToBatchRatio = 4

	minValuesForOddStep = 3 // any two numbers are some step apart, so a step other than 1 or -1 must be seen twice
)

// asCounter reports whether a leaf goes up by the number of records received or by a fixed step, and returns its counter.
func (t *trace) asCounter(address string) (recipe.Counter, bool) {
	firstCall := 0 // the first call that has the leaf
	if t.sent(0, address) == "" {
		firstCall = 1 // the first request may leave its position out
	}
	values, width, ok := t.numbersSent(address, firstCall)
	if !ok {
		return recipe.Counter{}, false
	}
	if len(values) == 1 {
		start, ok := t.impliedStart(values[0])
		if !ok {
			return recipe.Counter{}, false
		}
		values, firstCall = []int64{start, values[0]}, 0
	}

	step := values[1] - values[0]
	even, followsRecords := step != 0, true
	for i := 1; i < len(values); i++ {
		increase := values[i] - values[i-1]
		even = even && increase == step
		followsRecords = followsRecords && increase != 0 && increase == t.received(firstCall+i-1)
	}
	batch, nextBatch := t.received(firstCall), t.received(firstCall+1)
	aboutOneBatch := batch < maxBatchToStepRatio*step && step < maxStepToBatchRatio*max(batch, nextBatch)
	isOffset := step > 1 && (followsRecords || even && aboutOneBatch)

	counter := recipe.Counter{At: address, By: recipe.ByPage, Start: values[0] - int64(firstCall)*step, Width: width}
	switch {
	case isOffset:
		counter.By, counter.Step = recipe.ByOffset, step
	case even && step == 1: // the default step
	case even && (step == -1 || len(values) >= minValuesForOddStep):
		counter.Step = step
	default:
		return recipe.Counter{}, false
	}
	return counter, true
}

// numbersSent returns a leaf's values from a call on, if they all may be positions.
// The width is that of a value with leading zeros, or 0.
func (t *trace) numbersSent(address string, firstCall int) (values []int64, width int, ok bool) {
	for call := firstCall; call <= t.last(); call++ {
		text := t.sent(call, address)
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || max(n, -n) > maxPosition {
			return nil, 0, false
		}
		values = append(values, n)
		if len(text) > 1 && text[0] == '0' {
			width = len(text)
		}
	}
	return values, width, true
}

// impliedStart returns the position that the first request left out, given that of the second.
func (t *trace) impliedStart(second int64) (int64, bool) {
	switch {
	case second == t.received(0) && second >= minImpliedOffset:
		return 0, true
	case second == secondPageFromZero || second == secondPageFromOne:
		return second - 1, true
	}
	return 0, false
}
