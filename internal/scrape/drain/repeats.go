package drain

// repeats tells from the records that come twice whether the list has shifted during a pass.
//
// The same number of repeats in every batch is how the site works: a sponsored record heads each batch, or the
// batches overlap. A number that varies means that records have moved, and where one came twice another may not
// have come at all.
type repeats struct {
	RepeatsPerBatch int  `json:"echo,omitempty"`     // the fewest records that a batch has repeated
	BatchesCompared int  `json:"echoes,omitempty"`   // how many batches RepeatsPerBatch was taken from
	BatchCameTwice  bool `json:"replayed,omitempty"` // as a whole
	KeyClashes      int  `json:"clashes,omitempty"`  // records that came under the key of a different record
	Shifted         bool `json:"shifted,omitempty"`
	// FoundMissed is set if, past its first batch, the pass has found records that no earlier pass had.
	FoundMissed bool `json:"recovered,omitempty"`
}

// Equal numbers of repeats in fewer batches than this may be chance.
const minBatchesForPattern = 4

// trackRepeats notes the records that a batch repeats. before is the pass's progress up to that batch.
func (r *repeats) trackRepeats(n novelty, before progress) {
	if before.Batches > 0 && n.newToList > 0 {
		r.FoundMissed = true
	}
	if before.LatestBatch == 0 || n.newToPass+n.repeated == 0 {
		return // there is nothing to compare
	}
	if n.sameBatchAgain {
		r.BatchCameTwice = r.BatchCameTwice || r.exceedsUsual(n)
		return
	}
	if r.BatchesCompared == 0 {
		r.RepeatsPerBatch = n.repeated
	}
	// Many sites repeat their last batch at the end. If other records follow a repeated batch, it was pushed back.
	r.Shifted = r.Shifted || r.BatchCameTwice || n.repeated != r.RepeatsPerBatch
	r.RepeatsPerBatch = min(r.RepeatsPerBatch, n.repeated)
	r.BatchesCompared++
}

// exceedsUsual reports whether a batch repeats more records than every batch does.
func (r *repeats) exceedsUsual(n novelty) bool { return n.repeated > r.RepeatsPerBatch }

// seemsShifted reports whether records may have moved during the pass.
func (r *repeats) seemsShifted() bool {
	return r.Shifted || r.RepeatsPerBatch > 0 && r.BatchesCompared < minBatchesForPattern
}

// byDesign is how many of the pass's repeats are how the site works, and so take up no place in the list.
func (r *repeats) byDesign() int {
	if r.seemsShifted() {
		return 0
	}
	return r.RepeatsPerBatch * r.BatchesCompared
}
