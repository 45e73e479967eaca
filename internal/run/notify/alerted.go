package notify

import (
	"context"
	"database/sql"
	"time"
)

// A state is something about a site that lasts from run to run, so that a receiver need be told of it only once.
type state struct{ kind, name string }

const (
	brokenKind = "broken" // its name is a [Task]
	untoldKind = "untold" // as brokenKind, for a receiver that waits only for the recovery
	doubtKind  = "doubt"  // its name is the doubt's cause
	boundKind  = "bound"  // the records that were already past a bound have been listed
)

func (s state) isBreakage() bool { return s.kind == brokenKind || s.kind == untoldKind }

// alerted has the states that each destination, by its id, has been alerted to. A state is true if its alert has been
// delivered or still may be. It is false if the alert was given up, so that the receiver has to be told again.
type alerted map[string]map[state]bool

func loadAlerted(ctx context.Context, tx *sql.Tx, site string) (alerted, error) {
	rows, err := tx.QueryContext(ctx, `SELECT webhook, kind, name,
			alert IS NULL OR EXISTS (SELECT 1 FROM alerts WHERE alerts.id = alerted.alert AND raised_at > $2)
		FROM alerted WHERE site = $1`, site, time.Now().Add(-maxAlertAge).UnixMilli())
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	all := alerted{}
	for rows.Next() {
		var id string
		var s state
		var isKnown bool
		if err := rows.Scan(&id, &s.kind, &s.name, &isKnown); err != nil {
			return nil, err
		}
		if all[id] == nil {
			all[id] = map[state]bool{}
		}
		all[id][s] = isKnown
	}
	return all, rows.Err()
}

// noteAlerted notes that an alert tells a destination of a state. With no alert, there was nothing to tell.
// Two entries of notify may have one address, and the one with nothing to tell must not hide the other's alert.
func noteAlerted(ctx context.Context, tx *sql.Tx, site, destinationID string, s state, alertID sql.NullInt64) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO alerted (site, webhook, kind, name, alert) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (site, webhook, kind, name) DO UPDATE SET alert = coalesce(excluded.alert, alerted.alert)`,
		site, destinationID, s.kind, s.name, alertID)
	return err
}

func markDelivered(ctx context.Context, tx *sql.Tx, alertID int64) error {
	_, err := tx.ExecContext(ctx, `UPDATE alerted SET alert = NULL WHERE alert = $1`, alertID)
	return err
}

// forget deletes the states that have ended, also those of receivers that are no longer in the profile.
func (a alerted) forget(ctx context.Context, tx *sql.Tx, site string, hasEnded func(state) bool) error {
	for id, states := range a {
		for s := range states {
			if !hasEnded(s) {
				continue
			}
			_, err := tx.ExecContext(ctx, `DELETE FROM alerted WHERE site = $1 AND webhook = $2 AND kind = $3 AND name = $4`, site, id, s.kind, s.name)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
