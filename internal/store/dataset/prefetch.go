package dataset

import (
	"iter"
	"sync"
)

// prefetch reads rows in a goroutine, so that the database produces the next rows while the caller works on the last.
// The goroutine has ended when the loop over the result ends. bytesOf tells roughly how much memory a row takes.
func prefetch[T any](rows iter.Seq2[T, error], bytesOf func(T) int) iter.Seq2[T, error] {
	const (
		chunkBytes  = 64 << 10 // sending each row by itself would cost more than it saves
		chunksAhead = 4
	)
	type chunk struct {
		rows []T
		err  error // the error that followed the rows, if any
	}
	return func(yield func(T, error) bool) {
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
					next = chunk{rows: make([]T, 0, len(next.rows))}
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
				size += bytesOf(row)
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
				var none T
				yield(none, c.err)
			}
		}
	}
}
