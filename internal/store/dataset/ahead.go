package dataset

import (
	"iter"
	"sync"
)

// ahead reads rows in a goroutine of its own, so that they are made and written side by side.
func ahead(rows iter.Seq2[string, error]) iter.Seq2[string, error] {
	const bytesAtOnce = 64 << 10
	type chunk struct {
		rows []string
		err  error // which comes after them
	}
	return func(yield func(string, error) bool) {
		chunks, done := make(chan chunk, 4), make(chan struct{})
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
				next.rows, size = append(next.rows, row), size+len(row)
				if size >= bytesAtOnce {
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
