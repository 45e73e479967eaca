package engine

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/queue"
)

// An asyncCommitter is a journal that compresses and commits a step while the next one is fetched. At most one step is
// uncommitted at a time, so a kill costs at most one more request. Its user must call wait.
type asyncCommitter struct {
	lease     *queue.Lease
	committed chan error // nil unless a commit is under way
}

// Commit begins to commit a step, once the previous step is committed. An error is that of the previous step.
func (c *asyncCommitter) Commit(ctx context.Context, result queue.Result) error {
	if err := c.wait(); err != nil {
		return err
	}
	c.committed = make(chan error, 1)
	go func(committed chan<- error) {
		result.Batch = drain.Compress(result.Batch)
		committed <- c.lease.Commit(ctx, result)
	}(c.committed)
	return nil
}

func (c *asyncCommitter) wait() error {
	if c.committed == nil {
		return nil
	}
	defer func() { c.committed = nil }()
	return <-c.committed
}
