package dataset

import (
	"context"
	"database/sql"
)

// FieldChanges says on how many records a run has changed a field.
type FieldChanges struct {
	Field   string
	Records int
}

// ChangedFields counts the changes of each field, after [Publication.Finish]. It leaves out values that came or went.
func (p *Publication) ChangedFields(ctx context.Context) ([]FieldChanges, error) {
	return collect(queryRows(ctx, p.tx, func(rows *sql.Rows) (c FieldChanges, err error) {
		err = rows.Scan(&c.Field, &c.Records)
		return c, err
	}, `SELECT field, count(*) FROM changes WHERE site = $1 AND run = $2 AND change = 'changed'
		AND old_value NOT IN ('null', '""', '[]') AND new_value NOT IN ('null', '""', '[]') GROUP BY field ORDER BY field`, p.Site, p.Run))
}
