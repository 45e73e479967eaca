package daemon

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/run/preview"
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
		finder, closeFinder, err := preview.OpenFinder(d.Engine, job)
		if err != nil {
			ended <- err
			return
		}
		defer closeFinder()
		inspection, _, err := preview.Inspect(ctx, finder, nil)
		if inspected = preview.JSONOf(inspection, false); err != nil && ctx.Err() != nil {
			err = endOfLook(ctx)
		}
		ended <- err
	})
	if err != nil {
		return preview.InspectionJSON{}, err
	}
	defer d.looks.forget(id)
	defer context.AfterFunc(ctx, func() { d.looks.forget(id) })()
	err = <-ended
	return inspected, err
}
