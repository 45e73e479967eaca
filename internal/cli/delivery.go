package cli

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// changesToDeliver returns the kinds of changes that a run must get to its output at least once. A preview on a terminal
// shows only some rows, so it delivers none, and leaves those of earlier runs to the command that failed to write them.
func (a *app) changesToDeliver(o outputFlags) []dataset.Change {
	if a.isPreview(o) {
		return nil
	}
	return o.Only
}

// writePublished writes the output of runs that have just been published. With --only, that includes the changes which
// earlier runs have failed to deliver. delivered is false if the output has not taken all the rows.
func (a *app) writePublished(ctx context.Context, db *sql.DB, o outputFlags, parts []dataset.Part) (delivered bool, err error) {
	if len(parts) == 0 {
		return false, nil
	}
	changes := a.changesToDeliver(o)
	for i := range parts {
		if parts[i], err = parts[i].WithUndelivered(ctx, db, changes); err != nil {
			return false, err
		}
		if part := parts[i]; part.FirstRun < part.Run {
			a.remark(fmt.Sprintf("%s: run %d did not finish its output, so this one has the changes from that run on", part.Site, part.FirstRun))
		}
	}
	err = a.writeRecords(ctx, db, o, parts...)
	switch {
	case err == nil || isClosedPipe(err):
		return err == nil, nil
	case o.nothingStored:
		return false, err
	}
	advice := "the records are stored, and pagedrain export " + parts[0].Site + " gets them"
	if len(changes) > 0 {
		advice += "; the same command writes these changes with its next ones"
	}
	if earlier := hint.Of(err); earlier != "" {
		advice = earlier + "; " + advice
	}
	return false, hint.Wrap(err, advice)
}

// markDelivered notes that the parts' changes have reached the output, so that the next run does not repeat them.
func markDelivered(ctx context.Context, db *sql.DB, parts []dataset.Part, changes []dataset.Change) error {
	if len(changes) == 0 {
		return nil
	}
	// Closing the database would do this slow work after the note, and leave more time for a kill to fall between the
	// note and the exit.
	if err := database.Checkpoint(ctx, db); err != nil {
		return err
	}
	return migrate.Transact(ctx, db, func(tx *sql.Tx) error {
		for _, part := range parts {
			if err := dataset.MarkDelivered(ctx, tx, part, changes); err != nil {
				return err
			}
		}
		return nil
	})
}
