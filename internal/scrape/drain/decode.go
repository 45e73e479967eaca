package drain

import "iter"

// maxBytesAhead bounds the blobs that are decoded before their turn. Decoded, they take some ten times as much memory.
const maxBytesAhead = 64 << 10

// A decoding is the work on one blob, in a goroutine of its own.
type decoding struct {
	bytes int
	done  chan struct{}
	batch StagedBatch
	err   error
}

// startDecoding decodes a blob, unless err says that it could not be read.
func startDecoding(blob []byte, err error) *decoding {
	d := &decoding{bytes: len(blob), done: make(chan struct{}), err: err}
	go func() {
		defer close(d.done)
		if d.err == nil {
			d.batch, d.err = DecodeBatch(blob)
		}
	}()
	return d
}

// DecodeBatches yields the batches of a list. It ends with the first error.
//
// The next few batches are decoded while the caller works on one. The blobs are still read in the caller's goroutine,
// so they may come from a transaction that the caller also uses.
func DecodeBatches(blobs iter.Seq2[[]byte, error]) iter.Seq2[StagedBatch, error] {
	return func(yield func(StagedBatch, error) bool) {
		var ahead []*decoding
		bytesAhead := 0
		defer func() {
			for _, d := range ahead {
				<-d.done
			}
		}()
		yieldOldest := func() (goOn bool) {
			d := ahead[0]
			ahead[0], ahead, bytesAhead = nil, ahead[1:], bytesAhead-d.bytes
			<-d.done
			return yield(d.batch, d.err) && d.err == nil
		}
		for blob, err := range blobs {
			ahead, bytesAhead = append(ahead, startDecoding(blob, err)), bytesAhead+len(blob)
			if err != nil {
				break
			}
			for bytesAhead > maxBytesAhead && len(ahead) > 1 {
				if !yieldOldest() {
					return
				}
			}
		}
		for len(ahead) > 0 {
			if !yieldOldest() {
				return
			}
		}
	}
}
