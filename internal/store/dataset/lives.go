package dataset

import (
	"context"
	"database/sql"
)

// A Life is a stored record, with the changes that its fields have gone through.
type Life struct {
	Key, Fields string
	FirstRun    int64
	Changes     []FieldChange // newest first
}

// A FieldChange is a field's new value in a run. The values are JSON.
type FieldChange struct {
	Run             int64
	Field, Old, New string
}

// changesPerLife bounds the history that [Lives] reads, as an average over the records. The oldest is left out.
const changesPerLife = 20

// Lives returns up to limit of a site's records, also gone ones. Those that were seen last come first, in the order of their lists.
func Lives(ctx context.Context, db Reader, site string, limit int) ([]Life, error) {
	lives, err := collect(queryRows(ctx, db, func(rows *sql.Rows) (l Life, err error) {
		err = rows.Scan(&l.Key, &l.Fields, &l.FirstRun)
		return l, err
	}, `SELECT key, fields, first_run FROM records WHERE site = $1 ORDER BY last_run DESC, list, position LIMIT $2`, site, limit))
	if err != nil {
		return nil, err
	}
	byKey := make(map[string]*Life, len(lives))
	for i := range lives {
		byKey[lives[i].Key] = &lives[i]
	}
	type keyedChange struct {
		key string
		FieldChange
	}
	changes := queryRows(ctx, db, func(rows *sql.Rows) (c keyedChange, err error) {
		err = rows.Scan(&c.key, &c.Run, &c.Field, &c.Old, &c.New)
		return c, err
	}, `SELECT key, run, field, coalesce(old_value, ''), coalesce(new_value, '') FROM changes
		WHERE site = $1 AND change = 'changed' AND field IS NOT NULL ORDER BY run DESC LIMIT $2`, site, limit*changesPerLife)
	for change, err := range changes {
		if err != nil {
			return nil, err
		}
		if life := byKey[change.key]; life != nil {
			life.Changes = append(life.Changes, change.FieldChange)
		}
	}
	return lives, nil
}
