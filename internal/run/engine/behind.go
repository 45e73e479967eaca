package engine

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/queue"
)

// behind is a journal that compresses and commits a step while the next is fetched. It is never more than that one step behind,
// which a kill then has read again. Its user must call wait.
type behind struct {
	*queue.Lease
	committed chan error // nil unless a commit is under way
}

// Commit begins to commit a step, once the one before is committed. Its error is that one's.
func (b *behind) Commit(ctx context.Context, result queue.Result) error {
	if err := b.wait(); err != nil {
		return err
	}
	b.committed = make(chan error, 1)
	go func(committed chan<- error) {
		result.Batch = drain.Compress(result.Batch)
		committed <- b.Lease.Commit(ctx, result)
	}(b.committed)
	return nil
}

func (b *behind) wait() error {
	if b.committed == nil {
		return nil
	}
	defer func() { b.committed = nil }()
	return <-b.committed
}
