package daemon

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

// Inspect returns what inspect --json would write for an address. It counts as a look while it lasts, and holds nothing.
func (d *Daemon) Inspect(ctx context.Context, address string, list int) (inspected preview.InspectionJSON, _ error) {
	request := LookRequest{Address: address, List: list}
	job, file, err := d.lookJob(request)
	if err != nil {
		return inspected, err
	}
	l, ended := newLook(request, job, file), make(chan error, 1)
	id, err := d.looks.start(l, &d.tasks, func(ctx context.Context, _ *task) {
		ctx, cancel := context.WithTimeout(ctx, LookTimeout)
		defer cancel()
		ended <- d.Engine.WithFinder(ctx, job, func(ctx context.Context, finder *discover.Finder) error {
			inspection, _, err := preview.Inspect(ctx, finder, nil)
			if inspected = preview.JSONOf(inspection, false); err != nil && ctx.Err() != nil {
				return endOfLook(ctx)
			}
			return err
		})
	})
	if err != nil {
		return preview.InspectionJSON{}, err
	}
	defer d.looks.forget(id)
	defer context.AfterFunc(ctx, func() { d.looks.forget(id) })()
	err = <-ended
	return inspected, err
}
