package drain

import (
	"slices"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// This file is where a profile's credentials leave and enter a run. Lists are read with the real values. The queue, and
// so all that is published from it, holds only their placeholders.

// ForQueue returns a step's result as it is committed: with the credentials masked, and its plain batch compressed.
func ForQueue(result queue.Result, mask secret.Mask) (_ queue.Result, err error) {
	result.Next, result.Problem = mask.Hide(result.Next), mask.Hide(result.Problem)
	result.Plan, result.Checkpoint = mask.HideJSON(result.Plan), mask.HideJSON(result.Checkpoint)
	if mask.IsEmpty() || result.Batch == nil {
		result.Batch = Compress(result.Batch)
		return result, nil
	}
	result.Batch, err = HideInBatch(result.Batch, mask)
	return result, err
}

// HideInBatch returns a blob, plain or compressed, as a compressed one with the credentials masked.
func HideInBatch(blob []byte, mask secret.Mask) ([]byte, error) {
	batch, err := DecodeBatch(blob)
	if err != nil {
		return nil, err
	}
	return Compress(batch.Hidden(mask).Encode()), nil
}

// Hidden returns a copy of the batch with the credentials masked.
func (s StagedBatch) Hidden(mask secret.Mask) StagedBatch {
	if mask.IsEmpty() {
		return s
	}
	return s.rewritten(mask.Hide, mask.Hide)
}

// Revealed undoes [StagedBatch.Hidden].
func (s StagedBatch) Revealed(mask secret.Mask) StagedBatch {
	if mask.IsEmpty() {
		return s
	}
	return s.rewritten(mask.Reveal, func(text string) string { return string(mask.RevealJSON([]byte(text))) })
}

func (s StagedBatch) rewritten(inText, inJSON func(string) string) StagedBatch {
	s.Mark, s.Records = inText(s.Mark), slices.Clone(s.Records)
	for i := range s.Records {
		r := &s.Records[i]
		r.Key, r.Fields, r.Flaws = inText(r.Key), inJSON(r.Fields), slices.Clone(r.Flaws)
		r.Raw = record.Raw{JSON: inJSON(r.Raw.JSON), Card: inJSON(r.Raw.Card), HTML: inText(r.Raw.HTML), Base: inText(r.Raw.Base), Names: inJSON(r.Raw.Names)}
		for j, flaw := range r.Flaws {
			r.Flaws[j].Text = inText(flaw.Text)
		}
	}
	return s
}
