package engine

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// An asyncCommitter is a journal that masks, compresses and commits a step while the next one is fetched. At most one step is
// uncommitted at a time, so a kill costs at most one more request than those that are under way or being read. Its user must call wait.
type asyncCommitter struct {
	lease     *queue.Lease
	mask      secret.Mask
	committed chan error // nil unless a commit is under way
}

// Commit begins to commit a step, once the previous step is committed. An error is that of the previous step.
func (c *asyncCommitter) Commit(ctx context.Context, result queue.Result) error {
	if err := c.wait(); err != nil {
		return err
	}
	c.committed = make(chan error, 1)
	go func(committed chan<- error) {
		result, err := drain.ForQueue(result, c.mask)
		if err == nil {
			err = c.lease.Commit(ctx, result)
		}
		committed <- err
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
