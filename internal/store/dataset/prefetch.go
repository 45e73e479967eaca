package dataset

import (
	"iter"
	"sync"
)

// prefetch reads rows in a goroutine, so that the database produces the next rows while the caller writes the last. The
// goroutine has ended when the loop over the result ends.
func prefetch(rows iter.Seq2[string, error]) iter.Seq2[string, error] {
	const (
		chunkBytes  = 64 << 10 // sending each row by itself would cost more than it saves
		chunksAhead = 4
	)
	type chunk struct {
		rows []string
		err  error // the error that followed the rows, if any
	}
	return func(yield func(string, error) bool) {
		chunks, done := make(chan chunk, chunksAhead), make(chan struct{})
		var reading sync.WaitGroup
		defer reading.Wait()
		defer close(done)
		reading.Go(func() {
			defer close(chunks)
			var next chunk
			send := func() bool {
				select {
				case chunks <- next:
					next = chunk{}
					return true
				case <-done:
					return false
				}
			}
			size := 0
			for row, err := range rows {
				next.err = err
				if err != nil {
					break
				}
				next.rows = append(next.rows, row)
				size += len(row)
				if size >= chunkBytes {
					size = 0
					if !send() {
						return
					}
				}
			}
			send()
		})
		for c := range chunks {
			for _, row := range c.rows {
				if !yield(row, nil) {
					return
				}
			}
			if c.err != nil {
				yield("", c.err)
			}
		}
	}
}
