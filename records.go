package pagedrain

import (
	"context"
	"iter"

	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// Records yields a site's current records, in the order of its list. site is [Report.Site].
//
// They are the records of all the site's published runs, without those that a run has found to be gone. So after a run
// that was not [Complete], some may be missing and some may be from an earlier run. If no run of the site has been
// published, the error wraps [ErrUnknownSite].
//
// An error is yielded last, with an empty row; check for it, or a loop that was cut short looks like a short list.
// The records are streamed as they were when the loop began, in constant memory. The loop may be left at any time, and
// may call the client.
func (c *Client) Records(ctx context.Context, site string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		table, err := c.runner().Table(ctx, site, dataset.Query{})
		if err != nil {
			yield(Row{}, c.tell(err))
			return
		}
		for object, err := range table.Rows {
			if !yield(Row{object}, c.tell(err)) {
				return
			}
		}
	}
}
